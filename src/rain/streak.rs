//! A streak: the facts of its birth, and what follows from them at any moment.

use std::ops::Range;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    clock::{Moment, RainClock, Totals},
    params::Params,
};
use crate::settings::choices::Layout;

/// The greatest depth at which a streak is born.
pub const FAR: f32 = 100.0;
/// How far a glyph's quad reaches from its centre, in cells.
pub(super) const CELL_REACH: f32 = 0.75;
/// Streaks fade out over this much depth before they reach the camera: at the least `nearness`, when the
/// camera is outside the rain, and at the most, when it is inside.
const NEAR_FADE_DEPTH_OUTSIDE: f32 = 8.0;
const NEAR_FADE_DEPTH_INSIDE: f32 = 5.0;
/// A head that the zoom has pushed this many cells above the view is not coming back.
const LOST_ABOVE: f32 = 1.5;
const LIFE_PRECISION_SECONDS: f64 = 1e-2;

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Streak {
    pub seed: u64,
    /// The totals when the head was at row 0 and the streak at `birth_depth`.
    pub born: Totals,
    pub birth_depth: f32,
    /// Where row 0 stands in the world.
    pub origin: Vec2,
    /// How much the fall total grows while the head moves down one row.
    pub step: f32,
    /// Multiplies the `trail` setting.
    pub length: f32,
    /// The streak's top is inside the view, so its first rows must brighten gradually.
    pub is_born_in_view: bool,
    pub fade_in: Ramp,
    /// Set only in a loop, which may cut a streak short.
    pub fade_out: Option<Ramp>,
}

/// A span of the clock's seconds, over which something fades in or out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ramp {
    pub start: f64,
    pub seconds: f64,
}

impl Ramp {
    pub(super) fn middle(self) -> f64 {
        self.start + self.seconds / 2.0
    }

    pub fn end(self) -> f64 {
        self.start + self.seconds
    }

    /// 0 at the start and 1 at the end. It is not clamped.
    pub(super) fn progress(self, now: &Moment) -> f32 {
        ((now.seconds - self.start) / self.seconds) as f32
    }
}

impl Streak {
    pub fn depth(&self, now: &Moment, params: &Params) -> f32 {
        match params.layout {
            Layout::Depth => self.birth_depth - (now.travel - self.born.travel) as f32,
            Layout::Flat => self.birth_depth,
        }
    }

    /// The x and y of the centre of a row's cell, in the world.
    pub fn position_of(&self, row: i32, params: &Params) -> Vec2 {
        self.origin + Vec2::Y * (row as f32 * params.cell)
    }

    /// Eases the streak in at birth and out before the camera, so that nothing pops.
    pub fn opacity(&self, now: &Moment, params: &Params) -> f32 {
        let near_fade_depth = NEAR_FADE_DEPTH_OUTSIDE.lerp(NEAR_FADE_DEPTH_INSIDE, params.nearness);
        let fade_in = self.fade_in.progress(now);
        let fade_out = self.fade_out.map_or(1.0, |ramp| 1.0 - ramp.progress(now));
        let near_fade = self.depth(now, params) / near_fade_depth;
        fade_in.min(fade_out).min(near_fade).clamp(0.0, 1.0)
    }

    pub fn head_row(&self, now: &Moment) -> i32 {
        self.rows_fallen_by(now.fall).floor() as i32
    }

    /// The fall total at which a row starts to fade.
    pub fn fade_start(&self, row: i32, params: &Params) -> f64 {
        self.born.fall + f64::from(row + self.hold(params)) * f64::from(self.step)
    }

    /// How many rows the head moves on before a glyph starts to fade.
    pub fn hold(&self, params: &Params) -> i32 {
        params.hold(self.length)
    }

    /// The rows that are lit and in view.
    pub fn shown_rows(&self, now: &Moment, params: &Params) -> Range<i32> {
        if now.seconds < self.fade_in.start {
            return 0..0;
        }
        let Some(in_view) = self.rows_in_view(now, params) else { return 0..0 };
        let first = self.first_lit_row(now, params).max(in_view.start.ceil() as i32);
        let last = self.head_row(now).min(in_view.end.floor() as i32);
        first..last + 1
    }

    /// Whether no part of the streak will be seen again.
    pub fn is_over(&self, now: &Moment, params: &Params) -> bool {
        let Some(in_view) = self.rows_in_view(now, params) else { return true };
        let is_tail_below_view = self.first_lit_row(now, params) as f32 > in_view.end;
        is_tail_below_view || self.rows_fallen_by(now.fall).max(0.0) < in_view.start - LOST_ABOVE
    }

    /// Seconds from when the streak first shows until it is over, if the settings do not change.
    pub(super) fn lifetime(&self, params: &Params, clock: &RainClock) -> f64 {
        let is_over_at = |age: f64| self.is_over(&clock.at(self.fade_in.start + age), params);
        // Double the age until the streak is over, and then bisect.
        let mut alive_age = 0.0;
        let mut over_age = 1.0;
        while !is_over_at(over_age) {
            alive_age = over_age;
            over_age *= 2.0;
        }
        while over_age - alive_age > LIFE_PRECISION_SECONDS {
            let middle = f64::midpoint(alive_age, over_age);
            if is_over_at(middle) {
                over_age = middle;
            } else {
                alive_age = middle;
            }
        }
        over_age
    }

    /// The same streak, born `seconds` later while the totals grow at `rates`.
    pub(super) fn delayed(self, seconds: f64, rates: Totals) -> Self {
        let later = |ramp: Ramp| Ramp { start: ramp.start + seconds, ..ramp };
        Self {
            born: self.born.after(seconds, rates),
            fade_in: later(self.fade_in),
            fade_out: self.fade_out.map(later),
            ..self
        }
    }

    /// The rows of the streak's column that are in view, lit or not. `None` if the column is out of view,
    /// has passed the camera, or has faded out.
    fn rows_in_view(&self, now: &Moment, params: &Params) -> Option<Range<f32>> {
        let depth = self.depth(now, params);
        if depth <= 0.0 || self.fade_out.is_some_and(|ramp| now.seconds >= ramp.end()) {
            return None;
        }
        let seen = params.frustum.along(self.origin.x, params.distance(depth), params.cell * CELL_REACH)?;
        Some((seen.start - self.origin.y) / params.cell..(seen.end - self.origin.y) / params.cell)
    }

    /// How many rows the head has fallen when the fall total is `fall`.
    pub fn rows_fallen_by(&self, fall: f64) -> f32 {
        (fall - self.born.fall) as f32 / self.step
    }

    fn first_lit_row(&self, now: &Moment, params: &Params) -> i32 {
        let first = self.rows_fallen_by(now.faded_fall).floor() as i32 - self.hold(params) + 1;
        // A streak that was born above the view has rows above row 0, since a turning camera may look there.
        if self.is_born_in_view { first.max(0) } else { first }
    }
}
