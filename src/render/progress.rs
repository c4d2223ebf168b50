//! Tells the main world when frames are complete, since pipelines compile after first use.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use bevy::{
    prelude::*,
    render::{Render, RenderApp, RenderSystems, render_resource::PipelineCache, view::ViewTarget},
};

use super::{extract::FrameData, pipelines::ViewPipelines};

pub(super) fn plugin(app: &mut App) {
    let progress = Progress::default();
    app.insert_resource(progress.clone())
        .sub_app_mut(RenderApp)
        .insert_resource(progress)
        .add_systems(Render, count_complete_frames.in_set(RenderSystems::Cleanup));
}

#[derive(Resource, Clone, Default)]
pub struct Progress(Arc<AtomicU32>);

impl Progress {
    /// How many frames in a row have been drawn in full.
    pub fn complete_frames(&self) -> u32 {
        self.0.load(Relaxed)
    }
}

pub(super) fn count_complete_frames(
    progress: Res<Progress>,
    frame: Res<FrameData>,
    drawn: Query<(&ViewTarget, &ViewPipelines)>,
    cache: Res<PipelineCache>,
) {
    let was_drawn = |(target, pipelines): (&ViewTarget, &ViewPipelines)| {
        target.needs_present()
            && pipelines.all().all(|pipeline| cache.get_render_pipeline(pipeline).is_some())
    };
    let is_complete = !frame.views.is_empty()
        && frame.views.iter().all(|view| drawn.get(view.camera).is_ok_and(was_drawn))
        && cache.waiting_pipelines().next().is_none();
    progress.0.store(if is_complete { progress.complete_frames().saturating_add(1) } else { 0 }, Relaxed);
}
