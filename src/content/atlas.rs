//! One texture's worth of glyph tiles: the rain's set, and every letter that is spelled.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Context, Result};
use kurbo::BezPath;
use ttf_parser::Face;

pub use super::distance_field::TILE;
use super::{
    distance_field::{self, Tile},
    font,
};
use crate::{rain::message::CLOCK_CHARACTERS, settings::Settings};

/// The space is always there, and sorts first.
pub const BLANK_TILE: u16 = 0;

#[derive(Default)]
pub struct Atlas {
    font_path: String,
    /// Sorted, in the order of `tiles`.
    characters: Vec<char>,
    pub tiles: Vec<Tile>,
}

impl Atlas {
    pub fn tile_of(&self, character: char) -> Option<u16> {
        self.characters.binary_search(&character).ok().map(|index| index as u16)
    }

    pub(super) fn updated(self: &Arc<Self>, settings: &Settings) -> Result<Arc<Self>> {
        // Fade-time labels need a decimal point.
        let spelled = settings.message.chars().chain(CLOCK_CHARACTERS.chars()).chain(['.']);
        let needed: BTreeSet<char> = spelled
            .chain(settings.glyphs.characters().iter().copied())
            .filter(|c| !c.is_whitespace())
            .chain([' '])
            .collect();
        let existing = |character| self.tile_of(character).filter(|_| self.font_path == settings.font);
        if needed.iter().all(|&character| existing(character).is_some()) {
            return Ok(self.clone());
        }

        let own_font = (!settings.font.is_empty()).then(|| font::read(&settings.font)).transpose()?;
        let faces: Vec<Face> = own_font
            .as_deref()
            .into_iter()
            .chain([font::BUILT_IN])
            .filter_map(|bytes| Face::parse(bytes, 0).ok())
            .collect();
        let tile = |&character: &char| match existing(character) {
            Some(tile) => Ok(self.tiles[usize::from(tile)].clone()),
            None if character == ' ' => Ok(distance_field::tile(&BezPath::new())),
            None => (faces.iter().find_map(|face| font::outline(face, character)))
                .map(|outline| distance_field::tile(&outline))
                .with_context(|| {
                    format!(
                        "no font has {character:?} (U+{:04X}); set font to a file that has it",
                        u32::from(character)
                    )
                }),
        };
        let tiles = needed.iter().map(tile).collect::<Result<_>>()?;
        Ok(Arc::new(Self {
            font_path: settings.font.clone(),
            characters: needed.into_iter().collect(),
            tiles,
        }))
    }
}
