//! A stinger's cover: the background pours down with the rain until nothing shows through, then drains away.

use image::{Rgba, RgbaImage};

use super::alpha::ground_for;
use crate::settings::paint::Solid;

/// As shares of the stinger: when the cover starts to come, and is whole. It leaves the same way.
const COVERING: (f32, f32) = (0.08, 0.42);
/// The cover falls in this many strips across the longer side, the last this much of its time after the first.
const STRIPS: u32 = 80;
const STAGGER: f32 = 0.4;
/// The height of its soft edge, as a share of the frame's.
const EDGE: f32 = 0.3;

/// The first frame that is wholly opaque, and the last, which is wholly clear.
pub fn plain_frames(frames: u32) -> [u32; 2] {
    [(COVERING.1 * (frames - 1) as f32).ceil() as u32, frames - 1]
}

/// Lays `frame`, which has straight alpha, over the cover as it is at `progress`, from 0 to 1.
pub fn cover(frame: &mut RgbaImage, progress: f32, Solid(background): Solid) {
    let ((start, whole), Solid([ground, ..])) = (COVERING, ground_for(Solid(background)));
    let (coming, leaving) =
        ((progress - start) / (whole - start), (progress - (1.0 - whole)) / (whole - start));
    let (strip_width, height) = ((frame.width().max(frame.height()) / STRIPS).max(1), frame.height() as f32);
    for (x, y, Rgba(pixel)) in frame.enumerate_pixels_mut() {
        let lag =
            STAGGER * ((x / strip_width).wrapping_pow(2).wrapping_mul(0x9E37_79B1) >> 24) as f32 / 255.0;
        let passed = |share: f32| {
            (((share - lag) / (1.0 - STAGGER) * (1.0 + EDGE) - y as f32 / height) / EDGE).clamp(0.0, 1.0)
        };
        let (over, under) = (f32::from(pixel[3]) / 255.0, passed(coming) * (1.0 - passed(leaving)));
        let alpha = over + under * (1.0 - over);
        if alpha > 0.0 {
            // What backs the writing was drawn in plain black or white, and has to match the cover.
            let backing =
                1.0 - f32::from((pixel[0] ^ ground).max(pixel[1] ^ ground).max(pixel[2] ^ ground)) / 255.0;
            let mixed = |channel: usize| {
                let cover = f32::from(background[channel]);
                (f32::from(pixel[channel]) + backing * (cover - f32::from(ground))) * over
                    + cover * (alpha - over)
            };
            *pixel = [mixed(0) / alpha, mixed(1) / alpha, mixed(2) / alpha, alpha * 255.0]
                .map(|level| level.round() as u8);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_backing_of_a_title_takes_the_covers_color_and_its_ink_does_not() {
        let mut frame = RgbaImage::from_raw(2, 1, vec![255, 255, 255, 200, 0, 80, 0, 255]).unwrap();
        cover(&mut frame, 0.5, Solid([244, 239, 227]));
        assert_eq!(*frame, [244, 239, 227, 255, 0, 80, 0, 255]);
    }

    #[test]
    fn it_is_clear_at_both_ends_and_whole_around_the_middle() {
        for (progress, alpha) in [(0.0, 0), (0.43, 255), (0.5, 255), (0.57, 255), (1.0, 0)] {
            let mut frame = RgbaImage::new(160, 90);
            cover(&mut frame, progress, Solid::BLACK);
            assert!(frame.pixels().all(|pixel| pixel[3] == alpha), "{progress}");
        }
    }
}
