//! The pipelines, and which variant of each a view needs.

use bevy::{
    core_pipeline::FullscreenShader,
    mesh::VertexBufferLayout,
    prelude::*,
    render::{
        GpuResourceAppExt, Render, RenderApp, RenderSystems,
        render_resource::{
            binding_types::{sampler, storage_buffer_read_only_sized, texture_2d, uniform_buffer},
            *,
        },
        renderer::RenderDevice,
        view::ViewTarget,
    },
};

use super::{
    extract::{FrameData, ViewData},
    uniforms::Uniforms,
};

const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
const SHADERS: [(&str, &str); 6] = [
    ("uniforms.wgsl", include_str!("../../shaders/uniforms.wgsl")),
    ("cell.wgsl", include_str!("../../shaders/cell.wgsl")),
    ("glyph.wgsl", include_str!("../../shaders/glyph.wgsl")),
    ("emission.wgsl", include_str!("../../shaders/emission.wgsl")),
    ("picture.wgsl", include_str!("../../shaders/picture.wgsl")),
    ("finish.wgsl", include_str!("../../shaders/finish.wgsl")),
];

pub(super) fn plugin(app: &mut App) {
    let mut assets = app.world_mut().resource_mut::<Assets<Shader>>();
    let handles = SHADERS.map(|(name, source)| assets.add(Shader::from_wgsl(source, name)));
    app.sub_app_mut(RenderApp)
        .insert_resource(Shaders(handles))
        .init_gpu_resource::<Pipelines>()
        .init_gpu_resource::<SpecializedRenderPipelines<Pipelines>>()
        .add_systems(Render, prepare_pipelines.in_set(RenderSystems::PrepareResources));
}

#[derive(Resource, Clone)]
struct Shaders([Handle<Shader>; 6]);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    Glyphs { halo: bool, blur: bool, direct: bool, writes_alpha: bool },
    Emission,
    Picture { emission: bool },
    Finish { glow: bool, tube: bool },
}

#[derive(Resource)]
pub(super) struct Pipelines {
    /// Every pass binds the uniforms, a sampler, two textures and the columns.
    pub layout: BindGroupLayoutDescriptor,
    pub sampler: Sampler,
    shaders: Shaders,
    fullscreen: FullscreenShader,
}

impl FromWorld for Pipelines {
    fn from_world(world: &mut World) -> Self {
        let texture = texture_2d(TextureSampleType::Float { filterable: true });
        let bindings = (
            uniform_buffer::<Uniforms>(false),
            sampler(SamplerBindingType::Filtering),
            texture,
            texture,
            storage_buffer_read_only_sized(false, None),
        );
        Self {
            layout: BindGroupLayoutDescriptor::new(
                "rain_layout",
                &BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, bindings),
            ),
            sampler: world.resource::<RenderDevice>().create_sampler(&SamplerDescriptor {
                label: Some("rain_sampler"),
                mag_filter: FilterMode::Linear,
                min_filter: FilterMode::Linear,
                mipmap_filter: MipmapFilterMode::Linear,
                ..default()
            }),
            shaders: world.resource::<Shaders>().clone(),
            fullscreen: world.resource::<FullscreenShader>().clone(),
        }
    }
}

impl SpecializedRenderPipeline for Pipelines {
    type Key = (Pass, TextureFormat);

