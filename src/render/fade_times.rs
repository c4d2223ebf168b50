//! The backtick view. Its digits are more cells in the same draw, so it costs almost nothing.

use bevy::prelude::*;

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
pub(super) struct Digits(Vec<Option<Letter>>, u64);

pub(super) fn is_near(depth: Depth) -> bool {
    depth.0 < NEAR_DEPTH
}

impl Digits {
    /// The seconds of fade that `glyph` has left, written beside it.
    pub fn label(&self, glyph: Projected, seconds: f32, field: &Field) -> Vec<Cell> {
        let em = (glyph.height * 0.5).min(LARGEST_DIGIT).max(SMALLEST_DIGIT_PIXELS / field.scale);
        let text = format!("{seconds:.1}");
        let letters = text.chars().filter_map(|digit| *self.0.get(CHARACTERS.find(digit)?)?).enumerate().map(
            |(index, letter)| Cell {
                centre: glyph.centre
                    + Vec2::X * (glyph.height * 0.5 + (index as f32 + 0.5) * DIGIT_PITCH * em)
                    + letter.centre * em,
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
    if digits.1 != content.glyphs.edition {
        let mut letter = |digit: char| {
            content
                .glyphs
                .typeset([(digit.to_string().as_str(), true)], Vec2::ONE, 0.0)
                .letters
                .first()
                .copied()
        };
        *digits = Digits(CHARACTERS.chars().map(&mut letter).collect(), content.glyphs.edition);
    }
}
