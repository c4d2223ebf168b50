//! All that is drawn from fonts: the glyphs that fall, and the letters of any text.

use std::collections::{BTreeSet, HashMap};

use bevy::math::Vec2;

use super::{
    atlas::{Atlas, BLANK_TILE, MAX_TILES},
    digits::EvenDigits,
    fonts::Fonts,
    text::{self, Block, Line},
};
use crate::settings::glyph_set::{GlyphSet, MAX_GLYPHS, evenly, stands_alone};

/// Half-width glyphs are widened by this much as they fall, which also makes their uprights bold.
const RAIN_WIDENING: f64 = 1.58;
/// A font with fewer than this many of the usual 133 glyphs is made for something else.
const FEW_GLYPHS: usize = 50;
const LETTERS_KEPT: usize = 200;
const MOST_NAMED_CHARACTERS: usize = 8;

#[derive(Clone)]
pub struct Glyphs {
    fonts: Fonts,
    pub atlas: Atlas,
    /// The tile for each of the simulation's choices of glyph.
    pub rain: Vec<u16>,
    /// The user's font has few ordinary letters, so its digits cannot be trusted either.
    pub(super) is_font_special: bool,
}

impl Glyphs {
    /// What no font can draw is left out, which may be all of it.
    pub(super) fn new(set: &GlyphSet, mut fonts: Fonts) -> Self {
        let own = fonts.own_characters();
        let mut characters = set.characters().to_vec();
        if set.takes_font() {
            let own: Vec<char> = own.iter().copied().filter(|&character| stands_alone(character)).collect();
            characters.extend(evenly(&own, MAX_GLYPHS - characters.len()));
        }
        // All at once, since each search for a font that has a character is slow.
        fonts.shape(&characters.iter().flat_map(|&character| [character, ' ']).collect::<String>(), true);

        let (mut atlas, mut drawn) = (Atlas::new(), HashMap::from([(' ', Some(BLANK_TILE))]));
        let tile_of = |&character: &char| {
            *drawn.entry(character).or_insert_with(|| draw_falling(character, &mut fonts, &mut atlas))
        };
        let tiles: Vec<u16> = characters.iter().filter_map(tile_of).collect();
        let usual = GlyphSet::default();
        Self {
            rain: tiles.into_iter().cycle().take(set.choices()).collect(),
            is_font_special: usual.characters().iter().filter(|usual| own.contains(usual)).count()
                < FEW_GLYPHS,
            fonts,
            atlas,
        }
    }

    /// Each line comes with whether it tells the time, and so must be easy to read and keep still.
    pub fn typeset<'a>(
        &mut self,
        lines: impl IntoIterator<Item = (&'a str, bool)>,
        room: Vec2,
        largest_em: f32,
    ) -> Block {
        let shape = |(text, tells_time): (&str, bool)| {
            let uses_own = !(tells_time && self.is_font_special);
            match tells_time.then(|| EvenDigits::shape(text, uses_own, &mut self.fonts)).flatten() {
                Some((layout, digits)) => Line { layout, digits },
                None => Line { layout: self.fonts.shape(text, uses_own), digits: EvenDigits::default() },
            }
        };
        let lines = lines.into_iter().map(shape).collect();
        text::typeset(lines, room, largest_em, &self.fonts, &mut self.atlas)
    }

    /// Text art is drawn for a font of even widths, as the built-in one is.
    pub fn typeset_art<'a>(&mut self, lines: impl IntoIterator<Item = &'a str>) -> Block {
        let lines: Vec<_> = lines.into_iter().map(|line| self.fonts.shape(line, false)).collect();
        text::set_on_grid(&lines, &self.fonts, &mut self.atlas)
    }

    /// Text from a pipe can bring new letters for ever, so a full atlas starts over.
    pub fn make_room(&mut self) {
        if self.atlas.tiles.len() > MAX_TILES {
            self.atlas.forget_letters();
        }
    }

    /// Draws the letters of these lines ahead of their use.
    pub(super) fn prepare_letters<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        // A script may send new text all day, so the letters of earlier text are not kept for long.
        if self.atlas.tiles.len() > usize::from(self.atlas.rain_tiles) + LETTERS_KEPT {
            self.atlas.forget_letters();
        }
        self.typeset(lines.map(|line| (line, false)), Vec2::ONE, 0.0);
        // This may be a copy, whose original has meanwhile given the same tiles to other letters.
        self.atlas.start_edition();
    }

    /// The characters of `text`, which has been drawn already, that no font has.
    pub(super) fn missing_from(&self, text: &str) -> Vec<char> {
        self.fonts.missing.iter().copied().filter(|&character| text.contains(character)).collect()
    }
}

fn draw_falling(character: char, fonts: &mut Fonts, atlas: &mut Atlas) -> Option<u16> {
    let drawn_as = fonts.one_cell_form(character);
    let layout = fonts.shape(drawn_as.encode_utf8(&mut [0; 4]), drawn_as == character);
    let line = layout.lines().next()?;
    let run = line.runs().next()?;
    let cluster = run.clusters().next()?;
    let glyph = cluster.glyphs().next()?;
    let is_narrow = text::is_half_width(&run, glyph.advance, fonts) || ('ｦ'..='ﾝ').contains(&character);
    atlas.add_rain(&run, glyph.id, if is_narrow { RAIN_WIDENING } else { 1.0 })
}

pub(super) fn name_characters(characters: &[char]) -> String {
    let distinct: BTreeSet<char> = characters.iter().copied().collect();
    let name = |&character: &char| format!("{character:?} (U+{:04X})", u32::from(character));
    let names = distinct.iter().take(MOST_NAMED_CHARACTERS).map(name).collect::<Vec<_>>().join(", ");
    match distinct.len().saturating_sub(MOST_NAMED_CHARACTERS) {
        0 => names,
        more => format!("{names} or {more} more"),
    }
}
