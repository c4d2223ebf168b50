//! Rests the parts of Bevy's renderer that only meshes, particles and the UI use. Even with
//! nothing to do, so many systems add up to a good share of a frame.

use bevy::{
    camera::{CameraUpdateSystems, visibility::VisibilitySystems},
    prelude::*,
    render::{Extract, Render, RenderApp, RenderSystems},
};

use super::{view::View, wind_down::WindDown};
use crate::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    use RenderSystems::{
        PhaseSort, PrepareMeshes, PrepareResourcesBatchPhases, PrepareResourcesCollectPhaseBuffers,
        PrepareResourcesFlush, PrepareResourcesWritePhaseBuffers, Queue, Specialize,
    };
    use VisibilitySystems::*;
    let is_needed = |work: Res<MeshWork>| work.0.is_running();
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
    app.insert_resource(MeshWork(WindDown::RUNNING))
        .add_systems(
            PostUpdate,
            notice_use
                .after(CameraUpdateSystems)
                .before(TransformSystems::Propagate)
                .before(CalculateBounds)
                .before(VisibilityPropagate),
        )
        .configure_sets(PostUpdate, placing.run_if(is_needed))
        .sub_app_mut(RenderApp)
        .insert_resource(MeshWork(WindDown::RUNNING))
        .add_systems(ExtractSchedule, |mut copy: ResMut<MeshWork>, work: Extract<Res<MeshWork>>| {
            copy.0 = work.0
        })
        .configure_sets(Render, (PrepareMeshes, Specialize, Queue, PhaseSort, batching).run_if(is_needed));
}

#[derive(Resource)]
struct MeshWork(WindDown);

fn notice_use(
    mut work: ResMut<MeshWork>,
    others: Query<&Camera, (With<Camera2d>, Without<View>)>,
    settings: Res<Settings>,
) {
    let is_used = settings.particles || others.iter().any(|camera| camera.is_active);
    work.0.tick(is_used);
}
