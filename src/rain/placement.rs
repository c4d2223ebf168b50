//! Chooses where each new streak starts.
//!
//! Only exactly rounded arithmetic is used, since every platform must give the same rain.

use std::f64::consts::{GOLDEN_RATIO, SQRT_2};

use bevy::prelude::*;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use super::{
    clock::{Moment, RainClock, Totals},
    params::Params,
    seeded_rng,
    streak::{CELL_REACH, FAR, Ramp, Streak},
};
use crate::settings::choices::Layout;

/// Steps of the golden ratio put each column in the widest gap between the last few. Steps of
/// the other never fall in with them, so the two together cover a square evenly.
const EVEN_STEPS: [f64; 2] = [GOLDEN_RATIO, SQRT_2];
const NEAR_SHARE: f64 = 0.27;
/// A streak that is born nearer than this would be too large to appear in view.
const NEAREST_IN_VIEW: f32 = 26.0;
const TOP_SHARE: f32 = 0.62;
/// Other births start down to this share of the height, or the bottom would be darker.
const LOWEST_START: f32 = 0.65;
/// How far a column strays from its even place, as a share of the width.
const JITTER: f32 = 0.012;
const FAR_STEP_SECONDS: f32 = 0.3;
const SLOWEST_STEP: f32 = 1.1;
/// In rows a second.
const FLAT_SPEEDS: std::ops::Range<f32> = 15.0..30.0;
const FADE_IN_SECONDS: f64 = 0.4;
const LONGEST_FADE_IN_SECONDS: f64 = 2.0;
/// Up to this much zoom for each unit of `speed`, a streak has time to grow before it has passed.
const UNHURRIED_ZOOM: f64 = 2.0;
/// Births tried to learn how long streaks live.
const LIFETIME_SAMPLES: usize = 100;

/// The endless series of births under one seed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Placer {
    seed: u64,
    count: u64,
}

impl Placer {
    pub fn new(seed: u64) -> Self {
        Self { seed, count: 0 }
    }

    /// A streak born at `now`.
    pub fn next(&mut self, now: &Moment, params: &Params, rates: Totals) -> Streak {
        self.count += 1;
        let mut rng = seeded_rng(self.seed, self.count as i64);
        let blank = Streak {
            seed: rng.random(),
            born: now.totals,
            birth_depth: 0.0,
            origin: Vec2::ZERO,
            step: 0.0,
            length: 1.0,
            is_born_in_view: false,
            fade_in: Ramp { start: now.seconds, seconds: FADE_IN_SECONDS },
            fade_out: None,
        };
        match params.layout {
            Layout::Depth => self.in_depth(blank, params, rates, &mut rng),
            Layout::Flat => on_grid(blank, params, &mut rng),
        }
    }

    /// From 0 to 1. Taken with each birth, these spread the births evenly over time and across the view.
    pub fn spread(&self) -> f64 {
        self.even_share(1)
    }

    /// Whether the latest birth is a near one, and its number among those of its kind. Near streaks
    /// show most, so they keep apart in a series of their own.
    fn turn(&self) -> (bool, u64) {
        let nears = |count: u64| (count as f64 * NEAR_SHARE) as u64;
        let is_near = nears(self.count) > nears(self.count - 1);
        (is_near, if is_near { nears(self.count) } else { self.count - nears(self.count) })
    }

    fn even_share(&self, axis: usize) -> f64 {
        let (is_near, turn) = self.turn();
        let first: f64 = seeded_rng(self.seed, -1 - 2 * axis as i64 - i64::from(is_near)).random();
        (first + turn as f64 * EVEN_STEPS[axis]).fract()
    }

    /// A time that hardly any streak outlives.
    pub fn longest_life(mut self, params: &Params, clock: &RainClock) -> f64 {
        let sample = |_| self.next(&clock.now(), params, clock.rates()).lifetime(params, clock);
        (0..LIFETIME_SAMPLES).map(sample).fold(0.0, f64::max) * 1.1
    }

