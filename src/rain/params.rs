//! The parameters of a field's rain, which are derived from the field's size and the settings.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    aim::{Aim, Coverage},
    field::{Field, REFERENCE_AREA},
    frustum::Frustum,
};
use crate::settings::{MAX_DENSITY, Settings, choices::Layout};

/// How many of the field's units one unit of the world covers, at one unit from the eye.
pub const FOCAL_LENGTH: f32 = 1302.0;
/// How far the eye is behind depth 0: at the least `nearness`, when the camera is outside the rain, and at
/// the most, when it is inside.
const EYE_DISTANCE_OUTSIDE: f32 = 24.0;
const EYE_DISTANCE_INSIDE: f32 = 2.0;
/// How many cells of the flat grid fit along the field's longer side, at a `glyph_size` of 1.
const FLAT_CELLS_ACROSS: f32 = 80.0;
/// In the field's units, at a `glyph_size` of 1.
const SMALLEST_FLAT_CELL: f32 = 16.0;
const MOST_DROPS_PER_COLUMN: f32 = 4.0;
pub const MIN_STREAKS: usize = 10;
/// The heights of ordinary landscape monitors, 2:1 to 16:10, in the field's units.
const LEAST_LANDSCAPE_HEIGHT: f32 = 1018.0;
const GREATEST_LANDSCAPE_HEIGHT: f32 = 1140.0;

/// All that shapes a field's streaks besides their births and the clock.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Params {
    pub layout: Layout,
    pub aim: Aim,
    pub frustum: Frustum,
    /// The `nearness` setting, from 0 to 1.
    pub nearness: f32,
    /// A cell's height in the world.
    pub cell: f32,
    /// The distance from the eye to depth 0, or to the plane of the flat grid.
    pub eye_distance: f32,
    pub trail: f32,
    pub glyph_count: u16,
    pub density: u32,
    pub streak_scale: f32,
    /// How many streaks this field needs for each one on a landscape monitor, to look as dense.
    screens: f32,
}

impl Params {
    pub fn new(field: &Field, settings: &Settings) -> Self {
        let extent = field.half_extent() * 2.0;
        let aim = Aim::new(settings, field.half_extent() / FOCAL_LENGTH);
        let nearness = settings.nearness / 100.0;
        let Coverage { frustum, area, height } = aim.coverage();
        let (cell, eye_distance) = match settings.layout {
            Layout::Depth => {
                let eased_nearness = nearness * (2.0 - nearness);
                (settings.glyph_size, EYE_DISTANCE_OUTSIDE.lerp(EYE_DISTANCE_INSIDE, eased_nearness))
            }
            Layout::Flat => (1.0, FOCAL_LENGTH / flat_cell(extent, settings.glyph_size)),
        };
        Self {
            layout: settings.layout,
            aim,
            frustum,
            nearness,
            cell,
            eye_distance,
            trail: settings.trail as f32,
            glyph_count: settings.glyphs.choices() as u16,
            density: settings.density,
            streak_scale: settings.streak_scale,
            screens: screens(area * FOCAL_LENGTH.powi(2), height * FOCAL_LENGTH),
        }
    }

    /// The distance from the eye to a streak at `depth`.
    pub fn distance(&self, depth: f32) -> f32 {
        match self.layout {
            Layout::Depth => self.eye_distance + depth.max(0.0),
            Layout::Flat => self.eye_distance,
        }
    }

    /// How many rows a head moves on before a glyph starts to fade, in a streak of this `length`.
    pub(super) fn hold(&self, length: f32) -> i32 {
        if self.trail == 0.0 { 0 } else { (self.trail * length + 1.5) as i32 }
    }

    /// How many streaks should be in view.
    pub fn target(&self) -> usize {
        self.target_at(self.density)
    }

    /// How many streaks would be in view at this value of the `density` setting.
    pub(super) fn target_at(&self, density: u32) -> usize {
        let per_screen = if density == MAX_DENSITY { 500 } else { 10 + (density - 1) * 54 };
        let columns = self.frustum.across(self.eye_distance);
        let capacity = match self.layout {
            Layout::Depth => f32::MAX,
            Layout::Flat => (columns.end - columns.start) * MOST_DROPS_PER_COLUMN,
        };
        let wanted = per_screen as f32 * self.streak_scale * self.screens;
        (wanted.min(capacity).round() as usize).max(MIN_STREAKS)
    }
}

/// How many landscape monitors' worth of streaks a view needs, from its area and height in the field's
/// units. A taller view shows more of each streak, so it needs fewer streaks to look as dense.
fn screens(area: f32, height: f32) -> f32 {
    const MEASURED_EXPONENT: f32 = 0.65;
    let screens = area / REFERENCE_AREA;
    // A small window is judged by its shape alone.
    let height = height / screens.sqrt().min(1.0);
    let landscape_height = height.clamp(LEAST_LANDSCAPE_HEIGHT, GREATEST_LANDSCAPE_HEIGHT);
    let height_factor = (landscape_height / height).powf(MEASURED_EXPONENT).min(2.0);
    screens * height_factor
}

/// The side of the flat grid's cells in the field's units. An even number of them fits across.
fn flat_cell(extent: Vec2, glyph_size: f32) -> f32 {
    let wanted = (extent.max_element() / FLAT_CELLS_ACROSS).max(SMALLEST_FLAT_CELL) * glyph_size;
    let columns = 2.0 * (extent.x / wanted / 2.0).round().max(1.0);
    (extent.x / columns).max(wanted / 2.0)
}
