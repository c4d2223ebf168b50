//! Labels each near glyph with the seconds of fade that it has left. The backtick key toggles the labels.
//! Their digits are extra cells in the writing's draw, so they cost almost nothing.

use bevy::{platform::collections::HashSet, prelude::*};

use super::{ViewSystems, camera::Projected};
use crate::{
    content::{Content, atlas::Letter},
    rain::{field::Field, zoom::Depth},
    writing::{Cell, CellKind},
};

const CHARACTERS: &str = "0123456789.";
/// Only streaks nearer than this depth get labels.
const NEAR_DEPTH: f32 = 26.0;
/// The least height of a digit, in pixels.
const SMALLEST_DIGIT_PIXELS: f32 = 13.0;
/// The greatest height of a digit, in the field's units.
const LARGEST_DIGIT: f32 = 40.0;
/// The distance from one digit to the next, in ems.
const DIGIT_PITCH: f32 = 0.68;
/// The side of the grid squares in [`OccupiedLabelSpace`], in the field's units.
const SQUARE_SIDE: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    let is_shown = |shown: Res<ShowFadeTimes>| shown.0;
    app.init_resource::<ShowFadeTimes>()
        .init_resource::<Digits>()
        .add_systems(Update, typeset_digits.run_if(is_shown).in_set(ViewSystems));
}

#[derive(Resource, Default)]
pub struct ShowFadeTimes(pub bool);

/// The typeset characters that labels are made of.
#[derive(Resource, Default)]
pub struct Digits {
    /// A letter for each of [`CHARACTERS`].
    letters: Vec<Option<Letter>>,
    /// The edition of the atlas whose tiles the letters refer to.
    atlas_edition: u64,
}

/// The parts of the screen that labels already occupy, as squares of a grid.
#[derive(Default)]
pub(super) struct OccupiedLabelSpace {
    squares: HashSet<IVec2>,
}

impl OccupiedLabelSpace {
    /// Marks `area` as occupied if all of it is free, and returns whether it was free.
    fn try_occupy(&mut self, area: Rect) -> bool {
        let [min, max] = [area.min, area.max].map(|corner| (corner / SQUARE_SIDE).floor().as_ivec2());
        let squares = (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y)));
        if squares.clone().any(|square| self.squares.contains(&square)) {
            return false;
        }
        self.squares.extend(squares);
        true
    }
}

pub(super) fn is_near(depth: Depth) -> bool {
    depth.0 < NEAR_DEPTH
}

impl Digits {
    fn letter(&self, character: char) -> Option<Letter> {
        let index = CHARACTERS.find(character)?;
        *self.letters.get(index)?
    }

    /// Returns the cells that write `seconds` beside `glyph`, or no cells if another label is in the way.
    pub(super) fn label(
        &self,
        glyph: Projected,
        seconds: f32,
        field: &Field,
        occupied: &mut OccupiedLabelSpace,
    ) -> Vec<Cell> {
        let em = (glyph.height * 0.5).min(LARGEST_DIGIT).max(SMALLEST_DIGIT_PIXELS / field.scale);
        let text = format!("{seconds:.1}");
        let start = glyph.centre + Vec2::X * glyph.height * 0.5;
        let width = (text.len() as f32 + 0.5) * DIGIT_PITCH * em;
        let area = Rect::from_corners(start - Vec2::Y * 0.4 * em, start + Vec2::new(width, 0.4 * em));
        if !occupied.try_occupy(area) {
            return Vec::new();
        }
        let letters = text.chars().filter_map(|character| self.letter(character));
        let letter_cells = letters.enumerate().map(|(index, letter)| Cell {
            centre: start + Vec2::X * (index as f32 + 0.5) * DIGIT_PITCH * em + letter.centre * em,
            size: letter.size * em,
            brightness: 0.85,
            kind: CellKind::Letter { tile: letter.tile, heat: 0.0, is_title: false },
        });
        let shades = letter_cells.clone().map(|letter| Cell {
            size: 2.0 * em,
            brightness: 1.0,
            kind: CellKind::Shade,
            ..letter
        });
        shades.chain(letter_cells).collect()
    }
}

fn typeset_digits(mut digits: ResMut<Digits>, mut content: ResMut<Content>) {
    if digits.atlas_edition == content.glyphs.atlas.edition {
        return;
    }
    let mut letters = Vec::with_capacity(CHARACTERS.len());
    for character in CHARACTERS.chars() {
        let text = character.to_string();
        let block = content.glyphs.typeset([(text.as_str(), true)], Vec2::ONE, 0.0);
        letters.push(block.letters.first().copied());
    }
    *digits = Digits { letters, atlas_edition: content.glyphs.atlas.edition };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_that_would_overlap_another_is_left_out() {
        let letter = Letter { tile: 1, centre: Vec2::ZERO, size: 1.0, ink_width: 0.5 };
        let digits = Digits { letters: vec![Some(letter); CHARACTERS.len()], atlas_edition: 0 };
        let mut occupied = OccupiedLabelSpace::default();
        let field = Field::new(0, UVec2::new(1920, 1080));
        let is_shown = |(x, y)| {
            let glyph = Projected { centre: Vec2::new(x, y), height: 40.0 };
            !digits.label(glyph, 3.0, &field, &mut occupied).is_empty()
        };
        assert_eq!(
            [(0.0, 0.0), (30.0, 10.0), (0.0, 40.0), (60.0, 10.0)].map(is_shown),
            [true, false, true, true]
        );
    }
}
