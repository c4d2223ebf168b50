//! Shaped text as tiles of the atlas, wrapped and centred to fit a space.

use bevy::math::Vec2;
use parley::{Layout, Run};

use super::{
    atlas::{Atlas, Letter, MIDLINE},
    digits::EvenDigits,
    fonts::{EM, Fonts},
};

/// In ems.
const LINE_HEIGHT: f32 = 1.25;
/// The built-in font's half-width letters are widened by this much, to match the rain's.
const TEXT_WIDENING: f32 = 1.35;
/// Greek and Cyrillic, whose letters the built-in font pads out to a whole em.
const PADDED_SCRIPTS: std::ops::RangeInclusive<char> = '\u{370}'..='\u{4ff}';
/// The gap between such letters, in ems, which replaces the font's padding.
const LETTER_GAP: f32 = 0.12;
/// Lines wrap only if that makes the text this much larger.
const WORTH_WRAPPING: f32 = 1.25;
/// Each attempt at wrapping uses this share of the previous attempt's width.
const NARROWING: f32 = 0.85;

/// A word is split only if an em would otherwise be smaller than this, in the room's units, and hard to read.
const SMALLEST_EM: f32 = 14.0;
/// A cell of text art, in ems. Its strokes almost touch those of the next line.
const ART_CELL: Vec2 = Vec2::new(0.5 * TEXT_WIDENING, 1.05);

/// One line of a text, shaped but not yet wrapped.
pub(super) struct Line {
    pub layout: Layout<()>,
    pub digits: EvenDigits,
}

/// Lines of text, in ems from their middle.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    pub letters: Vec<Letter>,
    pub size: Vec2,
}

impl Block {
    /// The height of an em at which the block fits `room`, up to `largest`.
    pub fn em_in(&self, room: Vec2, largest: f32) -> f32 {
        (room / self.size).min_element().min(largest)
    }
}

/// Wraps `lines` in whichever way lets them be largest in `room`.
pub(super) fn typeset(
    mut lines: Vec<Line>,
    room: Vec2,
    largest: f32,
    fonts: &Fonts,
    atlas: &mut Atlas,
) -> Block {
    let mut best = place(&lines, fonts, atlas);
    // These widths are in layout units, of which an em has `EM`.
    let mut width = lines.iter().map(|line| line.layout.width()).fold(0.0, f32::max);
    let longest_word =
        lines.iter().map(|line| line.layout.calculate_content_widths().min).fold(0.0, f32::max);
    let widest_readable = room.x / SMALLEST_EM / TEXT_WIDENING * EM;
    // One unit is added to the longest word, since rounding could otherwise split it.
    let min_width = (longest_word + 1.0).min(widest_readable);
    let mut em_to_beat = best.em_in(room, largest) * WORTH_WRAPPING;
    while em_to_beat < largest && width > min_width.max(EM) {
        width = (width * NARROWING).max(min_width);
        for line in &mut lines {
            line.layout.break_all_lines(Some(width));
        }
        let wrapped = place(&lines, fonts, atlas);
        let em = wrapped.em_in(room, largest);
        if em > em_to_beat {
            em_to_beat = em;
            best = wrapped;
        }
    }
    best
}

/// Gives each character a cell of the same size. Rows are aligned on the left, and are never wrapped.
pub(super) fn set_on_grid(rows: &[Layout<()>], fonts: &Fonts, atlas: &mut Atlas) -> Block {
    let mut letters = Vec::new();
    let mut columns = 0;
    for (row, layout) in rows.iter().enumerate() {
        let mut column = 0;
        for run in layout.lines().flat_map(|line| line.runs().collect::<Vec<_>>()) {
            for cluster in run.visual_clusters() {
                for glyph in cluster.glyphs() {
                    let widening = widening_of(&run, glyph.advance, fonts);
                    let middle = Vec2::new(column as f32 + 0.5, row as f32 + 0.5) * ART_CELL;
                    let origin = middle + Vec2::new(-glyph.advance / EM * widening / 2.0, MIDLINE as f32);
                    if let Some(letter) = atlas.letter(&run, glyph.id, widening.into()) {
                        letters.push(Letter { centre: origin + letter.centre, ..letter });
                    }
                }
                column += 1;
            }
        }
        columns = columns.max(column);
    }
    let size = Vec2::new(columns as f32, rows.len() as f32) * ART_CELL;
    for letter in &mut letters {
        letter.centre -= size / 2.0;
    }
    Block { letters, size }
}

fn widening_of(run: &Run<()>, advance: f32, fonts: &Fonts) -> f32 {
    if is_half_width(run, advance, fonts) { TEXT_WIDENING } else { 1.0 }
}

pub(super) fn is_half_width(run: &Run<()>, advance: f32, fonts: &Fonts) -> bool {
    fonts.is_built_in(&run.font().data) && advance <= EM / 2.0
}

/// Places the letters of `lines` as they are now wrapped, with each row centred.
fn place(lines: &[Line], fonts: &Fonts, atlas: &mut Atlas) -> Block {
    let mut block = Block::default();
    for Line { layout, digits } in lines {
        for row in layout.lines() {
            add_row(&mut block, &row, digits, fonts, atlas);
        }
    }
    let middle = block.size.y / 2.0;
    for letter in &mut block.letters {
        letter.centre.y -= middle;
    }
    block
}

/// Adds one row of wrapped text at the bottom of `block`, centred on x = 0.
fn add_row(
    block: &mut Block,
    row: &parley::Line<'_, ()>,
    digits: &EvenDigits,
    fonts: &Fonts,
    atlas: &mut Atlas,
) {
    let first_letter = block.letters.len();
    let mut pen = Vec2::new(0.0, block.size.y + LINE_HEIGHT / 2.0 + MIDLINE as f32);
    // The row's edges leave out spaces at either end, since a wrapped row keeps its trailing space.
    let mut left: Option<f32> = None;
    let mut right = 0.0;
    for run in row.runs() {
        for cluster in run.visual_clusters() {
            let cluster_start = pen.x;
            for glyph in cluster.glyphs() {
                let widening = widening_of(&run, glyph.advance, fonts);
                let font_advance = glyph.advance / EM * widening;
                let letter = match digits.glyph_for(&cluster, &run) {
                    // The true digit is centred in the place of its stand-in.
                    Some(digit) => atlas
                        .letter(&run, digit, widening.into())
                        .map(|digit| Letter { centre: digit.centre.with_x(font_advance / 2.0), ..digit }),
                    None => atlas.letter(&run, glyph.id, widening.into()),
                };
                let is_padded =
                    fonts.is_built_in(&run.font().data) && PADDED_SCRIPTS.contains(&cluster.source_char());
                let advance = match letter {
                    Some(letter) if is_padded => letter.ink_width + LETTER_GAP,
                    _ => font_advance,
                };
                let origin =
                    pen + Vec2::new(glyph.x, glyph.y) / EM + Vec2::X * (advance - font_advance) / 2.0;
                if let Some(letter) = letter {
                    block.letters.push(Letter { centre: origin + letter.centre, ..letter });
                }
                pen.x += advance;
            }
            if !cluster.is_space_or_nbsp() {
                left = left.or(Some(cluster_start));
                right = pen.x;
            }
        }
    }
    let left = left.unwrap_or(0.0);
    for letter in &mut block.letters[first_letter..] {
        letter.centre.x -= left.midpoint(right);
    }
    block.size = Vec2::new(block.size.x.max(right - left), block.size.y + LINE_HEIGHT);
}
