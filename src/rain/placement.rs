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

/// The steps of two even sequences: one for a birth's column, and one for its time. The golden ratio puts
/// each column in the widest gap between the last few. Multiples of the square root of 2 never line up
/// with those of the golden ratio, so the two sequences together cover a square evenly.
const EVEN_STEPS: [f64; 2] = [GOLDEN_RATIO, SQRT_2];
/// Indices into `EVEN_STEPS`.
const COLUMN_AXIS: usize = 0;
const TIME_AXIS: usize = 1;
/// The share of streaks that are born near the camera.
const NEAR_SHARE: f64 = 0.27;
/// A streak that is born nearer the eye than this distance is too large to appear inside the view.
const NEAREST_IN_VIEW: f32 = 26.0;
/// The share of the farther streaks that start above the top of the view.
const TOP_SHARE: f32 = 0.62;
/// The rest start inside the view, down to this share of its height, or the bottom would be darker.
const LOWEST_START: f32 = 0.65;
/// How far a column strays from its even place, as a share of the width.
const JITTER: f32 = 0.012;
/// The seconds that the farthest heads take for each row, at `speed` 1.
const FAR_STEP_SECONDS: f32 = 0.3;
/// The limits of the random factor on each streak's `step`.
const FASTEST_STEP: f32 = 0.75;
const SLOWEST_STEP: f32 = 1.1;
/// The limits of each streak's random `length`.
const SHORTEST_LENGTH: f32 = 0.5;
const LONGEST_LENGTH: f32 = 1.5;
/// How fast the drops (the streaks of the flat grid) fall, in rows a second.
const FLAT_SPEEDS: std::ops::Range<f32> = 15.0..30.0;
const FADE_IN_SECONDS: f64 = 0.4;
const LONGEST_FADE_IN_SECONDS: f64 = 2.0;
/// Up to this much zoom for each unit of `speed`, a streak has time to grow before it has passed.
const UNHURRIED_ZOOM: f64 = 2.0;
/// How many births are sampled to estimate the longest lifetime.
const LIFETIME_SAMPLES: usize = 100;
/// Allows for streaks that live longer than any in the sample.
const LIFETIME_MARGIN: f64 = 1.1;

/// The endless series of births under one seed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Placer {
    seed: u64,
    /// How many births there have been.
    count: u64,
}

/// A birth's place among the near births or among the far ones. Near streaks show most, so they form
/// a series of their own, which keeps them apart from each other.
struct PlaceInSeries {
    is_near: bool,
    number: u64,
}

impl Placer {
    pub fn new(seed: u64) -> Self {
        Self { seed, count: 0 }
    }

    /// The next streak of the series, born at `now`.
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

    /// Where in a span of time the latest birth belongs, from 0 to 1. Births that are timed by this
    /// share are spread evenly both over time and across the view.
    pub fn time_share(&self) -> f64 {
        self.even_share(TIME_AXIS)
    }

    fn latest_birth(&self) -> PlaceInSeries {
        let near_births_among = |count: u64| (count as f64 * NEAR_SHARE) as u64;
        let near_births = near_births_among(self.count);
        let is_near = near_births > near_births_among(self.count - 1);
        let number = if is_near { near_births } else { self.count - near_births };
        PlaceInSeries { is_near, number }
    }

    /// The latest birth's value in one of the two even sequences, from 0 to 1.
    fn even_share(&self, axis: usize) -> f64 {
        let PlaceInSeries { is_near, number } = self.latest_birth();
        // Negative, because the births themselves use the positive purposes.
        let purpose = -1 - 2 * axis as i64 - i64::from(is_near);
        let first: f64 = seeded_rng(self.seed, purpose).random();
        (first + number as f64 * EVEN_STEPS[axis]).fract()
    }

    /// A lifetime, in seconds, that hardly any streak exceeds.
    pub fn longest_life(mut self, params: &Params, clock: &RainClock) -> f64 {
        let mut longest: f64 = 0.0;
        for _ in 0..LIFETIME_SAMPLES {
            let streak = self.next(&clock.now(), params, clock.rates());
            longest = longest.max(streak.lifetime(params, clock));
        }
        longest * LIFETIME_MARGIN
    }

