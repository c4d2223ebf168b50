//! Tells the main world when frames are complete. Pipelines compile after their first use, so early frames
//! can lack some draws.

use std::sync::{
    Arc,
    atomic::{AtomicU32, AtomicU64, Ordering::Relaxed},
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

/// Counts of complete frames, shared by both worlds. In a complete frame, every view was drawn and no
/// pipeline was missing.
#[derive(Resource, Clone, Default)]
pub struct Progress {
    in_a_row: Arc<AtomicU32>,
    total: Arc<AtomicU64>,
}

impl Progress {
    /// How many of the latest frames in a row were complete.
    pub fn complete_frames(&self) -> u32 {
        self.in_a_row.load(Relaxed)
    }

    /// How many complete frames there have been in all.
    pub fn total_frames(&self) -> u64 {
        self.total.load(Relaxed)
    }
}

pub fn count_complete_frames(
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
    if is_complete {
        progress.total.fetch_add(1, Relaxed);
        progress.in_a_row.store(progress.complete_frames().saturating_add(1), Relaxed);
    } else {
        progress.in_a_row.store(0, Relaxed);
    }
}
