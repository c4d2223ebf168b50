//! What a field's size and the settings make of its streaks.

use bevy::prelude::*;

use super::field::{Field, REFERENCE_AREA};
use crate::settings::{MAX_DENSITY, Settings, choices::Layout};

const FLAT_CELLS_ACROSS: f32 = 80.0;
const SMALLEST_FLAT_CELL: f32 = 16.0;
const MOST_DROPS_PER_COLUMN: usize = 4;
pub const MIN_STREAKS: usize = 10;

/// All that shapes a streak besides its birth and the clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub half_extent: Vec2,
    pub layout: Layout,
    pub glyph_size: f32,
    pub glyph_count: usize,
    pub trail: f32,
    /// How much the fall total gains while a glyph fades.
    pub fade_span: f32,
    pub speed: f32,
    pub streak_scale: f32,
    pub density: u32,
}

impl Stage {
    pub fn new(field: &Field, settings: &Settings) -> Self {
        Self {
            half_extent: field.half_extent(),
            layout: settings.layout,
            glyph_size: settings.glyph_size,
            glyph_count: settings.glyphs.characters().len(),
            trail: settings.trail as f32,
            fade_span: settings.fade * settings.speed,
            speed: settings.speed,
            streak_scale: settings.streak_scale,
            density: settings.density,
        }
    }

    /// How many streaks should be in view.
    pub fn target(&self) -> usize {
        let per_screen = if self.density == MAX_DENSITY { 500 } else { 10 + (self.density - 1) * 54 };
        let screens = (self.half_extent * 2.0).element_product() / REFERENCE_AREA;
        let room = match self.layout {
            Layout::Depth => usize::MAX,
            Layout::Flat => self.grid().0 as usize * MOST_DROPS_PER_COLUMN,
        };
        ((per_screen as f32 * self.streak_scale * screens).round() as usize).min(room).max(MIN_STREAKS)
    }

    /// The number of columns in the flat grid, and the side of its square cells.
    pub fn grid(&self) -> (u32, f32) {
        let extent = self.half_extent * 2.0;
        let wanted = (extent.max_element() / FLAT_CELLS_ACROSS).max(SMALLEST_FLAT_CELL) * self.glyph_size;
        let columns = (extent.x / wanted).round().max(1.0);
        (columns as u32, (extent.x / columns).max(wanted / 2.0))
    }
}
