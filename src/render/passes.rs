//! The render passes, in schedules of their own so that none of Bevy's 2D passes run unasked.

use std::ops::Range;

use bevy::{
    core_pipeline::core_2d::main_transparent_pass_2d,
    ecs::system::SystemParam,
    post_process::bloom::bloom,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        diagnostic::RecordDiagnostics,
        render_resource::*,
        renderer::{CurrentView, RenderContext},
        view::ViewTarget,
    },
};

use super::{
    GlowPasses, ScenePasses,
    extract::{FrameData, ViewData},
    pipelines::{DrawPipelines, Pipelines, ViewPipelines},
    texture::Textures,
    uniforms::Uniforms,
};

/// The vertices of a quad, which is drawn as a triangle strip.
const QUAD: Range<u32> = 0..4;
const FULLSCREEN_TRIANGLE: Range<u32> = 0..3;
const ONE_INSTANCE: Range<u32> = 0..1;

pub(super) fn plugin(app: &mut App) {
    let has_particles = |camera: Res<CurrentView>, frame: Res<FrameData>| {
        frame.views.iter().any(|view| view.camera == camera.0 && view.route.particles)
    };
    // A pass returns `None` when it has nothing to do in this frame. `map(drop)` discards that result.
    let particles = (main_transparent_pass_2d, draw_near_glyphs.map(drop)).chain().run_if(has_particles);
    let clear_bind_groups = |mut cache: ResMut<BindGroupCache>| cache.entries.clear();
    let is_glow_due = |frame: Res<FrameData>| frame.is_glow_due;
    app.sub_app_mut(RenderApp)
        .init_resource::<BindGroupCache>()
        .add_systems(Render, clear_bind_groups.in_set(RenderSystems::PrepareBindGroups))
        .add_systems(GlowPasses, (draw_emission.map(drop), bloom).chain().run_if(is_glow_due))
        .add_systems(ScenePasses, (draw_glyphs.map(drop), particles).chain());
}

/// A bind group for each camera and pass. Steady frames reuse them, and each full frame clears them.
#[derive(Resource, Default)]
struct BindGroupCache {
    entries: Vec<CachedBindGroup>,
}

struct CachedBindGroup {
    owner: BindGroupOwner,
    sources: BindGroupSources,
    bind_group: BindGroup,
}

#[derive(Clone, Copy, PartialEq)]
struct BindGroupOwner {
    camera: Entity,
    pass_label: &'static str,
}

/// The resources that a bind group was made from. The bind group is stale once any of them is replaced.
#[derive(Clone, Copy, PartialEq)]
struct BindGroupSources {
    buffer: BufferId,
    textures: [TextureViewId; 2],
}

/// The state that recording a pass changes.
#[derive(SystemParam)]
struct Recorder<'w, 's> {
    context: RenderContext<'w, 's>,
    bind_groups: ResMut<'w, BindGroupCache>,
}

/// Draws all the glyphs or, if there are particles, only the glyphs behind them.
/// The system that draws the last glyphs also runs [`finish`], since each system has an encoder of its own.
fn draw_glyphs(painter: Painter, mut recorder: Recorder) -> Option<()> {
    let (view, scene, pipelines) = painter.view()?;
    let mut target = if view.route.is_direct() { output_of(scene)? } else { scene.get_color_attachment() };
    target.ops.load = LoadOp::Clear(view.background.into());
    let is_last = !view.route.particles;
    let rain_end = if is_last { view.sections.writing } else { view.sections.near };
    let rain = view.sections.start..rain_end;
    painter.glyph_pass(&mut recorder, "glyphs", pipelines.scene, target, rain, is_last)?;
    if is_last {
        finish(&painter, &mut recorder)?;
    }
    Some(())
}

/// Draws the glyphs in front of the particles.
fn draw_near_glyphs(painter: Painter, mut recorder: Recorder) -> Option<()> {
    let (view, scene, pipelines) = painter.view()?;
    let near = view.sections.near..view.sections.writing;
    painter.glyph_pass(
        &mut recorder,
        "near_glyphs",
        pipelines.scene,
        scene.get_color_attachment(),
        near,
        true,
    )?;
    finish(&painter, &mut recorder)
}

/// Draws the light that glyphs give off into the glow camera's texture.
fn draw_emission(painter: Painter, mut recorder: Recorder) -> Option<()> {
    let (view, _, pipelines) = painter.view()?;
    let mut target = painter.targets.get(view.glow_camera?).ok()?.get_color_attachment();
    target.ops.load = LoadOp::Clear(wgpu::Color::TRANSPARENT);
    let rain = view.sections.start..view.sections.writing;
    painter.glyph_pass(&mut recorder, "emission", pipelines.emission?, target, rain, true)
}

/// Adds the scene and the glow into the surface. A direct view has no such pass.
fn finish(painter: &Painter, recorder: &mut Recorder) -> Option<()> {
    let (view, scene, pipelines) = painter.view()?;
    let pipeline = pipelines.finish?;
    // With no glow camera, the scene's texture fills the unused binding.
    let glow = painter.targets.get(view.glow_camera.unwrap_or(view.camera)).ok()?;
    let textures = [scene.main_texture_view(), glow.main_texture_view()];
    let mut target = output_of(scene)?;
    if painter.cache.get_render_pipeline(pipeline).is_some() {
        // This pass writes every pixel, and clearing them first would double its cost.
        target.ops.load = LoadOp::DontCare(default());
    }
    painter.pass(recorder, "finish", target, textures, |pass| {
        painter.draw(pass, pipeline, FULLSCREEN_TRIANGLE, ONE_INSTANCE)
    })
}

