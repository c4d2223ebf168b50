//! The backtick view. Its digits are more cells in the same draw, so it costs almost nothing.

use bevy::{platform::collections::HashSet, prelude::*};

use super::{ViewSystems, camera::Projected};
use crate::{
    content::{Content, atlas::Letter},
    rain::{field::Field, zoom::Depth},
    writing::{Cell, CellKind},
};

const CHARACTERS: &str = "0123456789.";
const NEAR_DEPTH: f32 = 26.0;
/// The least and the most height of a digit, in pixels and in the field's units.
const SMALLEST_DIGIT_PIXELS: f32 = 13.0;
const LARGEST_DIGIT: f32 = 40.0;
/// In ems.
const DIGIT_PITCH: f32 = 0.68;
/// The side of the squares that labels claim, in the field's units.
const SQUARE: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    let is_shown = |shown: Res<ShowFadeTimes>| shown.0;
    app.init_resource::<ShowFadeTimes>()
        .init_resource::<Digits>()
        .add_systems(Update, typeset_digits.run_if(is_shown).in_set(ViewSystems));
}

#[derive(Resource, Default)]
pub struct ShowFadeTimes(pub bool);

/// One for each of [`CHARACTERS`], from this edition of the atlas.
#[derive(Resource, Default)]
pub struct Digits(Vec<Option<Letter>>, u64);

/// The ground that labels have taken.
#[derive(Default)]
pub(super) struct Claims(HashSet<IVec2>);

impl Claims {
    /// Takes `area` if all of it is free.
    fn claim(&mut self, area: Rect) -> bool {
        let [min, max] = [area.min, area.max].map(|corner| (corner / SQUARE).floor().as_ivec2());
        let squares = (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y)));
        let is_free = !squares.clone().any(|square| self.0.contains(&square));
        self.0.extend(squares.take_while(|_| is_free));
        is_free
    }
}

pub(super) fn is_near(depth: Depth) -> bool {
    depth.0 < NEAR_DEPTH
}

impl Digits {
    /// The seconds of fade that `glyph` has left, written beside it, unless another label is there.
    pub(super) fn label(
        &self,
        glyph: Projected,
        seconds: f32,
        field: &Field,
        claims: &mut Claims,
    ) -> Vec<Cell> {
        let em = (glyph.height * 0.5).min(LARGEST_DIGIT).max(SMALLEST_DIGIT_PIXELS / field.scale);
        let text = format!("{seconds:.1}");
        let start = glyph.centre + Vec2::X * glyph.height * 0.5;
        let width = (text.len() as f32 + 0.5) * DIGIT_PITCH * em;
        if !claims.claim(Rect::from_corners(start - Vec2::Y * 0.4 * em, start + Vec2::new(width, 0.4 * em))) {
            return Vec::new();
        }
        let letters = text.chars().filter_map(|digit| *self.0.get(CHARACTERS.find(digit)?)?).enumerate().map(
            |(index, letter)| Cell {
                centre: start + Vec2::X * (index as f32 + 0.5) * DIGIT_PITCH * em + letter.centre * em,
                size: letter.size * em,
                brightness: 0.85,
                kind: CellKind::Letter { tile: letter.tile, heat: 0.0, is_title: false },
            },
        );
        let shades = letters.clone().map(|letter| Cell {
            size: 2.0 * em,
            brightness: 1.0,
            kind: CellKind::Shade,
            ..letter
        });
        shades.chain(letters).collect()
    }
}

fn typeset_digits(mut digits: ResMut<Digits>, mut content: ResMut<Content>) {
    if digits.1 != content.glyphs.atlas.edition {
        let mut letter = |digit: char| {
            content
                .glyphs
                .typeset([(digit.to_string().as_str(), true)], Vec2::ONE, 0.0)
                .letters
                .first()
                .copied()
        };
        *digits = Digits(CHARACTERS.chars().map(&mut letter).collect(), content.glyphs.atlas.edition);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_that_would_overlap_another_is_left_out() {
        let letter = Letter { tile: 1, centre: Vec2::ZERO, size: 1.0, ink_width: 0.5 };
        let (digits, mut claims) = (Digits(vec![Some(letter); CHARACTERS.len()], 0), Claims::default());
        let field = Field::new(0, UVec2::new(1920, 1080));
        let is_shown = |(x, y)| {
            !digits
                .label(Projected { centre: Vec2::new(x, y), height: 40.0 }, 3.0, &field, &mut claims)
                .is_empty()
        };
        assert_eq!(
            [(0.0, 0.0), (30.0, 10.0), (0.0, 40.0), (60.0, 10.0)].map(is_shown),
            [true, false, true, true]
        );
    }
}
