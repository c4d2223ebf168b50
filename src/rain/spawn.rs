//! Spawns an entity for each streak that is born, and despawns it when the streak is over.

use bevy::prelude::*;

use super::{
    RainSystems,
    births::Births,
    clock::RainClock,
    field::{Field, StreakOf, Streaks},
    params::Params,
    trail::{Trail, step_heads},
    zoom::{Depth, Opacity},
};
use crate::settings::{Settings, look_name::LookName};

pub struct SpawnPlugin;

impl Plugin for SpawnPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(
            Update,
            (follow_settings, spawn_streaks, step_heads).chain().in_set(RainSystems::Spawn),
        );
    }
}

/// Fills new fields, and follows resizes and changes of settings.
fn follow_settings(
    mut commands: Commands,
    mut fields: Query<(Entity, Ref<Field>, Option<(&mut Params, &mut Births)>)>,
    settings: Res<Settings>,
    clock: Res<RainClock>,
    mut last_look: Local<Option<LookName>>,
) {
    let mut is_new_look = false;
    if settings.is_changed() {
        let previous = last_look.replace(settings.preset.clone());
        is_new_look = previous.is_some_and(|old| old != settings.preset);
    }
    for (entity, field, rain) in &mut fields {
        if !field.is_changed() && !settings.is_changed() {
            continue;
        }
        let new = Params::new(&field, &settings);
        match rain {
            Some((mut old, mut births)) if can_keep_streaks(&old, &new, is_new_look) => {
                if old.frustum != new.frustum || old.eye_distance != new.eye_distance {
                    births.reframe(&old, &new, &clock);
                }
                if new.target() > old.target() {
                    births.top_up(&new, &clock);
                }
                old.set_if_neq(new);
            }
            _ => {
                let births = Births::new(field.seed, &new, &clock);
                commands.entity(entity).despawn_related::<Streaks>().insert((new, births));
            }
        }
    }
}

/// Whether a field's streaks can stay through a change of `Params`. If not, the field is filled anew.
fn can_keep_streaks(old: &Params, new: &Params, is_new_look: bool) -> bool {
    if old.layout != new.layout || old.streak_scale != new.streak_scale {
        return false;
    }
    // Less density or more nearness takes many seconds to show: too slow for stepping through looks.
    let is_slow_to_show = old.density != new.density || old.aim != new.aim || old.nearness != new.nearness;
    !(is_new_look && is_slow_to_show)
}

/// Lets each field's [`Births`] catch up with the clock, and keeps one entity for each living streak.
fn spawn_streaks(
    mut commands: Commands,
    mut fields: Query<(Entity, &Params, &mut Births)>,
    clock: Res<RainClock>,
) {
    for (field, params, mut births) in &mut fields {
        let was_changed = births.is_changed();
        // Our own writes must not count, so that a change means that another system has replaced streaks.
        let births = births.bypass_change_detection();
        let has_ticked = births.advance(params, &clock);
        if !has_ticked && !was_changed {
            continue;
        }
        for entity in births.retired.drain(..) {
            commands.entity(entity).despawn();
        }
        for living in births.living.iter_mut().filter(|living| living.entity.is_none()) {
            let parts = (Trail::default(), Depth(living.streak.birth_depth), Opacity(0.0));
            living.entity = Some(commands.spawn((living.streak, StreakOf(field), parts)).id());
        }
    }
}
