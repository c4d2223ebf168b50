//! Adds Hanabi so that it costs nothing while there are no particles.
//!
//! Hanabi's compute pass (`simulate` in bevy_hanabi's `render/mod.rs`) is private and in no set of its own,
//! so it would run in every frame. This plugin takes the pass out of the render graph while Hanabi is added,
//! and puts it back behind a condition.

use bevy::{
    core_pipeline::schedule::camera_driver,
    prelude::*,
    render::{Extract, Render, RenderApp, renderer::RenderGraphSystems},
};
use bevy_hanabi::{EffectSystems, HanabiPlugin, ParticleEffect};

use super::detach::add_detached;
use crate::surface::wind_down::WindDown;

pub(super) fn plugin(app: &mut App) {
    let is_active = |work: Res<ParticleWork>| work.0.is_running();
    let compute_pass = add_detached(app, HanabiPlugin, RenderGraph);
    let preparation = (
        EffectSystems::PrepareEffectAssets,
        EffectSystems::QueueEffects,
        EffectSystems::PrepareEffectGpuResources,
        EffectSystems::PrepareBindGroups,
    );
    app.sub_app_mut(RenderApp)
        .init_resource::<ParticleWork>()
        .add_systems(ExtractSchedule, notice_effects)
        .configure_sets(Render, preparation.run_if(is_active))
        .add_systems(
            RenderGraph,
            compute_pass.run_if(is_active).in_set(RenderGraphSystems::Render).before(camera_driver),
        );
}

/// Runs while there are particle effects, and for a few frames after the last has gone.
#[derive(Resource, Default)]
struct ParticleWork(WindDown);

fn notice_effects(mut work: ResMut<ParticleWork>, effects: Extract<Query<(), With<ParticleEffect>>>) {
    work.0.tick(!effects.is_empty());
}