    fn in_depth(&self, blank: Streak, params: &Params, rates: Totals, rng: &mut impl Rng) -> Streak {
        let share: f32 = rng.random();
        let depth = match self.turn() {
            // The nearer they can come, the more each one covers, so the fewer start at the front.
            (true, _) => {
                10f32.lerp(4.0, params.nearness).lerp(38.0, share.lerp(share.sqrt(), params.nearness))
            }
            (false, _) => 42f32.lerp(30.0, params.nearness).lerp(FAR, share.sqrt()),
        };
        let column = self.even_share(0) as f32 + rng.random_range(-JITTER..JITTER);
        let distance = params.distance(depth);
        let across = params.frustum.across(distance);
        let x = across.start.lerp(across.end, column.rem_euclid(1.0));

        let seen = params.frustum.along(x, distance, 0.0).unwrap_or(0.0..0.0);
        let is_born_in_view = rng.random::<f32>() > TOP_SHARE && distance > NEAREST_IN_VIEW;
        let y = match is_born_in_view {
            false => seen.start - params.cell * rng.random_range(0.5..1.0),
            true => seen.start.lerp(seen.end, LOWEST_START * rng.random::<f32>()),
        };
        let streak = Streak {
            birth_depth: depth,
            is_born_in_view,
            origin: Vec2::new(x, y),
            // Large glyphs would flash by, so a camera inside the rain sees near streaks fall no faster.
            step: FAR_STEP_SECONDS / (3.0 - 2.0 * depth / FAR).lerp(1.0, params.nearness)
                * rng.random_range(0.75..SLOWEST_STEP),
            length: rng.random_range(0.5..1.5),
            ..blank
        };
        with_head_start(streak, (seen.end - y) / params.cell, params, rates, rng.random())
    }
}

/// A fast zoom would carry slow streaks past as stubs, or lift them out of view. So they arrive
/// with some `share` of the fall that they will have no time for.
fn with_head_start(
    mut streak: Streak,
    rows_below: f32,
    params: &Params,
    rates: Totals,
    share: f64,
) -> Streak {
    let to_the_side = params.distance(streak.birth_depth) - params.frustum.exit_distance(streak.origin.x);
    let travel = f64::from(streak.birth_depth.min(to_the_side));
    let whole_fall = f64::from((rows_below + streak.hold(params) as f32) * streak.step);
    let seconds_in_view = travel / rates.travel;
    let missed = whole_fall.min(travel / UNHURRIED_ZOOM) - seconds_in_view * rates.fall;
    if missed > 0.0 {
        streak.born.fall -= missed * share;
        let gentle = (seconds_in_view / 4.0).min(missed * share);
        streak.fade_in.seconds = gentle.clamp(FADE_IN_SECONDS, LONGEST_FADE_IN_SECONDS);
    }
    streak
}

fn on_grid(blank: Streak, params: &Params, rng: &mut impl Rng) -> Streak {
    let across = params.frustum.across(params.eye_distance);
    let column = across.start.lerp(across.end, rng.random()).floor();
    let seen = params.frustum.along(column + 0.5, params.eye_distance, CELL_REACH).unwrap_or(0.0..0.0);
    Streak {
        // Depth only colors a drop here.
        birth_depth: rng.random_range(10.0..FAR),
        origin: Vec2::new(column + 0.5, seen.start.ceil()),
        // One speed for each column, so that no drop catches another.
        step: 1.0 / seeded_rng(0, column as i64).random_range(FLAT_SPEEDS),
        fade_in: Ramp { seconds: 1e-3, ..blank.fade_in },
        ..blank
    }
}

/// The most fall that lies between a streak's head and the end of its tail.
pub fn longest_lit(params: &Params, rates: Totals) -> f64 {
    let (length, step) = match params.layout {
        Layout::Depth => (1.5, FAR_STEP_SECONDS * SLOWEST_STEP),
        Layout::Flat => (1.0, 1.0 / FLAT_SPEEDS.start),
    };
    f64::from((params.hold(length) + 2) as f32 * step) + rates.fall / rates.fades
}

/// Whether two drops of the flat grid would light the same cell at once, other than in a cross-fade.
pub fn collide(one: &Streak, other: &Streak, params: &Params, rates: Totals) -> bool {
    let outlasts = |a: &Streak, b: &Streak| a.fade_out.is_none_or(|ramp| ramp.middle() > b.fade_in.middle());
    let lit = || f64::from((one.hold(params) + 2) as f32 * one.step) + rates.fall / rates.fades;
    one.origin.x == other.origin.x
        && (one.born.fall - other.born.fall).abs() < lit()
        && outlasts(one, other)
        && outlasts(other, one)
}
