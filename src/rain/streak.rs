//! A streak: the facts of its birth, and what follows from them at any moment.

use std::ops::Range;

use bevy::prelude::*;

use super::{clock::Moment, stage::Stage};
use crate::settings::choices::Layout;

pub const FAR: f32 = 100.0;
/// How far the eye is behind depth 0.
pub const EYE_DISTANCE: f32 = 24.0;
/// A cell's height at one unit from the eye.
const FOCAL_LENGTH: f32 = 1302.0;
/// How far a glyph's quad reaches from its centre, in cells.
const CELL_REACH: f32 = 0.75;
const FADE_IN_SECONDS: f64 = 0.4;
/// Streaks fade out over this much depth before they reach the camera.
const NEAR_FADE_DEPTH: f32 = 8.0;

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Streak {
    pub seed: u64,
    pub born: Moment,
    pub birth_depth: f32,
    /// Where row 0 stands in the world. In the flat layout, x is the column.
    pub origin: Vec2,
    /// Fall total per cell.
    pub step: f32,
    /// Multiplies the `trail` setting.
    pub length: f32,
}

/// Where perspective puts a streak in its field.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// The centre of row 0.
    pub top: Vec2,
    /// A cell's height.
    pub cell: f32,
}

impl Pose {
    pub fn centre_of(&self, row: i32) -> Vec2 {
        self.top + Vec2::Y * (row as f32 * self.cell)
    }
}

pub fn magnification(depth: f32) -> f32 {
    FOCAL_LENGTH / (depth.max(0.0) + EYE_DISTANCE)
}

impl Streak {
    pub fn depth(&self, now: &Moment, stage: &Stage) -> f32 {
        match stage.layout {
            Layout::Depth => self.birth_depth - (now.travel - self.born.travel) as f32,
            Layout::Flat => self.birth_depth,
        }
    }

    /// Orders streaks by depth. Unlike the depth itself, it never changes.
    pub fn farness(&self) -> f64 {
        f64::from(self.birth_depth) + self.born.travel
    }

    pub fn pose(&self, now: &Moment, stage: &Stage) -> Pose {
        match stage.layout {
            Layout::Depth => {
                let scale = magnification(self.depth(now, stage));
                Pose { top: self.origin * scale, cell: scale * stage.glyph_size }
            }
            Layout::Flat => {
                let (_, cell) = stage.grid();
                Pose { top: (self.origin + 0.5) * cell - stage.half_extent, cell }
            }
        }
    }

    /// Eases the streak in at birth and out before the camera, so that nothing pops.
    pub fn presence(&self, now: &Moment, stage: &Stage) -> f32 {
        let arriving = match stage.layout {
            Layout::Depth => ((now.seconds - self.born.seconds) / FADE_IN_SECONDS) as f32,
            Layout::Flat => 1.0,
        };
        arriving.min(self.depth(now, stage) / NEAR_FADE_DEPTH).clamp(0.0, 1.0)
    }

    pub fn head_row(&self, now: &Moment) -> i32 {
        self.rows_fallen(now).floor() as i32
    }

    /// The fall total when the head reaches `row`.
    pub fn reaches(&self, row: i32) -> f64 {
        self.born.fall + f64::from(row) * f64::from(self.step)
    }

    /// How many rows the head moves on before a glyph starts to fade.
    pub fn hold(&self, stage: &Stage) -> i32 {
        if stage.trail == 0.0 { 0 } else { (stage.trail * self.length + 1.5) as i32 }
    }

    /// The rows that are lit and in view.
    pub fn shown_rows(&self, now: &Moment, stage: &Stage) -> Range<i32> {
        let Pose { top, cell } = self.pose(now, stage);
        let first_in_view = ((-stage.half_extent.y - top.y) / cell - CELL_REACH).ceil() as i32;
        let last_in_view = ((stage.half_extent.y - top.y) / cell + CELL_REACH).floor() as i32;
        self.first_lit_row(now, stage).max(first_in_view)..self.head_row(now).min(last_in_view) + 1
    }

    /// Whether nothing of it will be seen again.
    pub fn is_over(&self, now: &Moment, stage: &Stage) -> bool {
        let pose = self.pose(now, stage);
        let tail = pose.centre_of(self.first_lit_row(now, stage));
        let edge = stage.half_extent + pose.cell * CELL_REACH;
        self.depth(now, stage) <= 0.0 || tail.x.abs() > edge.x || tail.y > edge.y
    }

    fn rows_fallen(&self, now: &Moment) -> f32 {
        (now.fall - self.born.fall) as f32 / self.step
    }

    fn first_lit_row(&self, now: &Moment, stage: &Stage) -> i32 {
        // Truncating is flooring here: anything negative ends as row 0.
        let faded = self.rows_fallen(now) - stage.fade_span / self.step - self.hold(stage) as f32;
        ((faded + 1.0) as i32).max(0)
    }
}
