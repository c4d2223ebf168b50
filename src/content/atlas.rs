//! One texture's worth of tiles: a blank, then the rain's glyphs, then every letter that has been spelled.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use bevy::math::Vec2;
use kurbo::{Affine, BezPath, Shape};
use parley::{FontData, Run};
use skrifa::FontRef;

pub use super::distance_field::{TILE, Tile};
use super::{distance_field, outline};

pub const BLANK_TILE: u16 = 0;
/// Past this many, letters are forgotten. The texture is then 5376 pixels a side.
pub(super) const MAX_TILES: usize = 3000;

/// The most that a falling glyph's ink may cover, in cells.
const INK_WIDTH: f64 = 0.68;
const INK_HEIGHT: f64 = 0.98;
/// The height above the baseline, in ems, that goes in the middle of a cell or a line.
pub(super) const MIDLINE: f64 = 0.36;
/// An em's height in cells, which leaves a little air between glyphs.
const EM: f64 = 0.92;

#[derive(Clone)]
pub struct Atlas {
    pub tiles: Vec<Tile>,
    /// The rain's glyphs are tiles 1 to this.
    pub rain_tiles: u16,
    /// Changes when text that was set earlier may point at the wrong tiles. No two atlases share one.
    pub edition: u64,
    letters: HashMap<GlyphKey, Option<Letter>>,
}

/// The font, the glyph and the weight.
type GlyphKey = (u64, u32, u32, Vec<i16>);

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

    /// Fits a glyph into a falling cell. Call this before any letter is added.
    pub(super) fn add_rain(&mut self, run: &Run<()>, glyph: u32, widening: f64) -> Option<u16> {
        let path = Affine::translate((0.0, EM * MIDLINE)) * Affine::scale(EM) * outline_of(run, glyph)?;
        let ink = path.bounding_box();
        let (to_width, to_height) = (INK_WIDTH / ink.width(), INK_HEIGHT / ink.height());
        // Only a half-width glyph may change its proportions.
        let (across, down) = match widening > 1.0 {
            true => (to_width.min(widening), to_height.min(1.0)),
            false => (to_width.min(to_height).min(1.1), to_width.min(to_height).min(1.1)),
        };
        let overhang =
            (ink.y0 * down + INK_HEIGHT / 2.0).min(0.0) + (ink.y1 * down - INK_HEIGHT / 2.0).max(0.0);
        self.rain_tiles =
            self.add(&(Affine::new([across, 0.0, 0.0, down, -ink.center().x * across, -overhang]) * path));
        Some(self.rain_tiles)
    }

    /// A glyph at its own proportions, placed from its origin.
    pub(super) fn letter(&mut self, run: &Run<()>, glyph: u32, widening: f64) -> Option<Letter> {
        let FontData { data, index } = run.font();
        let key = (data.id(), *index, glyph, run.normalized_coords().to_vec());
        if let Some(&known) = self.letters.get(&key) {
            return known;
        }
        let letter = outline_of(run, glyph).map(|path| {
            let path = Affine::scale_non_uniform(widening, 1.0) * path;
            let ink = path.bounding_box();
            // A small glyph is not enlarged much, so that all have halos alike.
            let size = (ink.width().max(ink.height()) / INK_HEIGHT).max(0.8);
            let tile =
                self.add(&(Affine::scale(1.0 / size) * Affine::translate(-ink.center().to_vec2()) * path));
            Letter {
                tile,
                centre: Vec2::new(ink.center().x as f32, ink.center().y as f32),
                size: size as f32,
                ink_width: ink.width() as f32,
            }
        });
        *self.letters.entry(key).or_insert(letter)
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
    outline::of(
        &FontRef::from_index(run.font().data.data(), run.font().index).ok()?,
        glyph.into(),
        run.normalized_coords(),
    )
}
