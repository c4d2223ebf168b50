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

pub(super) fn plugin(app: &mut App) {
    let has_particles = |camera: Res<CurrentView>, frame: Res<FrameData>| {
        frame.views.iter().any(|view| view.camera == camera.0 && view.route.particles)
    };
    // A pass gives `None` when it has nothing to do this frame.
    let particles = (main_transparent_pass_2d, draw_near_glyphs.map(drop)).chain().run_if(has_particles);
    let forget = |mut kept: ResMut<BindGroups>| kept.0.clear();
    app.sub_app_mut(RenderApp)
        .init_resource::<BindGroups>()
        .add_systems(Render, forget.in_set(RenderSystems::PrepareBindGroups))
        .add_systems(
            GlowPasses,
            (draw_emission.map(drop), bloom).chain().run_if(|frame: Res<FrameData>| frame.is_glow_due),
        )
        .add_systems(ScenePasses, (draw_glyphs.map(drop), particles).chain());
}

/// Kept through steady frames: for each camera and pass, with what they were made from.
#[derive(Resource, Default)]
struct BindGroups(Vec<((Entity, &'static str), (BufferId, [TextureViewId; 2]), BindGroup)>);

/// Where passes are recorded.
#[derive(SystemParam)]
struct Recorder<'w, 's> {
    context: RenderContext<'w, 's>,
    bind_groups: ResMut<'w, BindGroups>,
}

/// The system that draws the last glyphs also finishes the picture, since each system has an encoder of its own.
fn draw_glyphs(painter: Painter, mut recorder: Recorder) -> Option<()> {
    let (view, scene, pipelines) = painter.view()?;
    let mut target = if view.route.is_direct() { output_of(scene)? } else { scene.get_color_attachment() };
    target.ops.load = LoadOp::Clear(view.background.into());
    let (sections, is_last) = (view.sections, !view.route.particles);
    let rain = sections.start..if is_last { sections.writing } else { sections.near };
    painter.glyph_pass(&mut recorder, "glyphs", pipelines.scene, target, rain, is_last)?;
    is_last.then(|| finish(&painter, &mut recorder))?
}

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

fn draw_emission(painter: Painter, mut recorder: Recorder) -> Option<()> {
    let (view, _, pipelines) = painter.view()?;
    let mut target = painter.targets.get(view.glow_camera?).ok()?.get_color_attachment();
    target.ops.load = LoadOp::Clear(wgpu::Color::TRANSPARENT);
    let rain = view.sections.start..view.sections.writing;
    painter.glyph_pass(&mut recorder, "emission", pipelines.emission?, target, rain, true)
}

fn finish(painter: &Painter, recorder: &mut Recorder) -> Option<()> {
    let (view, scene, pipelines) = painter.view()?;
    let (pipeline, glow) =
        (pipelines.finish?, painter.targets.get(view.glow_camera.unwrap_or(view.camera)).ok()?);
    let textures = [scene.main_texture_view(), glow.main_texture_view()];
    let mut target = output_of(scene)?;
    if painter.cache.get_render_pipeline(pipeline).is_some() {
        // It writes every pixel, and to clear them first would cost as much again.
        target.ops.load = LoadOp::DontCare(default());
    }
    painter.pass(recorder, "finish", target, textures, |pass| painter.draw(pass, pipeline, 0..3, 0..1))
}

fn output_of(scene: &ViewTarget) -> Option<RenderPassColorAttachment<'_>> {
    scene.out_texture_color_attachment(Some(LinearRgba::BLACK))
}

/// What the passes have in common.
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
        let view = self
            .frame
            .views
            .iter()
            .find(|view| [Some(view.camera), view.glow_camera].contains(&Some(self.camera.0)))?;
        Some((view, self.targets.get(view.camera).ok()?, self.view_pipelines.get(view.camera).ok()?))
    }

    /// Draws some of the `rain` and, if that is the last of it, the picture and the writing over it.
    fn glyph_pass(
        &self,
        recorder: &mut Recorder,
        label: &'static str,
        pipelines: DrawPipelines,
        target: RenderPassColorAttachment,
        rain: Range<u32>,
        is_last: bool,
    ) -> Option<()> {
        let (atlas, buffer) = (self.textures.atlas.as_ref()?, self.frame.upload.buffer.as_ref()?);
        let sections = self.view()?.0.sections;
        self.pass(recorder, label, target, [atlas, self.textures.picture.as_ref().unwrap_or(atlas)], |pass| {
            pass.set_vertex_buffer(0, *buffer.slice(self.frame.upload.instances_offset()..));
            self.draw(pass, pipelines.rain, 0..4, rain);
            if is_last {
                self.draw(pass, pipelines.writing, 0..4, sections.writing..sections.letters);
                pipelines.picture.inspect(|&picture| self.draw(pass, picture, 0..4, 0..1));
                self.draw(pass, pipelines.writing, 0..4, sections.letters..sections.end);
            }
        })
    }

    /// While a pipeline compiles, its pass still clears.
    fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: CachedRenderPipelineId,
        vertices: Range<u32>,
        instances: Range<u32>,
    ) {
        if let Some(pipeline) = self.cache.get_render_pipeline(pipeline).filter(|_| !instances.is_empty()) {
            pass.set_pipeline(pipeline);
            pass.draw(vertices, instances);
        }
    }

    fn pass(
        &self,
        Recorder { context, bind_groups }: &mut Recorder,
        label: &'static str,
        target: RenderPassColorAttachment,
        [first, second]: [&TextureView; 2],
        draw: impl FnOnce(&mut wgpu::RenderPass),
    ) -> Option<()> {
        let (view, buffer) = (self.view()?.0, self.frame.upload.buffer.as_ref()?);
        let (owner, sources) = ((view.camera, label), (buffer.id(), [first.id(), second.id()]));
        let kept = &mut bind_groups.0;
        kept.retain(|other| other.0 != owner || other.1 == sources);
        if !kept.iter().any(|other| other.0 == owner) {
            let uniforms =
                BufferBinding { buffer, offset: view.uniforms_offset, size: Some(Uniforms::min_size()) };
            let columns = BufferBinding { buffer, offset: self.frame.upload.columns_offset(), size: None };
            let bindings =
                BindGroupEntries::sequential((uniforms, &self.pipelines.sampler, first, second, columns));
            let layout = self.cache.get_bind_group_layout(&self.pipelines.layout);
            kept.push((owner, sources, context.render_device().create_bind_group(label, &layout, &bindings)));
        }
        let (.., bind_group) = kept.iter().find(|other| other.0 == owner)?;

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
