//! The backtick view. Its digits are more instances in the same draw, so it costs almost nothing.

use bevy::prelude::*;

use super::instance::Instance;
use crate::{content::atlas::Atlas, rain::zoom::Depth};

const NEAR_DEPTH: f32 = 26.0;
const SMALLEST_DIGIT_PIXELS: f32 = 13.0;
/// In cells of the digits.
const DIGIT_PITCH: f32 = 0.68;

#[derive(Resource, Default)]
pub struct ShowFadeTimes(pub bool);

pub(super) fn is_near(depth: Depth) -> bool {
    depth.0 < NEAR_DEPTH
}

/// Writes the seconds of fade that `glyph` has left beside it.
pub(super) fn label(glyph: &Instance, seconds: f32, atlas: &Atlas, out: &mut Vec<Instance>) {
    let cell = (glyph.cell * 0.55).max(SMALLEST_DIGIT_PIXELS);
    let [x, y] = glyph.centre;
    let text = format!("{seconds:.1}");
    let digits =
        text.chars().filter_map(|digit| atlas.tile_of(digit)).enumerate().map(|(index, tile)| Instance {
            centre: [x + glyph.cell * 0.5 + (index as f32 + 0.5) * DIGIT_PITCH * cell, y],
            cell,
            tile,
            ..default()
        });
    out.extend(digits.clone().map(|digit| Instance { cell: cell * 1.3, backing: 1.0, ..digit }));
    out.extend(digits.map(|digit| Instance { brightness: 0.85, headness: 0.9, ..digit }));
}