fn output_of(scene: &ViewTarget) -> Option<RenderPassColorAttachment<'_>> {
    scene.out_texture_color_attachment(Some(LinearRgba::BLACK))
}

/// The state that every pass reads.
#[derive(SystemParam)]
struct Painter<'w, 's> {
    camera: Res<'w, CurrentView>,
    frame: Res<'w, FrameData>,
    targets: Query<'w, 's, &'static ViewTarget>,
    view_pipelines: Query<'w, 's, &'static ViewPipelines>,
    pipelines: Res<'w, Pipelines>,
    textures: Res<'w, Textures>,
    cache: Res<'w, PipelineCache>,
}

impl Painter<'_, '_> {
    /// The view that the current camera draws, or makes the glow of.
    fn view(&self) -> Option<(&ViewData, &ViewTarget, &ViewPipelines)> {
        let current = self.camera.0;
        let view = self
            .frame
            .views
            .iter()
            .find(|view| view.camera == current || view.glow_camera == Some(current))?;
        Some((view, self.targets.get(view.camera).ok()?, self.view_pipelines.get(view.camera).ok()?))
    }

    /// Draws the instances in `rain`. If `is_last`, it then draws the writing and the picture over them.
    fn glyph_pass(
        &self,
        recorder: &mut Recorder,
        label: &'static str,
        pipelines: DrawPipelines,
        target: RenderPassColorAttachment,
        rain: Range<u32>,
        is_last: bool,
    ) -> Option<()> {
        let atlas = self.textures.atlas.as_ref()?;
        let buffer = self.frame.upload.buffer.as_ref()?;
        let (view, ..) = self.view()?;
        let sections = view.sections;
        // With no picture, the atlas fills the unused binding.
        let picture_texture = self.textures.picture.as_ref().unwrap_or(atlas);
        self.pass(recorder, label, target, [atlas, picture_texture], |pass| {
            pass.set_vertex_buffer(0, *buffer.slice(self.frame.upload.instances_offset()..));
            self.draw(pass, pipelines.rain, QUAD, rain);
            if is_last {
                self.draw(pass, pipelines.writing, QUAD, sections.writing..sections.letters);
                if let Some(picture) = pipelines.picture {
                    self.draw(pass, picture, QUAD, ONE_INSTANCE);
                }
                self.draw(pass, pipelines.writing, QUAD, sections.letters..sections.end);
            }
        })
    }

    /// Skips the draw while its pipeline is compiling. The pass still clears its target.
    fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: CachedRenderPipelineId,
        vertices: Range<u32>,
        instances: Range<u32>,
    ) {
        if let Some(pipeline) = self.cache.get_render_pipeline(pipeline)
            && !instances.is_empty()
        {
            pass.set_pipeline(pipeline);
            pass.draw(vertices, instances);
        }
    }

    /// Records one timed render pass that binds the two textures. `draw` issues its draws.
    fn pass(
        &self,
        Recorder { context, bind_groups }: &mut Recorder,
        label: &'static str,
        target: RenderPassColorAttachment,
        [first, second]: [&TextureView; 2],
        draw: impl FnOnce(&mut wgpu::RenderPass),
    ) -> Option<()> {
        let (view, ..) = self.view()?;
        let buffer = self.frame.upload.buffer.as_ref()?;
        let owner = BindGroupOwner { camera: view.camera, pass_label: label };
        let sources = BindGroupSources { buffer: buffer.id(), textures: [first.id(), second.id()] };
        let cached = &mut bind_groups.entries;
        cached.retain(|entry| entry.owner != owner || entry.sources == sources);
        if !cached.iter().any(|entry| entry.owner == owner) {
            let uniforms =
                BufferBinding { buffer, offset: view.uniforms_offset, size: Some(Uniforms::min_size()) };
            let columns = BufferBinding { buffer, offset: self.frame.upload.columns_offset(), size: None };
            let bindings =
                BindGroupEntries::sequential((uniforms, &self.pipelines.sampler, first, second, columns));
            let layout = self.cache.get_bind_group_layout(&self.pipelines.layout);
            let bind_group = context.render_device().create_bind_group(label, &layout, &bindings);
            cached.push(CachedBindGroup { owner, sources, bind_group });
        }
        let bind_group = &cached.iter().find(|entry| entry.owner == owner)?.bind_group;

        let timer = context.diagnostic_recorder();
        let timer = timer.as_deref();
        let span = timer.time_span(context.command_encoder(), label);
        let descriptor =
            RenderPassDescriptor { label: Some(label), color_attachments: &[Some(target)], ..default() };
        let mut pass = context.command_encoder().begin_render_pass(&descriptor);
        pass.set_bind_group(0, &**bind_group, &[]);
        draw(&mut pass);
        drop(pass);
        span.end(context.command_encoder());
        Some(())
    }
}
