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

/// A handle for each of [`SHADERS`], in the same order.
#[derive(Resource, Clone)]
struct Shaders([Handle<Shader>; 6]);

/// A kind of draw, with the options that need a pipeline of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    /// The sharp glyphs. `direct` means straight into the surface, with no HDR scene.
    Glyphs { halo: bool, blur: bool, direct: bool, writes_alpha: bool },
    /// The light that glyphs give off, which is the bloom's input.
    Emission,
    /// The picture or, with `emission`, the light that the picture gives off.
    Picture { emission: bool },
    /// Adds the scene and the glow into the surface, with the tube effects.
    Finish { glow: bool, tube: bool },
}

/// All that tells one compiled pipeline from another. Bevy caches a pipeline for each value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PipelineVariant {
    pass: Pass,
    target_format: TextureFormat,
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
    type Key = PipelineVariant;

    fn specialize(&self, variant: PipelineVariant) -> RenderPipelineDescriptor {
        let PipelineVariant { pass, target_format } = variant;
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
        let premultiplied = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let (vertex, blend) = match pass {
            Pass::Glyphs { .. } | Pass::Emission => (quads(vec![instances]), premultiplied),
            Pass::Picture { .. } => (quads(Vec::new()), premultiplied),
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
                targets: vec![Some(ColorTargetState { format: target_format, blend, write_mask })],
                ..default()
            }),
            ..default()
        }
    }
}

/// The pipelines that a view needs. This component is on the view's camera in the render world.
#[derive(Component)]
pub struct ViewPipelines {
    pub scene: DrawPipelines,
    pub emission: Option<DrawPipelines>,
    pub finish: Option<CachedRenderPipelineId>,
}

/// The pipelines for the draws within one pass.
#[derive(Clone, Copy)]
pub struct DrawPipelines {
    pub rain: CachedRenderPipelineId,
    pub picture: Option<CachedRenderPipelineId>,
    pub writing: CachedRenderPipelineId,
}

impl DrawPipelines {
    fn all(self) -> impl Iterator<Item = CachedRenderPipelineId> {
        [Some(self.rain), self.picture, Some(self.writing)].into_iter().flatten()
    }
}

impl ViewPipelines {
    pub fn all(&self) -> impl Iterator<Item = CachedRenderPipelineId> {
        let emission = self.emission.into_iter().flat_map(DrawPipelines::all);
        self.scene.all().chain(emission).chain(self.finish)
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
        let Some(output_format) = target.out_texture_view_format() else { continue };
        let mut variant = |pass, target_format| {
            variants.specialize(&cache, &pipelines, PipelineVariant { pass, target_format })
        };
        let scene_format = if route.is_direct() { output_format } else { target.main_texture_format() };
        let glyphs = |writes_alpha| Pass::Glyphs {
            halo: route.halo,
            blur: route.blur,
            direct: route.is_direct(),
            writes_alpha,
        };
        let scene = DrawPipelines {
            // On a transparent background the rain writes no alpha, which is kept for the writing's backing.
            rain: variant(glyphs(background.is_fully_opaque()), scene_format),
            picture: has_picture.then(|| variant(Pass::Picture { emission: false }, scene_format)),
            writing: variant(glyphs(true), scene_format),
        };
        let emission = route.bloom.then(|| DrawPipelines {
            rain: variant(Pass::Emission, HDR_FORMAT),
            picture: has_picture.then(|| variant(Pass::Picture { emission: true }, HDR_FORMAT)),
            writing: variant(Pass::Emission, HDR_FORMAT),
        });
        let finish = (!route.is_direct())
            .then(|| variant(Pass::Finish { glow: route.bloom, tube: route.tube }, output_format));
        commands.entity(camera).insert(ViewPipelines { scene, emission, finish });
    }
}
