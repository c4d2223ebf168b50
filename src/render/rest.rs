//! Rests the parts of Bevy's renderer that only meshes, particles and the UI use. Even with
//! nothing to do, so many systems add up to a good share of a frame.

use bevy::{
    camera::{CameraUpdateSystems, visibility::VisibilitySystems},
    prelude::*,
    render::{Extract, Render, RenderApp, RenderSystems},
};

use super::view::View;
use crate::settings::Settings;

/// They run on this long after their last use, to tidy up.
const WIND_DOWN_FRAMES: u8 = 4;

pub(super) fn plugin(app: &mut App) {
    use RenderSystems::{
        PhaseSort, PrepareMeshes, PrepareResourcesBatchPhases, PrepareResourcesCollectPhaseBuffers,
        PrepareResourcesFlush, PrepareResourcesWritePhaseBuffers, Queue, Specialize,
    };
    use VisibilitySystems::*;
    let is_needed = |frames: Res<FramesNeeded>| frames.0 > 0;
    let placing = (
        TransformSystems::Propagate,
        CalculateBounds,
        UpdateFrusta,
        VisibilityPropagate,
        CheckVisibility,
        MarkNewlyHiddenEntitiesInvisible,
    );
    let batching = (
        PrepareResourcesBatchPhases,
        PrepareResourcesWritePhaseBuffers,
        PrepareResourcesCollectPhaseBuffers,
        PrepareResourcesFlush,
    );
    app.insert_resource(FramesNeeded(WIND_DOWN_FRAMES))
        .add_systems(
            PostUpdate,
            count_down
                .after(CameraUpdateSystems)
                .before(TransformSystems::Propagate)
                .before(CalculateBounds)
                .before(VisibilityPropagate),
        )
        .configure_sets(PostUpdate, placing.run_if(is_needed))
        .sub_app_mut(RenderApp)
        .insert_resource(FramesNeeded(WIND_DOWN_FRAMES))
        .add_systems(ExtractSchedule, |mut copy: ResMut<FramesNeeded>, frames: Extract<Res<FramesNeeded>>| {
            copy.0 = frames.0
        })
        .configure_sets(Render, (PrepareMeshes, Specialize, Queue, PhaseSort, batching).run_if(is_needed));
}

#[derive(Resource)]
struct FramesNeeded(u8);

fn count_down(
    mut frames: ResMut<FramesNeeded>,
    others: Query<&Camera, (With<Camera2d>, Without<View>)>,
    settings: Res<Settings>,
) {
    let is_used = settings.particles || others.iter().any(|camera| camera.is_active);
    frames.0 = if is_used { WIND_DOWN_FRAMES } else { frames.0.saturating_sub(1) };
}
