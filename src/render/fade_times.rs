//! The backtick view. Its digits are more instances in the same draw, so it costs almost nothing.

use bevy::prelude::*;

use super::{camera::Projected, instance::Instance, packing::Lists};
use crate::{
    content::atlas::Atlas,
    rain::{field::Field, zoom::Depth},
};

const NEAR_DEPTH: f32 = 26.0;
/// The least and the most height of a digit, in pixels and in the field's units.
const SMALLEST_DIGIT_PIXELS: f32 = 13.0;
const LARGEST_DIGIT: f32 = 40.0;
/// In cells of the digits.
const DIGIT_PITCH: f32 = 0.68;

#[derive(Resource, Default)]
pub struct ShowFadeTimes(pub bool);

pub(super) fn is_near(depth: Depth) -> bool {
    depth.0 < NEAR_DEPTH
}

/// Writes the seconds of fade that `glyph` has left beside it.
pub(super) fn label(glyph: Projected, seconds: f32, field: &Field, atlas: &Atlas, lists: &mut Lists) {
    let cell = (glyph.height * 0.55).min(LARGEST_DIGIT).max(SMALLEST_DIGIT_PIXELS / field.scale);
    let text = format!("{seconds:.1}");
    for (kind, size, brightness) in
        [(Instance::SHADE, 1.3, 1.0), (Instance::SHADE, 1.3, 1.0), (Instance::LETTER, 1.0, 0.85)]
    {
        for (index, tile) in text.chars().filter_map(|digit| atlas.tile_of(digit)).enumerate() {
            let beside = glyph.height * 0.5 + (index as f32 + 0.5) * DIGIT_PITCH * cell;
            lists.overlay(glyph.centre + Vec2::X * beside, cell * size, brightness, kind, tile);
        }
    }
}
