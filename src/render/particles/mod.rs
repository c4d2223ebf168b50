//! Hanabi's particles: sparks shed by near heads, and dust that drifts past with the zoom.

mod effects;

use bevy::{
    camera::visibility::RenderLayers,
    prelude::*,
    render::{Extract, Render, RenderApp},
};
use bevy_hanabi::{EffectSystems, prelude::*};

use super::{
    ViewSystems,
    recovery::Recovery,
    view::{View, to_world},
};
use crate::{
    rain::{
        clock::RainClock,
        field::{Field, Streaks},
        streak::Pose,
        trail::Trail,
        zoom::Depth,
    },
    settings::Settings,
    wind_down::WindDown,
    workarounds::hanabi_gate::add_hanabi,
};

const SPARKING_DEPTH: f32 = 45.0;

pub fn plugin(app: &mut App) {
    let is_active = |work: Res<ParticleWork>| work.0.is_running();
    add_hanabi(app, is_active);
    app.init_resource::<Effects>()
        .add_systems(Update, (place_emitters, steer_emitters).chain().in_set(ViewSystems));
    let sets = (
        EffectSystems::PrepareEffectAssets,
        EffectSystems::QueueEffects,
        EffectSystems::PrepareEffectGpuResources,
        EffectSystems::PrepareBindGroups,
    );
    app.sub_app_mut(RenderApp)
        .init_resource::<ParticleWork>()
        .add_systems(ExtractSchedule, extract_activity)
        .configure_sets(Render, sets.run_if(is_active));
}

#[derive(Resource, Default)]
struct ParticleWork(WindDown);

fn extract_activity(
    mut work: ResMut<ParticleWork>,
    emitters: Extract<Query<(), With<EmitterOf>>>,
    recovery: Extract<Option<Res<Recovery>>>,
) {
    match *recovery {
        // Hanabi's buffers belong to the lost device.
        Some(_) => *work = default(),
        None => work.0.tick(!emitters.is_empty()),
    }
}

#[derive(Component)]
#[relationship(relationship_target = Emitters)]
struct EmitterOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = EmitterOf, linked_spawn)]
struct Emitters(Vec<Entity>);

#[derive(Resource)]
struct Effects([Handle<EffectAsset>; 2]);

impl FromWorld for Effects {
    fn from_world(world: &mut World) -> Self {
        Self([effects::sparks(), effects::dust()].map(|effect| world.add_asset(effect)))
    }
}

fn place_emitters(
    mut commands: Commands,
    fields: Query<(Entity, &Field, Has<Emitters>)>,
    views: Query<(Entity, &View), Changed<View>>,
    effects: Res<Effects>,
    settings: Res<Settings>,
    recovery: Option<Res<Recovery>>,
) {
    // A layer for each field keeps its particles off the other monitors.
    let layer = |field: Entity| RenderLayers::none().with(1 + field.index_u32() as usize);
    for (entity, view) in views.iter().filter(|(_, view)| fields.contains(view.field)) {
        commands.entity(entity).insert(layer(view.field));
    }
    let is_wanted = settings.particles && recovery.is_none();
    for (entity, field, has_emitters) in &fields {
        if is_wanted && !has_emitters {
            for handle in effects.0.clone() {
                let effect = ParticleEffect { handle, prng_seed: Some(field.seed as u32) };
                commands.spawn((effect, EffectProperties::default(), EmitterOf(entity), layer(entity)));
            }
        } else if has_emitters && !is_wanted {
            commands.entity(entity).despawn_related::<Emitters>();
        }
    }
}

/// Sparks come from a different near head each frame, so one emitter serves them all.
fn steer_emitters(
    mut emitters: Query<(&EmitterOf, &mut EffectProperties)>,
    fields: Query<(&Field, &Streaks)>,
    streaks: Query<(&Depth, &Pose, &Trail)>,
    settings: Res<Settings>,
    clock: Res<RainClock>,
    mut time: ResMut<Time<EffectSimulation>>,
    mut turn: Local<usize>,
) {
    time.set_relative_speed(if clock.paused { 0.0 } else { 1.0 });
    *turn = turn.wrapping_add(1);
    for (owner, mut properties) in &mut emitters {
        let Ok((field, members)) = fields.get(owner.0) else { continue };
        let heads: Vec<Vec3> = (streaks.iter_many(members.iter()))
            .filter(|(depth, _, trail)| depth.0 < SPARKING_DEPTH && trail.head.is_some())
            .map(|(_, pose, trail)| to_world(pose.centre_of(trail.end_row - 1)))
            .collect();
        let out_of_sight = Vec3::NEG_Y * field.half_extent().y * 2.0;
        let head = turn.checked_rem(heads.len()).map_or(out_of_sight, |index| heads[index]);
        let tint =
            settings.color.at(clock.color_phase()).mix(&Srgba::WHITE, 0.4) * (settings.brightness / 100.0);
        properties.set("head", head.into());
        properties.set("reach", field.half_extent().extend(0.0).into());
        properties.set("zoom", settings.zoom.into());
        properties.set("tint", LinearRgba::from(tint).with_alpha(1.0).to_vec4().into());
    }
}
