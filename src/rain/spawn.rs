//! Gives births their entities, and retires streaks that are over.

use bevy::prelude::*;

use super::{
    RainSystems,
    births::Births,
    clock::RainClock,
    field::{Field, StreakOf, Streaks},
    stage::Stage,
    streak::{Pose, Streak},
    trail::{Trail, step_heads},
    zoom::{Depth, Presence},
};
use crate::settings::{Settings, choices::Layout};

pub struct SpawnPlugin;

impl Plugin for SpawnPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(
            Update,
            (restage_fields, spawn_streaks, step_heads).chain().in_set(RainSystems::Spawn),
        );
    }
}

/// Fills new fields, and follows resizes and changes of settings.
fn restage_fields(
    mut commands: Commands,
    mut fields: Query<(Entity, &Field, Option<&mut Births>)>,
    settings: Res<Settings>,
    clock: Res<RainClock>,
) {
    for (entity, field, births) in &mut fields {
        let stage = Stage::new(field, &settings);
        let mut respawn = |living: &[Streak]| {
            commands.entity(entity).despawn_related::<Streaks>();
            spawn_all(&mut commands, entity, living);
        };
        match births {
            Some(births) if births.stage == stage => {}
            Some(mut births) if stage == (Stage { density: stage.density, ..births.stage }) => {
                births.stage = stage
            }
            Some(mut births) if can_keep_streaks(&births.stage, &stage) => {
                births.resize(stage, &clock);
                respawn(&births.living);
            }
            _ => {
                let births = Births::warmed(field.seed, stage, &clock);
                respawn(&births.living);
                commands.entity(entity).insert(births);
            }
        }
    }
}

fn can_keep_streaks(old: &Stage, new: &Stage) -> bool {
    let same_grid = new.layout == Layout::Depth || old.grid().0 == new.grid().0;
    old.layout == new.layout && old.streak_scale == new.streak_scale && same_grid
}

fn spawn_streaks(
    mut commands: Commands,
    mut fields: Query<(Entity, &mut Births, Option<&Streaks>)>,
    streaks: Query<(Entity, &Streak)>,
    clock: Res<RainClock>,
) {
    for (field, mut births, members) in &mut fields {
        let Some(newborn) = births.advance(&clock) else { continue };
        spawn_all(&mut commands, field, newborn);
        let tick = births.last_tick(&clock);
        for (entity, streak) in streaks.iter_many(members.into_iter().flat_map(Streaks::iter)) {
            if streak.is_over(&tick, &births.stage) {
                commands.entity(entity).despawn();
            }
        }
    }
}

fn spawn_all(commands: &mut Commands, field: Entity, streaks: &[Streak]) {
    for &streak in streaks {
        commands.spawn((
            streak,
            StreakOf(field),
            Trail::default(),
            Depth(streak.birth_depth),
            Pose::default(),
            Presence(0.0),
        ));
    }
}