    /// Places a streak in the depth layout.
    fn in_depth(&self, blank: Streak, params: &Params, rates: Totals, rng: &mut impl Rng) -> Streak {
        let depth = birth_depth(self.latest_birth().is_near, params.nearness, rng.random());
        let column = self.even_share(COLUMN_AXIS) as f32 + rng.random_range(-JITTER..JITTER);
        let distance = params.distance(depth);
        let across = params.frustum.across(distance);
        let x = across.start.lerp(across.end, column.rem_euclid(1.0));

        let seen = params.frustum.along(x, distance, 0.0).unwrap_or(0.0..0.0);
        let is_born_in_view = rng.random::<f32>() > TOP_SHARE && distance > NEAREST_IN_VIEW;
        let y = if is_born_in_view {
            seen.start.lerp(seen.end, LOWEST_START * rng.random::<f32>())
        } else {
            seen.start - params.cell * rng.random_range(0.5..1.0)
        };
        // Near streaks fall faster. With the camera inside the rain they do not, or their large glyphs
        // would flash by.
        let speed_up = (3.0 - 2.0 * depth / FAR).lerp(1.0, params.nearness);
        let streak = Streak {
            birth_depth: depth,
            is_born_in_view,
            origin: Vec2::new(x, y),
            step: FAR_STEP_SECONDS / speed_up * rng.random_range(FASTEST_STEP..SLOWEST_STEP),
            length: rng.random_range(SHORTEST_LENGTH..LONGEST_LENGTH),
            ..blank
        };
        let rows_below = (seen.end - y) / params.cell;
        with_head_start(streak, rows_below, params, rates, rng.random())
    }
}

/// Maps a random `share`, from 0 to 1, onto the depths at which near or far streaks are born.
fn birth_depth(is_near: bool, nearness: f32, share: f32) -> f32 {
    if is_near {
        let nearest = 10f32.lerp(4.0, nearness);
        // With more nearness each streak at the front covers more of the view, so fewer start there.
        nearest.lerp(38.0, share.lerp(share.sqrt(), nearness))
    } else {
        let nearest = 42f32.lerp(30.0, nearness);
        nearest.lerp(FAR, share.sqrt())
    }
}

/// A fast zoom would carry slow streaks past while they are still short, or lift them out of view. So
/// a streak is born having already made a `share` of the fall that it will have no time for.
fn with_head_start(
    mut streak: Streak,
    rows_below: f32,
    params: &Params,
    rates: Totals,
    share: f64,
) -> Streak {
    let travel_to_side = params.distance(streak.birth_depth) - params.frustum.exit_distance(streak.origin.x);
    let travel_in_view = f64::from(streak.birth_depth.min(travel_to_side));
    let whole_fall = f64::from((rows_below + streak.hold(params) as f32) * streak.step);
    let seconds_in_view = travel_in_view / rates.travel;
    let missed_fall = whole_fall.min(travel_in_view / UNHURRIED_ZOOM) - seconds_in_view * rates.fall;
    if missed_fall > 0.0 {
        streak.born.fall -= missed_fall * share;
        let fade_in_seconds = (seconds_in_view / 4.0).min(missed_fall * share);
        streak.fade_in.seconds = fade_in_seconds.clamp(FADE_IN_SECONDS, LONGEST_FADE_IN_SECONDS);
    }
    streak
}

/// Places a drop: a streak of the flat grid.
fn on_grid(blank: Streak, params: &Params, rng: &mut impl Rng) -> Streak {
    let across = params.frustum.across(params.eye_distance);
    let column = across.start.lerp(across.end, rng.random()).floor();
    let seen = params.frustum.along(column + 0.5, params.eye_distance, CELL_REACH).unwrap_or(0.0..0.0);
    Streak {
        // On the flat grid, depth only chooses a drop's color.
        birth_depth: rng.random_range(10.0..FAR),
        origin: Vec2::new(column + 0.5, seen.start.ceil()),
        // One speed for each column, so that no drop catches another.
        step: 1.0 / seeded_rng(0, column as i64).random_range(FLAT_SPEEDS),
        fade_in: Ramp { seconds: 1e-3, ..blank.fade_in },
        ..blank
    }
}

/// The greatest fall total that can lie between a streak's head and the end of its tail.
pub fn longest_lit(params: &Params, rates: Totals) -> f64 {
    let (length, step) = match params.layout {
        Layout::Depth => (LONGEST_LENGTH, FAR_STEP_SECONDS * SLOWEST_STEP),
        Layout::Flat => (1.0, 1.0 / FLAT_SPEEDS.start),
    };
    lit_fall(params.hold(length), step, rates)
}

/// How much the fall total grows while one glyph is lit: while it holds, and then while it fades.
fn lit_fall(hold_rows: i32, step: f32, rates: Totals) -> f64 {
    f64::from((hold_rows + 2) as f32 * step) + rates.fall / rates.fades
}

/// Whether two drops of the flat grid would light the same cell at once, other than in a cross-fade.
pub fn collide(one: &Streak, other: &Streak, params: &Params, rates: Totals) -> bool {
    let leaves_after_arrival =
        |a: &Streak, b: &Streak| a.fade_out.is_none_or(|ramp| ramp.middle() > b.fade_in.middle());
    one.origin.x == other.origin.x
        && (one.born.fall - other.born.fall).abs() < lit_fall(one.hold(params), one.step, rates)
        && leaves_after_arrival(one, other)
        && leaves_after_arrival(other, one)
}
