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
/// The built-in font pads Greek and Cyrillic out to a whole em, so they are set this far apart instead.
const PADDED: std::ops::RangeInclusive<char> = '\u{370}'..='\u{4ff}';
const LETTER_GAP: f32 = 0.12;
/// Lines wrap only if that makes the text this much larger.
const WORTH_WRAPPING: f32 = 1.25;

/// A word is split only if an em would otherwise be smaller than this, in the room's units, and hard to read.
const SMALLEST_EM: f32 = 14.0;
/// A cell of text art, in ems. Its strokes all but touch those of the next line.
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
    /// The height of an em at which it fits `room`, up to `largest`.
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
    let mut width = lines.iter().map(|line| line.layout.width()).fold(0.0, f32::max);
    let longest_word =
        lines.iter().map(|line| line.layout.calculate_content_widths().min).fold(0.0, f32::max);
    // With a little to spare, or rounding could split the word after all.
    let longest_word = (longest_word + 1.0).min(room.x / SMALLEST_EM / TEXT_WIDENING * EM);
    let mut needed = best.em_in(room, largest) * WORTH_WRAPPING;
    while needed < largest && width > longest_word.max(EM) {
        width = (width * 0.85).max(longest_word);
        for line in &mut lines {
            line.layout.break_all_lines(Some(width));
        }
        let wrapped = place(&lines, fonts, atlas);
        if wrapped.em_in(room, largest) > needed {
            (needed, best) = (wrapped.em_in(room, largest), wrapped);
        }
    }
    best
}

/// Gives each character a cell of one size, with the lines starting together and none wrapped.
pub(super) fn set_on_grid(rows: &[Layout<()>], fonts: &Fonts, atlas: &mut Atlas) -> Block {
    let (mut letters, mut columns) = (Vec::new(), 0);
    for (row, layout) in rows.iter().enumerate() {
        let mut column = 0;
        for run in layout.lines().flat_map(|line| line.runs().collect::<Vec<_>>()) {
            for cluster in run.visual_clusters() {
                for glyph in cluster.glyphs() {
                    let widening = widening_of(&run, glyph.advance, fonts);
                    let middle = Vec2::new(column as f32 + 0.5, row as f32 + 0.5) * ART_CELL;
                    let origin = middle + Vec2::new(-glyph.advance / EM * widening / 2.0, MIDLINE as f32);
                    let letter = atlas.letter(&run, glyph.id, widening.into());
                    letters.extend(letter.map(|letter| Letter { centre: origin + letter.centre, ..letter }));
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

fn place(lines: &[Line], fonts: &Fonts, atlas: &mut Atlas) -> Block {
    let mut block = Block::default();
    let wrapped =
        lines.iter().flat_map(|Line { layout, digits }| layout.lines().map(move |line| (line, digits)));
    for (line, digits) in wrapped {
        let (first, mut pen) =
            (block.letters.len(), Vec2::new(0.0, block.size.y + LINE_HEIGHT / 2.0 + MIDLINE as f32));
        // From the first cluster that is no space to the last, since a wrapped line keeps its space.
        let mut inked: Option<(f32, f32)> = None;
        for run in line.runs() {
            for cluster in run.visual_clusters() {
                let start = pen.x;
                for glyph in cluster.glyphs() {
                    let widening = widening_of(&run, glyph.advance, fonts);
                    let own_advance = glyph.advance / EM * widening;
                    let letter = match digits.glyph_for(&cluster, &run) {
                        Some(digit) => atlas
                            .letter(&run, digit, widening.into())
                            .map(|digit| Letter { centre: digit.centre.with_x(own_advance / 2.0), ..digit }),
                        None => atlas.letter(&run, glyph.id, widening.into()),
                    };
                    let is_padded =
                        fonts.is_built_in(&run.font().data) && PADDED.contains(&cluster.source_char());
                    let advance = letter
                        .filter(|_| is_padded)
                        .map_or(own_advance, |letter| letter.ink_width + LETTER_GAP);
                    let origin =
                        pen + Vec2::new(glyph.x, glyph.y) / EM + Vec2::X * (advance - own_advance) / 2.0;
                    block
                        .letters
                        .extend(letter.map(|letter| Letter { centre: origin + letter.centre, ..letter }));
                    pen.x += advance;
                }
                if !cluster.is_space_or_nbsp() {
                    inked = Some((inked.map_or(start, |(left, _)| left), pen.x));
                }
            }
        }
        let (left, right) = inked.unwrap_or_default();
        block.letters[first..].iter_mut().for_each(|letter| letter.centre.x -= left.midpoint(right));
        block.size = Vec2::new(block.size.x.max(right - left), block.size.y + LINE_HEIGHT);
    }
    let middle = block.size.y / 2.0;
    block.letters.iter_mut().for_each(|letter| letter.centre.y -= middle);
    block
}
