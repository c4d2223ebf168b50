//! Shaped text as tiles of the atlas, wrapped and centred to fit a space.

use bevy::math::Vec2;
use parley::{Layout, Run};

use super::{
    atlas::{Atlas, Letter, MIDLINE},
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
    mut lines: Vec<Layout<()>>,
    room: Vec2,
    largest: f32,
    fonts: &Fonts,
    atlas: &mut Atlas,
) -> Block {
    let mut best = place(&lines, fonts, atlas);
    let mut width = lines.iter().map(Layout::width).fold(0.0, f32::max);
    // A word is broken only if it is far too long to stay whole.
    let longest_word =
        lines.iter().map(|line| line.calculate_content_widths().min).fold(0.0, f32::max).min(12.0 * EM);
    let mut needed = best.em_in(room, largest) * WORTH_WRAPPING;
    while needed < largest && width > longest_word.max(EM) {
        width = (width * 0.85).max(longest_word);
        lines.iter_mut().for_each(|line| line.break_all_lines(Some(width)));
        let wrapped = place(&lines, fonts, atlas);
        if wrapped.em_in(room, largest) > needed {
            (needed, best) = (wrapped.em_in(room, largest), wrapped);
        }
    }
    best
}

pub(super) fn is_half_width(run: &Run<()>, advance: f32, fonts: &Fonts) -> bool {
    fonts.is_built_in(&run.font().data) && advance <= EM / 2.0
}

fn place(layouts: &[Layout<()>], fonts: &Fonts, atlas: &mut Atlas) -> Block {
    let mut block = Block::default();
    for line in layouts.iter().flat_map(Layout::lines) {
        let (first, mut pen) =
            (block.letters.len(), Vec2::new(0.0, block.size.y + LINE_HEIGHT / 2.0 + MIDLINE as f32));
        // From the first cluster that is no space to the last, since a wrapped line keeps its space.
        let mut inked: Option<(f32, f32)> = None;
        for run in line.runs() {
            for cluster in run.visual_clusters() {
                let start = pen.x;
                for glyph in cluster.glyphs() {
                    let widening =
                        if is_half_width(&run, glyph.advance, fonts) { TEXT_WIDENING } else { 1.0 };
                    let letter = atlas.letter(&run, glyph.id, widening.into());
                    let own_advance = glyph.advance / EM * widening;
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
