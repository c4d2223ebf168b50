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

/// Half-width glyphs are widened by this much as they fall, which also makes their vertical strokes bold.
const RAIN_WIDENING: f64 = 1.58;
/// A font with fewer than this many of the usual 133 glyphs is a special one, such as a font of symbols.
const MIN_USUAL_GLYPHS: usize = 50;
/// When new text is loaded, the letters of earlier text are dropped if there are more than this many.
const MAX_LETTERS_KEPT: usize = 200;
/// A message to the user lists at most this many characters.
const MAX_NAMED_CHARACTERS: usize = 8;

#[derive(Clone)]
pub struct Glyphs {
    fonts: Fonts,
    pub atlas: Atlas,
    /// The tile for each of the simulation's choices of glyph.
    pub rain: Vec<u16>,
    /// The user's font has few ordinary letters, so its digits cannot be trusted either.
    pub(super) font_lacks_usual_glyphs: bool,
}

impl Glyphs {
    /// Characters that no font can draw are left out, so the result may have no falling glyphs at all.
    pub(super) fn new(set: &GlyphSet, mut fonts: Fonts) -> Self {
        let in_font = fonts.main_font_characters();
        let mut characters = set.characters().to_vec();
        if set.takes_font() {
            let usable: Vec<char> =
                in_font.iter().copied().filter(|&character| stands_alone(character)).collect();
            characters.extend(evenly(&usable, MAX_GLYPHS - characters.len()));
        }
        // Shaping all the characters together finds their fonts in one search. Each search is slow.
        let spaced: String = characters.iter().flat_map(|&character| [character, ' ']).collect();
        fonts.shape(&spaced, true);

        let mut atlas = Atlas::new();
        let mut drawn = HashMap::from([(' ', Some(BLANK_TILE))]);
        let mut tiles: Vec<u16> = Vec::new();
        for character in characters {
            let tile =
                *drawn.entry(character).or_insert_with(|| draw_falling(character, &mut fonts, &mut atlas));
            tiles.extend(tile);
        }
        let usual = GlyphSet::default();
        let usual_in_font = usual.characters().iter().filter(|character| in_font.contains(character)).count();
        Self {
            rain: tiles.into_iter().cycle().take(set.choices()).collect(),
            font_lacks_usual_glyphs: usual_in_font < MIN_USUAL_GLYPHS,
            fonts,
            atlas,
        }
    }

    /// Wraps and centres `lines` to fit `room`. Each line comes with whether it tells the time. Such a line
    /// must be easy to read, and must not shift as its digits change.
    pub fn typeset<'a>(
        &mut self,
        lines: impl IntoIterator<Item = (&'a str, bool)>,
        room: Vec2,
        largest_em: f32,
    ) -> Block {
        let shape = |(text, tells_time): (&str, bool)| {
            let uses_user_font = !(tells_time && self.font_lacks_usual_glyphs);
            if tells_time
                && let Some((layout, digits)) = EvenDigits::shape(text, uses_user_font, &mut self.fonts)
            {
                return Line { layout, digits };
            }
            Line { layout: self.fonts.shape(text, uses_user_font), digits: EvenDigits::default() }
        };
        let lines = lines.into_iter().map(shape).collect();
        text::typeset(lines, room, largest_em, &self.fonts, &mut self.atlas)
    }

    /// Sets text art on a grid. Text art assumes a monospaced font, so the built-in font replaces the user's.
    pub fn typeset_art<'a>(&mut self, lines: impl IntoIterator<Item = &'a str>) -> Block {
        let lines: Vec<_> = lines.into_iter().map(|line| self.fonts.shape(line, false)).collect();
        text::set_on_grid(&lines, &self.fonts, &mut self.atlas)
    }

    /// Drops the atlas's letters if it is full, since text from a pipe can bring new letters for ever.
    pub fn drop_letters_if_full(&mut self) {
        if self.atlas.tiles.len() > MAX_TILES {
            self.atlas.forget_letters();
        }
    }

    /// Draws the letters of these lines ahead of their use.
    pub(super) fn prepare_letters<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        // A script may send new text all day, so the letters of earlier text are not kept for long.
        if self.atlas.tiles.len() > usize::from(self.atlas.rain_tiles) + MAX_LETTERS_KEPT {
            self.atlas.forget_letters();
        }
        self.typeset(lines.map(|line| (line, false)), Vec2::ONE, 0.0);
        // This atlas may be a copy, and the original may since have given the same tiles to other letters.
        self.atlas.start_edition();
    }

    /// The characters of `text` that no font has. `text` must have been shaped already.
    pub(super) fn missing_from(&self, text: &str) -> Vec<char> {
        self.fonts.missing.iter().copied().filter(|&character| text.contains(character)).collect()
    }
}

/// Adds a falling character to the atlas, and returns its tile.
fn draw_falling(character: char, fonts: &mut Fonts, atlas: &mut Atlas) -> Option<u16> {
    let drawn_as = fonts.one_cell_form(character);
    // Only the built-in font has the one-cell forms.
    let uses_user_font = drawn_as == character;
    let layout = fonts.shape(drawn_as.encode_utf8(&mut [0; 4]), uses_user_font);
    let line = layout.lines().next()?;
    let run = line.runs().next()?;
    let cluster = run.clusters().next()?;
    let glyph = cluster.glyphs().next()?;
    let is_narrow = text::is_half_width(&run, glyph.advance, fonts) || ('ｦ'..='ﾝ').contains(&character);
    atlas.add_rain(&run, glyph.id, if is_narrow { RAIN_WIDENING } else { 1.0 })
}

/// Lists characters, with their code points, for a message to the user.
pub(super) fn name_characters(characters: &[char]) -> String {
    let distinct: BTreeSet<char> = characters.iter().copied().collect();
    let name = |&character: &char| format!("{character:?} (U+{:04X})", u32::from(character));
    let names = distinct.iter().take(MAX_NAMED_CHARACTERS).map(name).collect::<Vec<_>>().join(", ");
    match distinct.len().saturating_sub(MAX_NAMED_CHARACTERS) {
        0 => names,
        more => format!("{names} or {more} more"),
    }
}
