//! Gives births their entities, steps the heads down, and retires streaks that are over.

use std::collections::VecDeque;

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use super::{
    RainSystems,
    births::Births,
    clock::RainClock,
    fade::Fade,
    field::{Field, Stage, StreakOf, Streaks},
    glyph::{self, Head},
    streak::{Pose, Streak},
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

/// A streak's glyph entities, top to bottom. Lighter than a relationship, and in order.
#[derive(Component, Default)]
#[component(on_despawn = despawn_glyphs)]
pub struct Trail {
    pub glyphs: VecDeque<Entity>,
    /// The row after the last glyph's.
    pub end_row: i32,
    /// The last glyph, while it is the head.
    pub head: Option<Entity>,
}

impl Trail {
    pub fn first_row(&self) -> i32 {
        self.end_row - self.glyphs.len() as i32
    }
}

fn despawn_glyphs(mut world: DeferredWorld, context: HookContext) {
    let glyphs = world.get_mut::<Trail>(context.entity).map(|mut trail| std::mem::take(&mut trail.glyphs));
    for glyph in glyphs.into_iter().flatten() {
        world.commands().entity(glyph).despawn();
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

fn step_heads(
    mut commands: Commands,
    mut streaks: Query<(&Streak, &StreakOf, &mut Trail)>,
    fields: Query<&Births>,
    clock: Res<RainClock>,
) {
    let now = clock.now();
    for (streak, field, mut trail) in &mut streaks {
        let Ok(Births { stage, .. }) = fields.get(field.0) else { continue };
        let (shown, head_row) = (streak.shown_rows(&now, stage), streak.head_row(&now));
        if head_row >= trail.end_row
            && let Some(old_head) = trail.head.take()
        {
            commands.entity(old_head).try_remove::<Head>();
        }
        while trail.first_row() < shown.start
            && let Some(gone) = trail.glyphs.pop_front()
        {
            commands.entity(gone).despawn();
        }
        // The zoom pushes glyphs out at the bottom too.
        while trail.end_row > shown.end
            && let Some(gone) = trail.glyphs.pop_back()
        {
            commands.entity(gone).despawn();
            (trail.end_row, trail.head) = (trail.end_row - 1, None);
        }
        for row in shown.start.max(trail.end_row)..shown.end {
            let fade = Fade::starting_at(streak.reaches(row + streak.hold(stage)));
            let mut glyph = commands.spawn((glyph::at_birth(streak, row, stage, &clock), fade));
            if row == head_row {
                trail.head = Some(glyph.insert(Head).id());
            }
            trail.glyphs.push_back(glyph.id());
            trail.end_row = row + 1;
        }
    }
}
