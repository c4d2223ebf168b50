//! A streak: the facts of its birth, and what follows from them at any moment.

use std::ops::Range;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    clock::{Moment, RainClock, Totals},
    params::Params,
};
use crate::settings::choices::Layout;

pub const FAR: f32 = 100.0;
/// How far a glyph's quad reaches from its centre, in cells.
pub(super) const CELL_REACH: f32 = 0.75;
/// Streaks fade out over this much depth before they reach the camera, at the least and the most `nearness`.
const NEAR_FADE_DEPTHS: (f32, f32) = (8.0, 5.0);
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
    /// Fall total per cell.
    pub step: f32,
    /// Multiplies the `trail` setting.
    pub length: f32,
    /// Its top can be seen, so it must come in gently.
    pub is_born_in_view: bool,
    pub fade_in: Ramp,
    /// Only a loop cuts a streak short.
    pub fade_out: Option<Ramp>,
}

/// A stretch of the clock's seconds.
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

    /// Where the centre of a row's cell stands, across and down.
    pub fn position_of(&self, row: i32, params: &Params) -> Vec2 {
        self.origin + Vec2::Y * (row as f32 * params.cell)
    }

    /// Eases the streak in at birth and out before the camera, so that nothing pops.
    pub fn opacity(&self, now: &Moment, params: &Params) -> f32 {
        let near_fade = NEAR_FADE_DEPTHS.0.lerp(NEAR_FADE_DEPTHS.1, params.nearness);
        let left = self.fade_out.map_or(1.0, |ramp| 1.0 - ramp.progress(now));
        self.fade_in.progress(now).min(left).min(self.depth(now, params) / near_fade).clamp(0.0, 1.0)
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
        let Some(in_view) = self.rows_in_view(now, params).filter(|_| now.seconds >= self.fade_in.start)
        else {
            return 0..0;
        };
        let first = self.first_lit_row(now, params).max(in_view.start.ceil() as i32);
        first..self.head_row(now).min(in_view.end.floor() as i32) + 1
    }

    /// Whether nothing of it will be seen again.
    pub fn is_over(&self, now: &Moment, params: &Params) -> bool {
        self.rows_in_view(now, params).is_none_or(|in_view| {
            self.first_lit_row(now, params) as f32 > in_view.end
                || self.rows_fallen_by(now.fall).max(0.0) < in_view.start - LOST_ABOVE
        })
    }

    /// Seconds from its first showing until it is over, if the settings hold.
    pub(super) fn lifetime(&self, params: &Params, clock: &RainClock) -> f64 {
        let is_over_at = |age: f64| self.is_over(&clock.at(self.fade_in.start + age), params);
        let (mut alive, mut over) = (0.0, 1.0);
        while !is_over_at(over) {
            (alive, over) = (over, over * 2.0);
        }
        while over - alive > LIFE_PRECISION_SECONDS {
            let middle = f64::midpoint(alive, over);
            *(if is_over_at(middle) { &mut over } else { &mut alive }) = middle;
        }
        over
    }

    /// The same streak, born this much later if `rates` held.
    pub(super) fn delayed(self, seconds: f64, rates: Totals) -> Self {
        let later = |ramp: Ramp| Ramp { start: ramp.start + seconds, ..ramp };
        Self {
            born: self.born.after(seconds, rates),
            fade_in: later(self.fade_in),
            fade_out: self.fade_out.map(later),
            ..self
        }
    }

    fn rows_in_view(&self, now: &Moment, params: &Params) -> Option<Range<f32>> {
        let depth = self.depth(now, params);
        if depth <= 0.0 || self.fade_out.is_some_and(|ramp| now.seconds >= ramp.end()) {
            return None;
        }
        let seen = params.frustum.along(self.origin.x, params.distance(depth), params.cell * CELL_REACH)?;
        Some((seen.start - self.origin.y) / params.cell..(seen.end - self.origin.y) / params.cell)
    }

    pub fn rows_fallen_by(&self, fall: f64) -> f32 {
        (fall - self.born.fall) as f32 / self.step
    }

    fn first_lit_row(&self, now: &Moment, params: &Params) -> i32 {
        let first = self.rows_fallen_by(now.faded_fall).floor() as i32 - self.hold(params) + 1;
        // Others came from above, where a camera that turns may yet look.
        if self.is_born_in_view { first.max(0) } else { first }
    }
}
