//! Real transparency for a picture that is all light on black.

use bevy::color::{ColorToPacked, Srgba};
use image::RgbaImage;

/// Below this alpha a pixel's own hue is mostly rounding error.
const FAINT: u8 = 2;

/// Takes the brightest channel as alpha and raises the color to match. Laid over black that
/// gives the picture back, and since no color is dark, nothing leaves a dark fringe.
pub fn lift_off_black(frame: &mut RgbaImage, rain: Srgba) {
    // Codecs and scalers blend neighbours' colors, so even unseen ones must not be black.
    let unseen = rain.to_u8_array_no_alpha();
    for image::Rgba([red, green, blue, alpha]) in frame.pixels_mut() {
        *alpha = (*red).max(*green).max(*blue);
        let peak = u16::from(*alpha);
        [*red, *green, *blue] = match *alpha {
            0..FAINT => unseen,
            _ => [*red, *green, *blue].map(|channel| ((u16::from(channel) * 255 + peak / 2) / peak) as u8),
        };
    }
}
