//! Gives births their entities, and retires streaks that are over.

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
    mut look: Local<Option<LookName>>,
) {
    let is_new_look = settings.is_changed()
        && look.replace(settings.preset.clone()).is_some_and(|old| old != settings.preset);
    for (entity, field, rain) in
        fields.iter_mut().filter(|(_, field, _)| field.is_changed() || settings.is_changed())
    {
        let new = Params::new(&field, &settings);
        // Less density or more nearness takes many seconds to show, which is too slow for stepping through looks.
        let can_keep_streaks = |old: &Params| {
            (old.layout, old.streak_scale) == (new.layout, new.streak_scale)
                && ((old.density, old.aim, old.nearness) == (new.density, new.aim, new.nearness)
                    || !is_new_look)
        };
        match rain.filter(|(old, _)| can_keep_streaks(old)) {
            Some((mut old, mut births)) => {
                if (old.frustum, old.eye_distance) != (new.frustum, new.eye_distance) {
                    births.reframe(&old, &new, &clock);
                }
                if new.target() > old.target() {
                    births.top_up(&new, &clock);
                }
                old.set_if_neq(new);
            }
            None => {
                let births = Births::new(field.seed, &new, &clock);
                commands.entity(entity).despawn_related::<Streaks>().insert((new, births));
            }
        }
    }
}

fn spawn_streaks(
    mut commands: Commands,
    mut fields: Query<(Entity, &Params, &mut Births)>,
    clock: Res<RainClock>,
) {
    for (field, params, mut births) in &mut fields {
        let was_changed = births.is_changed();
        let births = births.bypass_change_detection();
        if !births.advance(params, &clock) && !was_changed {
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
