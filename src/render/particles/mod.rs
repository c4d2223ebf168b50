//! Hanabi's particles: sparks shed by near heads, and dust that drifts past with the zoom.

mod effects;
mod hanabi_gate;

use bevy::{
    camera::visibility::RenderLayers,
    prelude::*,
    render::{Extract, Render, RenderApp},
};
use bevy_hanabi::{EffectSystems, prelude::*};

use super::{
    ViewSystems,
    camera::project,
    view::{View, to_world},
    wind_down::WindDown,
};
use crate::{
    rain::{
        clock::RainClock,
        field::{Field, Streaks},
        glyph::Head,
        params::Params,
        streak::Streak,
        trail::Trail,
        zoom::Depth,
    },
    settings::Settings,
};

const SPARKING_DEPTH: f32 = 45.0;

pub fn plugin(app: &mut App) {
    let is_active = |work: Res<ParticleWork>| work.0.is_running();
    hanabi_gate::add_hanabi(app, is_active);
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

fn extract_activity(mut work: ResMut<ParticleWork>, emitters: Extract<Query<(), With<EmitterOf>>>) {
    work.0.tick(!emitters.is_empty());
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
) {
    // A layer for each field keeps its particles off the other monitors.
    let layer = |field: Entity| RenderLayers::none().with(1 + field.index_u32() as usize);
    for (entity, view) in views.iter().filter(|(_, view)| fields.contains(view.field)) {
        commands.entity(entity).insert(layer(view.field));
    }
    for (entity, field, has_emitters) in &fields {
        if settings.particles && !has_emitters {
            for handle in effects.0.clone() {
                let effect = ParticleEffect { handle, prng_seed: Some(field.seed as u32) };
                commands.spawn((effect, EffectProperties::default(), EmitterOf(entity), layer(entity)));
            }
        } else if has_emitters && !settings.particles {
            commands.entity(entity).despawn_related::<Emitters>();
        }
    }
}

/// Sparks come from a different near head each frame, so one emitter serves them all.
fn steer_emitters(
    mut emitters: Query<(&EmitterOf, &mut EffectProperties)>,
    fields: Query<(&Field, &Params, &Streaks)>,
    streaks: Query<(&Streak, &Depth, &Trail)>,
    heads: Query<(), With<Head>>,
    settings: Res<Settings>,
    clock: Res<RainClock>,
    mut time: ResMut<Time<EffectSimulation>>,
    mut turn: Local<usize>,
) {
    time.set_relative_speed(if clock.paused { 0.0 } else { 1.0 });
    *turn = turn.wrapping_add(1);
    for (owner, mut properties) in &mut emitters {
        let Ok((field, params, members)) = fields.get(owner.0) else { continue };
        let heads: Vec<Vec3> = (streaks.iter_many(members.iter()))
            .filter(|(_, depth, trail)| {
                depth.0 < SPARKING_DEPTH && trail.glyphs.back().is_some_and(|&last| heads.contains(last))
            })
            .map(|(streak, &depth, trail)| {
                to_world(project(streak.position_of(trail.end_row - 1, params), depth, params).centre)
            })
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
