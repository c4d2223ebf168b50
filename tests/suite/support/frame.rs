//! Real frames, and measures of them.

use std::time::Duration;

use bevy::math::UVec2;
use image::{DynamicImage, RgbImage, imageops};
use matrix_rain::internals::{DiskFiles, Offscreen, OffscreenRain, Settings};

pub struct Renderer(pub Offscreen);

impl Renderer {
    pub fn new(settings: &str, width: u32, height: u32) -> Self {
        Self::of(super::settings(settings), UVec2::new(width, height), true)
    }

    pub fn of(settings: Settings, size: UVec2, saves_power: bool) -> Self {
        let rain = OffscreenRain { settings, size, seed: 7, files: DiskFiles::InProcess, saves_power };
        Self(rain.start(|_| {}).unwrap())
    }

    pub fn change_to(&mut self, settings: &str) {
        let (world, settings) = (self.0.app.world_mut(), super::settings(settings));
        world.insert_resource(super::load(&settings).unwrap());
        world.insert_resource(settings);
    }

    pub fn at(&mut self, seconds: f64) -> Frame {
        self.0.draw(Duration::from_secs_f64(seconds)).unwrap();
        self.0.canvas.read_back();
        Frame(DynamicImage::from(self.0.canvas.collect().unwrap().into_rgba()).into_rgb8())
    }

    /// The rain's difference from the background.
    pub fn rain_at(&mut self, seconds: f64) -> Frame {
        let background = self.0.app.world().resource::<Settings>().background.0;
        self.at(seconds).against(background)
    }

    /// The frame at time 0 under other settings, without opening the GPU again.
    pub fn with(&mut self, settings: &str) -> Frame {
        self.change_to(settings);
        // New pipelines compile on first use.
        self.at(0.0);
        self.at(0.0)
    }
}

#[derive(Clone, PartialEq)]
pub struct Frame(pub RgbImage);

pub fn peak(pixel: [u8; 3]) -> u8 {
    pixel[0].max(pixel[1]).max(pixel[2])
}

/// No part of the green rain is, so titles and pictures of this color can be told from it.
pub fn is_magenta([red, green, blue]: [u8; 3]) -> bool {
    red.min(blue) > 140 && red.min(blue) - 40 > green
}

impl Frame {
    pub fn open(path: impl AsRef<std::path::Path>) -> Self {
        Self(image::open(path).unwrap().into_rgb8())
    }

    pub fn pixels(&self) -> impl Iterator<Item = [u8; 3]> {
        self.0.pixels().map(|pixel| pixel.0)
    }

    pub fn count(&self, test: impl Fn([u8; 3]) -> bool) -> usize {
        self.pixels().filter(|pixel| test(*pixel)).count()
    }

    pub fn share(&self, test: impl Fn([u8; 3]) -> bool) -> f64 {
        self.count(test) as f64 / self.0.pixels().len() as f64
    }

    pub fn black(&self) -> f64 {
        self.share(|pixel| peak(pixel) <= 8)
    }

    pub fn bright(&self) -> f64 {
        self.share(|pixel| peak(pixel) > 128)
    }

    /// The mean of each pixel's largest channel.
    pub fn light(&self) -> f64 {
        self.pixels().map(|pixel| f64::from(peak(pixel))).sum::<f64>() / self.0.pixels().len() as f64
    }

    /// How far each pixel is from `background`, so that any look can be measured as light on black.
    pub fn against(mut self, background: [u8; 3]) -> Self {
        for pixel in self.0.pixels_mut() {
            pixel.0 = std::array::from_fn(|channel| pixel.0[channel].abs_diff(background[channel]));
        }
        self
    }

    pub fn crop(&self, x: u32, y: u32, width: u32, height: u32) -> Self {
        Self(imageops::crop_imm(&self.0, x, y, width, height).to_image())
    }

    /// The left, top, width and height of the pixels that pass `test`.
    pub fn bounds(&self, test: impl Fn([u8; 3]) -> bool) -> [u32; 4] {
        let found =
            self.0.enumerate_pixels().filter(|(.., pixel)| test(pixel.0)).map(|(x, y, _)| [x, y, x, y]);
        let joined = found.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
        let [left, top, right, bottom] = joined.expect("no such pixel");
        [left, top, right + 1 - left, bottom + 1 - top]
    }

    /// Of the pixels that pass `test` in either frame, the share that pass in both.
    pub fn overlap(&self, other: &Self, test: impl Fn([u8; 3]) -> bool) -> f64 {
        let pairs = || self.pixels().zip(other.pixels()).map(|(a, b)| (test(a), test(b)));
        pairs().filter(|(a, b)| *a && *b).count() as f64 / pairs().filter(|(a, b)| *a || *b).count() as f64
    }

    /// The light in each of `count` strips across, then in each down.
    pub fn strips(&self, count: u32) -> Vec<f64> {
        let (width, height) = self.0.dimensions();
        let across = (0..count).map(|index| self.crop(width * index / count, 0, width / count, height));
        let down = (0..count).map(|index| self.crop(0, height * index / count, width, height / count));
        across.chain(down).map(|strip| strip.light()).collect()
    }

    /// The mean difference per channel, in levels.
    pub fn difference(&self, other: &Self) -> f64 {
        assert_eq!(self.0.dimensions(), other.0.dimensions());
        self.0.iter().zip(other.0.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>()
            / self.0.len() as f64
    }
}
