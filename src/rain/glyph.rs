//! Which character each cell shows, and when it turns into another.

use bevy::prelude::*;
use rand::RngExt;

use super::{Dice, RainSystems, clock::RainClock, dice, stage::Stage, streak::Streak};
use crate::settings::Settings;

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

/// The churn total at which the glyph next changes.
#[derive(Component)]
struct NextMutation(f64);

/// Apart from [`NextMutation`], which every frame reads, so that the scan stays compact.
#[derive(Component)]
struct Luck(Dice);

impl Luck {
    /// Exponential waits make mutation a steady rate with no rhythm.
    fn wait(&mut self) -> f64 {
        -(1.0 - self.0.random::<f64>()).ln()
    }
}

pub(super) fn at_birth(streak: &Streak, row: i32, stage: &Stage, clock: &RainClock) -> impl Bundle {
    let mut luck = Luck(dice(streak.seed, row.into()));
    let glyph = Glyph(luck.0.random_range(0..stage.glyph_count as u16));
    (glyph, NextMutation(clock.at_fall(streak.reaches(row)).churn + luck.wait()), luck)
}

fn mutate_glyphs(
    mut glyphs: Query<(&mut Glyph, &mut NextMutation, &mut Luck)>,
    clock: Res<RainClock>,
    settings: Res<Settings>,
) {
    let (churn, count) = (clock.now().churn, settings.glyphs.characters().len() as u16);
    if count < 2 {
        return;
    }
    glyphs.iter_mut().for_each(|(mut glyph, mut next, mut luck)| {
        while next.0 < churn {
            glyph.0 = (glyph.0 + luck.0.random_range(1..count)) % count;
            next.0 += luck.wait();
        }
    });
}
