//! A stinger's cover: the background pours down with the rain until nothing shows through, then drains away.

use image::{Rgba, RgbaImage};

use super::alpha::ground_for;
use crate::settings::paint::Solid;

/// When the cover starts to arrive and when it is whole, as shares of the stinger's length.
/// It leaves the same way.
const COVER_STARTS: f32 = 0.08;
const COVER_IS_WHOLE: f32 = 0.42;
/// The cover falls in vertical strips. This many would fit across the frame's longer side.
const STRIPS: u32 = 80;
/// How far the last strip lags behind the first, as a share of the time that the cover takes to arrive.
const STAGGER: f32 = 0.4;
/// The height of the cover's soft edge, as a share of the frame's height.
const EDGE: f32 = 0.3;

/// The first frame that is wholly opaque, and the last, which is wholly clear.
pub fn opaque_and_clear_frames(frames: u32) -> [u32; 2] {
    [(COVER_IS_WHOLE * (frames - 1) as f32).ceil() as u32, frames - 1]
}

/// Lays `frame`, which has straight alpha, over the cover as it is at `progress`, from 0 to 1.
pub fn cover(frame: &mut RgbaImage, progress: f32, Solid(background): Solid) {
    let Solid([ground, ..]) = ground_for(Solid(background));
    // How far the cover has arrived and how far it has left. Each passes from 0 to 1.
    let arriving = (progress - COVER_STARTS) / (COVER_IS_WHOLE - COVER_STARTS);
    let leaving = (progress - (1.0 - COVER_IS_WHOLE)) / (COVER_IS_WHOLE - COVER_STARTS);
    let strip_width = (frame.width().max(frame.height()) / STRIPS).max(1);
    let height = frame.height() as f32;
    for (x, y, Rgba(pixel)) in frame.enumerate_pixels_mut() {
        let lag = lag_of(x / strip_width);
        // How much of a falling soft edge has passed this pixel, from 0 to 1.
        let passed = |share: f32| {
            let edge_bottom = (share - lag) / (1.0 - STAGGER) * (1.0 + EDGE);
            ((edge_bottom - y as f32 / height) / EDGE).clamp(0.0, 1.0)
        };
        let rain_alpha = f32::from(pixel[3]) / 255.0;
        let cover_alpha = passed(arriving) * (1.0 - passed(leaving));
        let alpha = rain_alpha + cover_alpha * (1.0 - rain_alpha);
        if alpha > 0.0 {
            // The backing behind text was drawn in plain black or white, and is recolored to match the cover.
            let backing =
                1.0 - f32::from((pixel[0] ^ ground).max(pixel[1] ^ ground).max(pixel[2] ^ ground)) / 255.0;
            let mixed = |channel: usize| {
                let cover = f32::from(background[channel]);
                let recolored = f32::from(pixel[channel]) + backing * (cover - f32::from(ground));
                recolored * rain_alpha + cover * (alpha - rain_alpha)
            };
            *pixel = [mixed(0) / alpha, mixed(1) / alpha, mixed(2) / alpha, alpha * 255.0]
                .map(|level| level.round() as u8);
        }
    }
}

/// A strip's lag, from 0 to `STAGGER`. It is a hash of the strip's index, so it is the same in every frame.
fn lag_of(strip: u32) -> f32 {
    let hash_byte = strip.wrapping_pow(2).wrapping_mul(0x9E37_79B1) >> 24;
    STAGGER * hash_byte as f32 / 255.0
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
