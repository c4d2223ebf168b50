//! The glyphs of a streak: its head lays them down, and they go once faded or out of view.

use std::{collections::VecDeque, ops::Range};

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use super::{
    clock::RainClock,
    fade::Fade,
    field::StreakOf,
    glyph::{self, Head},
    params::Params,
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
    head: Option<Entity>,
}

impl Trail {
    pub fn first_row(&self) -> i32 {
        self.end_row - self.glyphs.len() as i32
    }

    fn trim_to(&mut self, rows: &Range<i32>, commands: &mut Commands) {
        while self.first_row() < rows.start
            && let Some(gone) = self.glyphs.pop_front()
        {
            commands.entity(gone).despawn();
        }
        // The zoom pushes glyphs out at the bottom too.
        while self.end_row > rows.end
            && let Some(gone) = self.glyphs.pop_back()
        {
            commands.entity(gone).despawn();
            self.end_row -= 1;
        }
    }

    fn extend_to(&mut self, rows: &Range<i32>, mut spawn: impl FnMut(i32) -> Entity) {
        if self.glyphs.is_empty() {
            self.end_row = rows.start;
        }
        while self.end_row < rows.end {
            self.glyphs.push_back(spawn(self.end_row));
            self.end_row += 1;
        }
        // A larger view brings back rows above.
        while self.first_row() > rows.start {
            self.glyphs.push_front(spawn(self.first_row() - 1));
        }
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
    fields: Query<Ref<Params>>,
    clock: Res<RainClock>,
) {
    let now = clock.now();
    for (streak, field, mut trail) in &mut streaks {
        let Ok(params) = fields.get(field.0) else { continue };
        let glyph_at =
            |row| (glyph::new(streak, row, &now, &params), Fade::new(streak.fade_start(row, &params)));
        if params.is_changed() {
            // The set of glyphs or the length of trails may be new.
            for (row, &glyph) in (trail.first_row()..).zip(&trail.glyphs) {
                commands.entity(glyph).insert(glyph_at(row));
            }
        }

        let shown = streak.shown_rows(&now, &params);
        if shown != (trail.first_row()..trail.end_row) && !(shown.is_empty() && trail.glyphs.is_empty()) {
            trail.trim_to(&shown, &mut commands);
            trail.extend_to(&shown, |row| commands.spawn(glyph_at(row)).id());
        }
        let head = trail.glyphs.back().copied().filter(|_| trail.end_row == streak.head_row(&now) + 1);
        if head != trail.head {
            trail.head.inspect(|&old| _ = commands.entity(old).try_remove::<Head>());
            trail.head = head.inspect(|&new| _ = commands.entity(new).insert(Head));
        }
    }
}
