//! One texture's worth of tiles: a blank, then the rain's glyphs, then the letters that text has needed.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use bevy::math::Vec2;
use kurbo::{Affine, BezPath, Shape};
use parley::{FontData, Run};
use skrifa::FontRef;

pub use super::distance_field::{TILE_SIDE, Tile};
use super::{distance_field, outline};

pub const BLANK_TILE: u16 = 0;
/// Past this many tiles, the letters are dropped. The texture is then 5376 pixels a side.
pub(super) const MAX_TILES: usize = 3000;

/// The most that a falling glyph's ink may cover, in cells.
const INK_WIDTH: f64 = 0.68;
const INK_HEIGHT: f64 = 0.98;
/// The height above the baseline, in ems, that goes in the middle of a cell or a line.
pub(super) const MIDLINE: f64 = 0.36;
/// An em's height in cells, which leaves a small gap between glyphs.
const CELLS_PER_EM: f64 = 0.92;
/// The most that a full-width falling glyph is enlarged to fill its cell.
const MAX_ENLARGEMENT: f64 = 1.1;
/// The smallest cell for a letter, in ems. A small glyph is not enlarged much, so that all halos look alike.
const MIN_LETTER_SIZE: f64 = 0.8;

#[derive(Clone)]
pub struct Atlas {
    pub tiles: Vec<Tile>,
    /// The rain's glyphs are tiles `1..=rain_tiles`.
    pub rain_tiles: u16,
    /// Changes when text typeset earlier may point at the wrong tiles. No two atlases share an edition.
    pub edition: u64,
    letters: HashMap<GlyphKey, Option<Letter>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct GlyphKey {
    font_data_id: u64,
    /// Which font, in a file that holds several.
    font_index: u32,
    glyph: u32,
    /// A variable font's coordinates, which choose its weight.
    coords: Vec<i16>,
}

/// A tile, placed in ems.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Letter {
    pub tile: u16,
    pub centre: Vec2,
    /// The height of the tile's cell.
    pub size: f32,
    pub ink_width: f32,
}

impl Atlas {
    pub(super) fn new() -> Self {
        let mut atlas = Self { tiles: Vec::new(), rain_tiles: 0, edition: 0, letters: HashMap::new() };
        atlas.start_edition();
        atlas.add(&BezPath::new());
        atlas
    }

    /// Adds a falling glyph, fitted to its cell, and returns its tile. Call this before any letter is added.
    pub(super) fn add_rain(&mut self, run: &Run<()>, glyph: u32, widening: f64) -> Option<u16> {
        let path = Affine::translate((0.0, CELLS_PER_EM * MIDLINE))
            * Affine::scale(CELLS_PER_EM)
            * outline_of(run, glyph)?;
        let ink = path.bounding_box();
        let scale_to_fit_width = INK_WIDTH / ink.width();
        let scale_to_fit_height = INK_HEIGHT / ink.height();
        // Only a half-width glyph may change its proportions.
        let (scale_x, scale_y) = if widening > 1.0 {
            (scale_to_fit_width.min(widening), scale_to_fit_height.min(1.0))
        } else {
            let scale = scale_to_fit_width.min(scale_to_fit_height).min(MAX_ENLARGEMENT);
            (scale, scale)
        };
        // A glyph that would stick out above or below is moved back into its cell.
        let overhang_above = (ink.y0 * scale_y + INK_HEIGHT / 2.0).min(0.0);
        let overhang_below = (ink.y1 * scale_y - INK_HEIGHT / 2.0).max(0.0);
        let overhang = overhang_above + overhang_below;
        let to_cell = Affine::new([scale_x, 0.0, 0.0, scale_y, -ink.center().x * scale_x, -overhang]);
        self.rain_tiles = self.add(&(to_cell * path));
        Some(self.rain_tiles)
    }

    /// The letter for a glyph of text, placed relative to the glyph's origin. Adds its tile on first use.
    pub(super) fn letter(&mut self, run: &Run<()>, glyph: u32, widening: f64) -> Option<Letter> {
        let FontData { data, index } = run.font();
        let key = GlyphKey {
            font_data_id: data.id(),
            font_index: *index,
            glyph,
            coords: run.normalized_coords().to_vec(),
        };
        if let Some(&known) = self.letters.get(&key) {
            return known;
        }
        let letter = outline_of(run, glyph).map(|path| {
            let path = Affine::scale_non_uniform(widening, 1.0) * path;
            let ink = path.bounding_box();
            let size = (ink.width().max(ink.height()) / INK_HEIGHT).max(MIN_LETTER_SIZE);
            let to_cell = Affine::scale(1.0 / size) * Affine::translate(-ink.center().to_vec2());
            let tile = self.add(&(to_cell * path));
            Letter {
                tile,
                centre: Vec2::new(ink.center().x as f32, ink.center().y as f32),
                size: size as f32,
                ink_width: ink.width() as f32,
            }
        });
        self.letters.insert(key, letter);
        letter
    }

    pub(super) fn forget_letters(&mut self) {
        self.tiles.truncate(usize::from(self.rain_tiles) + 1);
        self.letters.clear();
        self.start_edition();
    }

    pub(super) fn start_edition(&mut self) {
        static EDITIONS: AtomicU64 = AtomicU64::new(1);
        self.edition = EDITIONS.fetch_add(1, Relaxed);
    }

    fn add(&mut self, outline: &BezPath) -> u16 {
        self.tiles.push(distance_field::tile(outline));
        self.tiles.len() as u16 - 1
    }
}

fn outline_of(run: &Run<()>, glyph: u32) -> Option<BezPath> {
    let font = FontRef::from_index(run.font().data.data(), run.font().index).ok()?;
    outline::of(&font, glyph.into(), run.normalized_coords())
}
