//! Which character each cell shows, and when it turns into another.

use bevy::prelude::*;
use rand::RngExt;

use super::{
    RainSystems,
    clock::{Moment, RainClock},
    params::Params,
    seeded_rng,
    streak::Streak,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, mutate_glyphs.in_set(RainSystems::Age));
}

/// An index into the `glyphs` setting's characters.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph(pub u16);

/// Marks the leading glyph of a streak.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Head;

/// The mutation total at which the glyph next changes.
#[derive(Component)]
pub(super) struct NextMutation(f64);

/// A cell's characters over time. It is separate from [`NextMutation`], so that the scan in each frame
/// reads little memory.
#[derive(Component)]
pub(super) struct Sequence {
    first: u16,
    /// What each mutation adds to the index. Never a multiple of `count`, so the character always changes.
    stride: u16,
    /// How many characters there are to choose from.
    count: u16,
    /// The mutation total at which the cell showed `first`.
    start: f64,
    /// How much the mutation total grows between changes. Each cell has its own interval, so that cells
    /// do not change in step.
    interval: f64,
}

impl Sequence {
    fn at(&self, now: &Moment) -> (Glyph, NextMutation) {
        let changes = ((now.mutations - self.start) / self.interval) as u64;
        let index = (u64::from(self.first) + changes * u64::from(self.stride)) % u64::from(self.count);
        (Glyph(index as u16), NextMutation(self.start + (changes + 1) as f64 * self.interval))
    }
}

/// The components that choose the character in one row of a streak.
pub(super) fn new(
    streak: &Streak,
    row: i32,
    now: &Moment,
    params: &Params,
) -> (Glyph, NextMutation, Sequence) {
    let mut rng = seeded_rng(streak.seed, row.into());
    let count = params.glyph_count;
    let interval = 1.0 / rng.random_range(0.5..1.5);
    let sequence = Sequence {
        start: streak.born.mutations - interval * rng.random::<f64>(),
        interval,
        first: rng.random_range(0..count),
        stride: rng.random_range(1..count.max(2)),
        count,
    };
    let (glyph, next) = sequence.at(now);
    (glyph, next, sequence)
}

fn mutate_glyphs(mut glyphs: Query<(&mut Glyph, &mut NextMutation, &Sequence)>, clock: Res<RainClock>) {
    let now = clock.now();
    for (mut glyphs, mut nexts, sequences) in glyphs.contiguous_iter_mut().into_iter().flatten() {
        // No system watches these components for changes, and marking them would cost more than the scan.
        let glyphs = glyphs.bypass_change_detection();
        let nexts = nexts.bypass_change_detection();
        for ((glyph, next), sequence) in glyphs.iter_mut().zip(nexts).zip(sequences) {
            if next.0 <= now.mutations {
                (*glyph, *next) = sequence.at(&now);
            }
        }
    }
}
