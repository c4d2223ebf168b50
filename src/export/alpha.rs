//! Real transparency, from a picture of light on black or of ink on white.

use image::RgbaImage;

use crate::settings::paint::Solid;

/// Below this alpha a pixel's own hue is mostly rounding error.
const FAINT: u8 = 2;

/// What to draw on in place of `background`, so that it can be taken away.
pub fn ground_for(background: Solid) -> Solid {
    if background.is_light() { Solid::WHITE } else { Solid::BLACK }
}

/// Takes a pixel's greatest difference from the `ground` as its alpha, and deepens its color to match.
/// Laid over that ground it gives the picture back, and elsewhere it leaves no fringe. Where the frame's own
/// alpha is higher, as behind text, that is kept.
pub fn lift(frame: &mut RgbaImage, ground: Solid) {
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

/// Codecs and scalers blend neighbours' colors, so a pixel that cannot be seen takes that of one which can.
fn bleed_colors(frame: &mut RgbaImage) {
    let width = frame.width() as usize;
    let (pixels, _) = frame.as_chunks_mut::<4>();
    let is_seen = |pixel: &[u8; 4]| pixel[3] >= FAINT;
    let Some(mut last) = pixels.iter().copied().find(is_seen) else { return };
    for index in 0..pixels.len() {
        let around = [index, index + 1, index + width, index.wrapping_sub(width)];
        last = around.into_iter().filter_map(|near| pixels.get(near).copied()).find(is_seen).unwrap_or(last);
        pixels[index][..3].copy_from_slice(&last[..3]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lifted(pixels: &[[u8; 3]], ground: Solid) -> Vec<[u8; 4]> {
        let bytes = pixels.iter().flat_map(|&[red, green, blue]| [red, green, blue, 0]).collect();
        let mut frame = RgbaImage::from_raw(pixels.len() as u32, 1, bytes).unwrap();
        lift(&mut frame, ground);
        frame.pixels().map(|pixel| pixel.0).collect()
    }

    #[test]
    fn light_and_ink_both_come_off_and_clear_pixels_take_their_neighbours_color() {
        assert_eq!(
            lifted(&[[128, 0, 0], [0; 3], [0; 3], [0, 0, 64]], Solid::BLACK),
            [[255, 0, 0, 128], [255, 0, 0, 0], [0, 0, 255, 0], [0, 0, 255, 64]]
        );
        assert_eq!(lifted(&[[127, 127, 255], [255; 3]], Solid::WHITE), [[0, 0, 255, 128], [0, 0, 255, 0]]);
    }
}
