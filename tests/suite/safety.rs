//! Flashing and burn-in, measured on rendered frames.

use bevy::color::{ColorToPacked, LinearRgba, Luminance, Srgba};
use matrix_rain::internals::{Drifting, Palette, Settings};

use crate::support::{
    Home, LOGO,
    frame::{Frame, Renderer, peak},
};

/// WCAG 2.3.1 counts a flash when a quarter of a 10 degree field, which is a ninth of the screen,
/// swings by a tenth of full luminance (or by 20 of its 320 units of saturated red) and back. Each
/// patch here is that quarter. Averaging over it leaves out fine, balanced patterns, as WCAG does.
const PATCHES_ACROSS: u32 = 6;
const LUMINANCE_SWING: f32 = 0.1;
const RED_SWING: f32 = 20.0 / 320.0;
const FPS: usize = 30;

/// Mean luminance, then mean saturated red, of each patch, in units of a swing.
fn patches(frame: &Frame) -> Vec<f32> {
    let (width, height) = (frame.0.width() / PATCHES_ACROSS, frame.0.height() / PATCHES_ACROSS);
    let linear: Vec<f32> =
        (0..=255).map(|level| LinearRgba::from(Srgba::from_u8_array([level; 4])).red).collect();
    (0..PATCHES_ACROSS * PATCHES_ACROSS)
        .flat_map(|index| {
            let patch =
                frame.crop(index % PATCHES_ACROSS * width, index / PATCHES_ACROSS * height, width, height);
            let (mut luminance, mut redness) = (0.0, 0.0);
            for [red, green, blue] in
                patch.pixels().map(|pixel| pixel.map(|level| linear[usize::from(level)]))
            {
                luminance += LinearRgba::rgb(red, green, blue).luminance();
                redness += (red - green - blue).max(0.0);
            }
            [luminance / LUMINANCE_SWING, redness / RED_SWING].map(|sum| sum / (width * height) as f32)
        })
        .collect()
}

/// Changes of direction by a whole swing. Two make a flash.
fn swings(levels: impl Iterator<Item = f32>) -> usize {
    let (mut low, mut high, mut rising, mut count) = (f32::MAX, f32::MIN, None, 0);
    for level in levels {
        (low, high) = (low.min(level), high.max(level));
        if (level - low >= 1.0 && rising != Some(true)) || (high - level >= 1.0 && rising != Some(false)) {
            (rising, low, high, count) = (Some(level == high), level, level, count + 1);
        }
    }
    count
}

#[test]
fn the_flash_meter_counts_a_strobe() {
    assert_eq!(swings([0.0, 1.2, 0.1, 1.3, 1.0, 2.0, 0.5].into_iter()), 4);
    assert_eq!(swings([0.0, 0.9, 0.0, 0.9].into_iter()), 0);
}

fn assert_no_flashing(seconds: usize, width: u32, height: u32) {
    let schemes = Palette::NAMES.map(|name| format!("color={name}"));
    let presets = crate::support::presets().into_iter().skip(1).map(|name| format!("preset={name}"));
    for (look, keys_held) in
        schemes.into_iter().chain(presets).map(|look| (look, false)).chain([(String::new(), true)])
    {
        let mut renderer = Renderer::new(&format!("{look} density=10"), width, height);
        let measure = |index: usize| {
            if keys_held {
                // Only + and - repeat. This is each in turn at 30 a second.
                renderer.0.app.world_mut().resource_mut::<Settings>().density =
                    1 + (index as u32 % 18).abs_diff(9);
            }
            patches(&renderer.at(index as f64 / FPS as f64))
        };
        let frames: Vec<Vec<f32>> = (0..seconds * FPS).map(measure).collect();
        let in_second = |second: &[Vec<f32>]| {
            (0..second[0].len()).map(|patch| swings(second.iter().map(|frame| frame[patch]))).max().unwrap()
        };
        assert!(frames.iter().all(|frame| frame.iter().any(|level| *level > 0.1)), "{look} is black");
        let worst = frames.windows(FPS).map(in_second).max().unwrap();
        println!("{look:18} keys held: {keys_held:5}  most swings in a second: {worst}");
        assert!(worst <= 2, "{look}: more than one flash in a second");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn nothing_flashes() {
    assert_no_flashing(1, 640, 360);
}

#[test]
#[ignore = "a long trial"]
fn long_trial_nothing_flashes() {
    assert_no_flashing(5, 1280, 720);
}

/// Over ten minutes, every pixel must be near the background at some time, and far from it for at most 38% of the time.
fn assert_no_pixel_stays_lit(looks: impl IntoIterator<Item = String>, samples: u32, width: u32, height: u32) {
    for look in looks {
        let mut renderer = Renderer::new(&look, width, height);
        // As in the screensaver.
        renderer.0.app.insert_resource(Drifting);
        let mut history = vec![(u8::MAX, 0); (width * height) as usize];
        for sample in 0..samples {
            for ((darkest, bright), pixel) in history
                .iter_mut()
                .zip(renderer.rain_at(f64::from(sample) * 601.0 / f64::from(samples)).pixels())
            {
                (*darkest, *bright) = ((*darkest).min(peak(pixel)), *bright + u32::from(peak(pixel) > 128));
            }
        }
        let (darkest, bright) =
            history.iter().fold((0, 0), |worst, pixel| (worst.0.max(pixel.0), worst.1.max(pixel.1)));
        println!("{look:22} darkest at worst: {darkest:3}  bright for at most {}%", 100 * bright / samples);
        assert!(darkest <= 4 && bright > 0 && bright * 100 <= 38 * samples, "{look}");
    }
}

fn preset_looks() -> impl Iterator<Item = String> {
    crate::support::presets().into_iter().map(|name| format!("preset={name}"))
}

fn written_looks(home: &Home) -> [String; 5] {
    let logo = format!("picture={}", home.write("logo.svg", LOGO).display());
    let both = format!("{logo} title=Acme");
    [&both, &logo, "message=Wake~up,~Neo", "clock=true", "title=Back~soon\\n{clock}"].map(String::from)
}

#[test]
#[ignore = "needs a GPU"]
fn no_pixel_stays_lit_in_any_preset() {
    assert_no_pixel_stays_lit(preset_looks(), 80, 480, 270);
}

/// These come near the limit, so they need all the samples: with fewer, chance takes some pixel past it.
#[test]
#[ignore = "needs a GPU"]
fn no_pixel_stays_lit_by_text_or_a_picture() {
    assert_no_pixel_stays_lit(written_looks(&Home::new()), 300, 480, 270);
}

#[test]
#[ignore = "a long trial"]
fn long_trial_no_pixel_stays_lit_in_any_preset() {
    assert_no_pixel_stays_lit(preset_looks(), 300, 1280, 720);
}

#[test]
#[ignore = "a long trial"]
fn long_trial_no_pixel_stays_lit_by_text_or_a_picture() {
    assert_no_pixel_stays_lit(written_looks(&Home::new()), 300, 1280, 720);
}
