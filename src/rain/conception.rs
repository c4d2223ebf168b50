//! Chooses where one new streak starts.
//!
//! Only exactly rounded arithmetic is used, since each birth shapes all later ones and every
//! platform must agree.

use bevy::prelude::*;
use rand::RngExt;

use super::{
    Dice,
    clock::Moment,
    dice,
    stage::Stage,
    streak::{FAR, Pose, Streak, magnification},
};
use crate::settings::choices::Layout;

/// A birth keeps clear of at most this many others, so that cost grows only linearly.
pub const NEIGHBOURS: usize = 256;
const COLUMN_TRIES: usize = 8;
const NEAR_SHARE: f32 = 0.15;
const TOP_SHARE: f32 = 0.62;
/// Other births start down to this share of the height, or the bottom would be darker.
const LOWEST_START: f32 = 0.65;
const FAR_STEP_SECONDS: f32 = 0.3;

/// `None` if the flat grid has no free column.
pub fn conceive(dice: &mut Dice, born: Moment, stage: &Stage, neighbours: &[Streak]) -> Option<Streak> {
    match stage.layout {
        Layout::Depth => Some(in_depth(dice, born, stage, neighbours)),
        Layout::Flat => on_grid(dice, born, stage, neighbours),
    }
}

fn in_depth(dice: &mut Dice, born: Moment, stage: &Stage, neighbours: &[Streak]) -> Streak {
    let depth = if dice.random::<f32>() < NEAR_SHARE {
        dice.random_range(12.0..38.0)
    } else {
        42.0 + (FAR - 42.0) * dice.random::<f32>().sqrt()
    };
    let scale = magnification(depth);
    let half = stage.half_extent;
    let y = if dice.random::<f32>() < TOP_SHARE {
        -half.y - scale * stage.glyph_size * dice.random::<f32>()
    } else {
        half.y * (2.0 * LOWEST_START * dice.random::<f32>() - 1.0)
    };

    let others: Vec<Pose> = neighbours.iter().map(|other| other.pose(&born, stage)).collect();
    // Near streaks matter most, being large and bright, and so do young ones, which will stay longest.
    let crowding = |x: f32| -> f32 {
        let overlap = |other: &Pose| {
            let apart = (other.top.x - x) / (other.cell + scale * stage.glyph_size);
            other.cell * other.cell / (1.0 + 4.0 * apart * apart)
        };
        // Beyond an edge there is no rain, which would draw births to it.
        let mirrored =
            |other: &Pose| Pose { top: other.top.with_x(2.0 * half.x.copysign(x) - other.top.x), ..*other };
        others
            .iter()
            .zip(1..)
            .map(|(other, youth)| (overlap(other) + overlap(&mirrored(other))) * youth as f32)
            .sum()
    };
    let (x, _) = (0..COLUMN_TRIES)
        .map(|_| half.x * (2.0 * dice.random::<f32>() - 1.0))
        .map(|x| (x, crowding(x)))
        .fold((0.0, f32::MAX), |best, next| if next.1 < best.1 { next } else { best });

    Streak {
        seed: dice.random(),
        born,
        birth_depth: depth,
        origin: Vec2::new(x, y) / scale,
        step: FAR_STEP_SECONDS / (3.0 - 2.0 * depth / FAR) * dice.random_range(0.75..1.1),
        length: dice.random_range(0.5..1.5),
    }
}

fn on_grid(chance: &mut Dice, born: Moment, stage: &Stage, neighbours: &[Streak]) -> Option<Streak> {
    let (columns, _) = stage.grid();
    (0..COLUMN_TRIES).find_map(|_| {
        let column = chance.random_range(0..columns);
        let drop = Streak {
            seed: chance.random(),
            born,
            // Depth only dims a drop here.
            birth_depth: chance.random_range(10.0..45.0),
            origin: Vec2::new(column as f32, 0.0),
            // One speed for each column, so that no drop catches another.
            step: 1.0 / dice(0, column.into()).random_range(15.0..30.0),
            length: 1.0,
        };
        let gap = f64::from(stage.fade_span + (drop.hold(stage) + 2) as f32 * drop.step);
        let overlaps =
            |other: &Streak| other.origin == drop.origin && (other.born.fall - born.fall).abs() < gap;
        (!neighbours.iter().any(overlaps)).then_some(drop)
    })
}
