//! The glyphs of a streak: its head lays them down, and they go once faded or out of view.

use std::{collections::VecDeque, ops::Range};

use bevy::{
    ecs::{lifecycle::HookContext, system::SystemParam, world::DeferredWorld},
    prelude::*,
};

use super::{
    clock::RainClock,
    fade::Fade,
    field::StreakOf,
    glyph::{self, Glyph, Head, NextMutation, Sequence},
    params::Params,
    streak::Streak,
};

/// A streak's glyph entities, top to bottom. A plain list costs less than a relationship, and keeps order.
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

    /// Whether the last glyph is a [`Head`].
    pub fn has_head(&self) -> bool {
        self.head.is_some()
    }

    /// Removes the glyphs outside `rows`. Their entities become spares, but the head's is despawned.
    fn trim_to(&mut self, rows: &Range<i32>, supply: &mut GlyphSupply) {
        while !self.glyphs.is_empty() && (self.first_row() < rows.start || self.end_row > rows.end) {
            let removed = if self.first_row() < rows.start {
                self.glyphs.pop_front()
            } else {
                // The zoom pushes glyphs out at the bottom too.
                self.end_row -= 1;
                self.glyphs.pop_back()
            };
            match self.head.take_if(|head| removed == Some(*head)) {
                Some(head) => supply.commands.entity(head).despawn(),
                None => supply.spare.extend(removed),
            }
        }
    }

    /// Adds glyphs until the trail fills `rows`. If the streak still has a head, the head's entity moves to
    /// the last row, and other entities fill the rows behind it.
    fn advance(
        &mut self,
        rows: &Range<i32>,
        has_head: bool,
        supply: &mut GlyphSupply,
        glyph_at: impl Fn(i32) -> GlyphBundle,
    ) {
        let moving_head = if has_head && self.end_row < rows.end { self.head } else { None };
        if moving_head.is_some() {
            self.glyphs.pop_back();
            self.end_row -= 1;
        }
        self.extend_to(rows, |row| {
            let reused = match moving_head {
                Some(head) if row == rows.end - 1 => Some(head),
                _ => supply.spare.pop(),
            };
            match reused {
                Some(entity) => supply.rewrite(entity, glyph_at(row)),
                None => supply.commands.spawn(glyph_at(row)).id(),
            }
        });
        let head = if has_head { self.glyphs.back().copied() } else { None };
        self.set_head(head, &mut supply.commands);
    }

    /// Moves the [`Head`] marker to `head`.
    fn set_head(&mut self, head: Option<Entity>, commands: &mut Commands) {
        if head == self.head {
            return;
        }
        if let Some(old) = self.head {
            commands.entity(old).remove::<Head>();
        }
        if let Some(new) = head {
            commands.entity(new).insert(Head);
        }
        self.head = head;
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
    let Some(mut trail) = world.get_mut::<Trail>(context.entity) else { return };
    let glyphs = std::mem::take(&mut trail.glyphs);
    for glyph in glyphs {
        world.commands().entity(glyph).despawn();
    }
}

type GlyphBundle = (Glyph, NextMutation, Sequence, Fade);

/// Reuses glyph entities. About as many glyphs appear in a frame as disappear, and rewriting an entity
/// costs far less than spawning one.
#[derive(SystemParam)]
pub(super) struct GlyphSupply<'w, 's> {
    commands: Commands<'w, 's>,
    cells: Query<
        'w,
        's,
        (&'static mut Glyph, &'static mut NextMutation, &'static mut Sequence, &'static mut Fade),
    >,
    /// Glyph entities that trails have let go in this frame.
    spare: Local<'s, Vec<Entity>>,
}

impl GlyphSupply<'_, '_> {
    fn rewrite(&mut self, entity: Entity, cell: GlyphBundle) -> Entity {
        if let Ok((mut glyph, mut next, mut sequence, mut fade)) = self.cells.get_mut(entity) {
            (*glyph, *next, *sequence, *fade) = cell;
        }
        entity
    }
}

/// A trail that needs more glyphs, or that gains or loses its head, in this frame.
pub(super) struct Advance {
    entity: Entity,
    shown: Range<i32>,
    has_head: bool,
}

/// Gives each trail a glyph for every row that its streak shows now.
pub(super) fn step_heads(
    mut streaks: Query<(Entity, &Streak, &StreakOf, &mut Trail)>,
    fields: Query<Ref<Params>>,
    clock: Res<RainClock>,
    mut supply: GlyphSupply,
    mut advancing: Local<Vec<Advance>>,
) {
    let now = clock.now();
    let glyph_at = |streak: &Streak, row: i32, params: &Params| {
        let (glyph, next, sequence) = glyph::new(streak, row, &now, params);
        (glyph, next, sequence, Fade::new(streak.fade_start(row, params)))
    };
    // All trails are trimmed first, so that any of them can use what another lets go.
    for (entity, streak, field, mut trail) in &mut streaks {
        let Ok(params) = fields.get(field.0) else { continue };
        let shown = streak.shown_rows(&now, &params);
        trail.trim_to(&shown, &mut supply);
        if params.is_changed() {
            // The set of glyphs or the length of trails may have changed.
            for (row, &glyph) in (trail.first_row()..).zip(&trail.glyphs) {
                supply.rewrite(glyph, glyph_at(streak, row, &params));
            }
        }
        let has_head = !shown.is_empty() && shown.end == streak.head_row(&now) + 1;
        if shown.len() != trail.glyphs.len() || has_head != trail.has_head() {
            advancing.push(Advance { entity, shown, has_head });
        }
    }
    for Advance { entity, shown, has_head } in advancing.drain(..) {
        if let Ok((_, streak, field, mut trail)) = streaks.get_mut(entity)
            && let Ok(params) = fields.get(field.0)
        {
            trail.advance(&shown, has_head, &mut supply, |row| glyph_at(streak, row, &params));
        }
    }
    let GlyphSupply { commands, spare, .. } = &mut supply;
    for unused in spare.drain(..) {
        commands.entity(unused).despawn();
    }
}
