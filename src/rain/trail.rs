//! The glyphs of a streak: its head lays them down, and they go once faded or out of view.

use std::collections::VecDeque;

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use super::{
    births::Births,
    clock::RainClock,
    fade::Fade,
    field::StreakOf,
    glyph::{self, Head},
    streak::Streak,
};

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

pub(super) fn step_heads(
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
