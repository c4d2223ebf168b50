//! Real transparency, from a picture of light on black or of ink on white.

use image::RgbaImage;

use crate::settings::paint::Solid;

/// Below this alpha a pixel's own hue is mostly rounding error.
const FAINT: u8 = 2;

/// The ground: plain black or white, which is drawn on in place of `background` and removed afterwards.
pub fn ground_for(background: Solid) -> Solid {
    if background.is_light() { Solid::WHITE } else { Solid::BLACK }
}

/// Takes a pixel's greatest difference from the `ground` as its alpha, and deepens its color to match.
/// Laid over that ground, the result gives the frame back, and over any other color it has no fringe.
/// Where the frame's own alpha is higher, as behind text, that alpha is kept.
pub fn remove_ground(frame: &mut RgbaImage, ground: Solid) {
    // Against black this changes nothing, and against white it inverts.
    let flip = |channel: u8| channel ^ ground.0[0];
    for image::Rgba([red, green, blue, alpha]) in frame.pixels_mut() {
        let light = [*red, *green, *blue].map(flip);
        *alpha = light[0].max(light[1]).max(light[2]).max(*alpha);
        let peak = u16::from(*alpha).max(1);
        [*red, *green, *blue] =
            light.map(|channel| flip(((u16::from(channel) * 255 + peak / 2) / peak) as u8));
    }
    bleed_colors(frame);
}

/// Gives each invisible pixel the color of a visible one nearby, since codecs and scalers blend
/// neighbours' colors.
fn bleed_colors(frame: &mut RgbaImage) {
    let width = frame.width() as usize;
    let (pixels, _) = frame.as_chunks_mut::<4>();
    let is_visible = |pixel: &[u8; 4]| pixel[3] >= FAINT;
    let Some(mut source) = pixels.iter().copied().find(is_visible) else { return };
    for index in 0..pixels.len() {
        // The pixel itself, then those to the right, below and above. If none is visible, the last source stays.
        let candidates = [index, index + 1, index + width, index.wrapping_sub(width)];
        if let Some(visible) =
            candidates.into_iter().filter_map(|near| pixels.get(near).copied()).find(is_visible)
        {
            source = visible;
        }
        pixels[index][..3].copy_from_slice(&source[..3]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn without_ground(pixels: &[[u8; 3]], ground: Solid) -> Vec<[u8; 4]> {
        let bytes = pixels.iter().flat_map(|&[red, green, blue]| [red, green, blue, 0]).collect();
        let mut frame = RgbaImage::from_raw(pixels.len() as u32, 1, bytes).unwrap();
        remove_ground(&mut frame, ground);
        frame.pixels().map(|pixel| pixel.0).collect()
    }

    #[test]
    fn light_and_ink_both_come_off_and_clear_pixels_take_their_neighbours_color() {
        assert_eq!(
            without_ground(&[[128, 0, 0], [0; 3], [0; 3], [0, 0, 64]], Solid::BLACK),
            [[255, 0, 0, 128], [255, 0, 0, 0], [0, 0, 255, 0], [0, 0, 255, 64]]
        );
        assert_eq!(
            without_ground(&[[127, 127, 255], [255; 3]], Solid::WHITE),
            [[0, 0, 255, 128], [0, 0, 255, 0]]
        );
    }
}
