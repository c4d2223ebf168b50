//! The render passes, in schedules of their own so that none of Bevy's 2D passes run unasked.

use std::ops::Range;

use bevy::{
    core_pipeline::core_2d::main_transparent_pass_2d,
    ecs::system::SystemParam,
    post_process::bloom::bloom,
    prelude::*,
    render::{
        RenderApp,
        diagnostic::RecordDiagnostics,
        render_resource::*,
        renderer::{CurrentView, RenderContext},
        view::ViewTarget,
    },
};

use super::{
    GlowPasses, ScenePasses,
    extract::{FrameData, ViewData},
    pipelines::{LayerPipelines, Pipelines, ViewPipelines},
    texture::Textures,
};

pub(super) fn plugin(app: &mut App) {
    // A pass gives `None` when it has nothing to do this frame.
    let has_particles = |painter: Painter| painter.view().is_some_and(|(view, ..)| view.route.particles);
    let particles = (main_transparent_pass_2d, draw_near_glyphs.map(drop)).chain().run_if(has_particles);
    app.sub_app_mut(RenderApp)
        .add_systems(ScenePasses, (draw_glyphs.map(drop), particles, finish.map(drop)).chain())
        .add_systems(GlowPasses, (draw_emission.map(drop), bloom, finish.map(drop)).chain());
}

fn draw_glyphs(painter: Painter, mut context: RenderContext) -> Option<()> {
    let (view, scene, pipelines) = painter.view()?;
    let mut target = if view.route.is_direct() { output_of(scene)? } else { scene.get_color_attachment() };
    target.ops.load = LoadOp::Clear(view.background.into());
    let (layers, is_last) = (view.layers, !view.route.particles);
    let rain = layers.start..if is_last { layers.writing } else { layers.near };
    painter.layer_pass(&mut context, "glyphs", pipelines.scene, target, rain, is_last)
}

fn draw_near_glyphs(painter: Painter, mut context: RenderContext) -> Option<()> {
    let (view, scene, pipelines) = painter.view()?;
    let near = view.layers.near..view.layers.writing;
    painter.layer_pass(&mut context, "near_glyphs", pipelines.scene, scene.get_color_attachment(), near, true)
}

fn draw_emission(painter: Painter, mut context: RenderContext) -> Option<()> {
    let (view, _, pipelines) = painter.view()?;
    let mut target = painter.targets.get(view.glow_camera?).ok()?.get_color_attachment();
    target.ops.load = LoadOp::Clear(wgpu::Color::TRANSPARENT);
    painter.layer_pass(
        &mut context,
        "emission",
        pipelines.emission?,
        target,
        view.layers.start..view.layers.writing,
        true,
    )
}

fn finish(painter: Painter, mut context: RenderContext) -> Option<()> {
    let (view, scene, pipelines) = painter.view()?;
    let last_camera = view.glow_camera.unwrap_or(view.camera);
    let glow = painter.targets.get(last_camera).ok().filter(|_| last_camera == painter.camera.0)?;
    let textures = [scene.main_texture_view(), glow.main_texture_view()];
    let pipeline = pipelines.finish?;
    painter.pass(&mut context, "finish", output_of(scene)?, textures, |pass| {
        painter.draw(pass, pipeline, 0..3, 0..1)
    })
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
    fn layer_pass(
        &self,
        context: &mut RenderContext,
        label: &'static str,
        pipelines: LayerPipelines,
        target: RenderPassColorAttachment,
        rain: Range<u32>,
        is_last: bool,
    ) -> Option<()> {
        let (atlas, instances) = (self.textures.atlas.as_ref()?, self.frame.instances.buffer()?);
        let layers = self.view()?.0.layers;
        self.pass(context, label, target, [atlas, self.textures.picture.as_ref().unwrap_or(atlas)], |pass| {
            pass.set_vertex_buffer(0, *instances.slice(..));
            self.draw(pass, pipelines.rain, 0..4, rain);
            if is_last {
                self.draw(pass, pipelines.writing, 0..4, layers.writing..layers.letters);
                pipelines.picture.inspect(|&picture| self.draw(pass, picture, 0..4, 0..1));
                self.draw(pass, pipelines.writing, 0..4, layers.letters..layers.end);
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
        context: &mut RenderContext,
        label: &'static str,
        target: RenderPassColorAttachment,
        [first, second]: [&TextureView; 2],
        draw: impl FnOnce(&mut wgpu::RenderPass),
    ) -> Option<()> {
        let (view, ..) = self.view()?;
        let bindings = BindGroupEntries::sequential((
            self.frame.looks.binding()?,
            &self.pipelines.sampler,
            first,
            second,
            self.frame.columns.buffer()?.as_entire_binding(),
        ));
        let layout = self.cache.get_bind_group_layout(&self.pipelines.layout);
        let bind_group = context.render_device().create_bind_group(label, &layout, &bindings);

        let recorder = context.diagnostic_recorder();
        let recorder = recorder.as_deref();
        let span = recorder.time_span(context.command_encoder(), label);
        let descriptor =
            RenderPassDescriptor { label: Some(label), color_attachments: &[Some(target)], ..default() };
        let mut pass = context.command_encoder().begin_render_pass(&descriptor);
        pass.set_bind_group(0, &*bind_group, &[view.look_offset]);
        draw(&mut pass);
        drop(pass);
        span.end(context.command_encoder());
        Some(())
    }
}