    fn specialize(&self, (pass, format): Self::Key) -> RenderPipelineDescriptor {
        let Shaders([_, _, glyph, emission, picture, finish]) = &self.shaders;
        let (label, shader, switches) = match pass {
            Pass::Glyphs { halo, blur, direct, .. } => (
                "glyphs",
                glyph,
                vec![("HALO", halo), ("BLUR", blur), ("DIRECT", direct), ("PLAIN", direct && !blur)],
            ),
            Pass::Emission => ("emission", emission, vec![]),
            Pass::Picture { emission } => ("picture", picture, vec![("EMISSION", emission)]),
            Pass::Finish { glow, tube } => ("finish", finish, vec![("GLOW", glow), ("TUBE", tube)]),
        };
        let shader_defs: Vec<_> =
            switches.into_iter().filter(|(_, on)| *on).map(|(name, _)| name.into()).collect();
        let quads = |buffers| VertexState {
            shader: shader.clone(),
            shader_defs: shader_defs.clone(),
            buffers,
            ..default()
        };
        let instances =
            VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, [VertexFormat::Uint32x3]);
        let over = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let (vertex, blend) = match pass {
            Pass::Glyphs { .. } | Pass::Emission => (quads(vec![instances]), over),
            Pass::Picture { .. } => (quads(Vec::new()), over),
            Pass::Finish { .. } => (self.fullscreen.to_vertex_state(), None),
        };
        let write_mask = if matches!(pass, Pass::Glyphs { writes_alpha: false, .. }) {
            ColorWrites::COLOR
        } else {
            ColorWrites::ALL
        };
        RenderPipelineDescriptor {
            label: Some(label.into()),
            layout: vec![self.layout.clone()],
            vertex,
            primitive: PrimitiveState { topology: PrimitiveTopology::TriangleStrip, ..default() },
            fragment: Some(FragmentState {
                shader: shader.clone(),
                shader_defs,
                targets: vec![Some(ColorTargetState { format, blend, write_mask })],
                ..default()
            }),
            ..default()
        }
    }
}

/// On a view's camera.
#[derive(Component)]
pub struct ViewPipelines {
    pub scene: DrawPipelines,
    pub emission: Option<DrawPipelines>,
    pub finish: Option<CachedRenderPipelineId>,
}

#[derive(Clone, Copy)]
pub struct DrawPipelines {
    pub rain: CachedRenderPipelineId,
    pub picture: Option<CachedRenderPipelineId>,
    pub writing: CachedRenderPipelineId,
}

impl ViewPipelines {
    pub fn all(&self) -> impl Iterator<Item = CachedRenderPipelineId> {
        let sections = [Some(self.scene), self.emission].into_iter().flatten();
        sections
            .flat_map(|sections| [Some(sections.rain), sections.picture, Some(sections.writing)])
            .chain([self.finish])
            .flatten()
    }
}

fn prepare_pipelines(
    mut commands: Commands,
    frame: Res<FrameData>,
    targets: Query<&ViewTarget>,
    pipelines: Res<Pipelines>,
    cache: Res<PipelineCache>,
    mut variants: ResMut<SpecializedRenderPipelines<Pipelines>>,
) {
    for &ViewData { camera, route, has_picture, background, .. } in &frame.views {
        let Ok(target) = targets.get(camera) else { continue };
        let Some(output) = target.out_texture_view_format() else { continue };
        let mut variant = |pass, format| variants.specialize(&cache, &pipelines, (pass, format));
        let canvas = if route.is_direct() { output } else { target.main_texture_format() };
        let glyphs = |writes_alpha| Pass::Glyphs {
            halo: route.halo,
            blur: route.blur,
            direct: route.is_direct(),
            writes_alpha,
        };
        let scene = DrawPipelines {
            // Where the alpha starts clear, it is kept for what backs the writing.
            rain: variant(glyphs(background.is_fully_opaque()), canvas),
            picture: has_picture.then(|| variant(Pass::Picture { emission: false }, canvas)),
            writing: variant(glyphs(true), canvas),
        };
        let emission = route.bloom.then(|| DrawPipelines {
            rain: variant(Pass::Emission, HDR_FORMAT),
            picture: has_picture.then(|| variant(Pass::Picture { emission: true }, HDR_FORMAT)),
            writing: variant(Pass::Emission, HDR_FORMAT),
        });
        let finish = (!route.is_direct())
            .then(|| variant(Pass::Finish { glow: route.bloom, tube: route.tube }, output));
        commands.entity(camera).insert(ViewPipelines { scene, emission, finish });
    }
}
