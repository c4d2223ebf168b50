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
struct NextMutation(f64);

/// A cell's characters over time. Apart from [`NextMutation`], so that each frame's scan stays compact.
#[derive(Component)]
struct Sequence {
    first: u16,
    /// Never a multiple of `count`, so that each mutation is a change.
    stride: u16,
    count: u16,
    /// The mutation total at which it showed `first`, and between changes. Each cell has its own
    /// interval, so that the rain has no beat.
    start: f64,
    interval: f64,
}

impl Sequence {
    fn at(&self, now: &Moment) -> (Glyph, NextMutation) {
        let changes = ((now.mutations - self.start) / self.interval) as u64;
        let index = (u64::from(self.first) + changes * u64::from(self.stride)) % u64::from(self.count);
        (Glyph(index as u16), NextMutation(self.start + (changes + 1) as f64 * self.interval))
    }
}

pub(super) fn new(streak: &Streak, row: i32, now: &Moment, params: &Params) -> impl Bundle + use<> {
    let (mut rng, count) = (seeded_rng(streak.seed, row.into()), params.glyph_count);
    let interval = 1.0 / rng.random_range(0.5..1.5);
    let sequence = Sequence {
        start: streak.born.mutations - interval * rng.random::<f64>(),
        interval,
        first: rng.random_range(0..count),
        stride: rng.random_range(1..count.max(2)),
        count,
    };
    (sequence.at(now), sequence)
}

fn mutate_glyphs(mut glyphs: Query<(&mut Glyph, &mut NextMutation, &Sequence)>, clock: Res<RainClock>) {
    let now = clock.now();
    glyphs.iter_mut().for_each(|(mut glyph, mut next, sequence)| {
        if next.0 <= now.mutations {
            (*glyph, *next) = sequence.at(&now);
        }
    });
}
