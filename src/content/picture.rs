//! The picture that shows through as the brightness of the rain.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use bevy::math::Vec2;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageReader, Luma};

use crate::platform::files::read_limited;

pub const MAX_PICTURE_BYTES: u64 = 32 << 20;
pub const MAX_PICTURE_SIDE: u32 = 8192;
/// Glyphs can show no finer detail than this many samples across.
const DETAIL: u32 = 256;
/// A picture with nothing brighter is a dark logo, so its outline is what counts.
const DARK: u8 = 64;

pub struct Picture {
    pub(super) path: String,
    light: GrayImage,
}

impl Picture {
    pub(super) fn load(path: &str) -> Result<Self> {
        let bytes = read_limited(path.as_ref(), MAX_PICTURE_BYTES)?;
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
        let mut decoder = reader.into_decoder().context("it is not a readable PNG or JPEG")?;
        let (width, height) = decoder.dimensions();
        ensure!(
            width.max(height) <= MAX_PICTURE_SIDE,
            "{width}x{height} is over the limit of {MAX_PICTURE_SIDE} pixels a side"
        );
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder).context("it is damaged")?;
        image = image.resize(DETAIL, DETAIL, image::imageops::Triangle);
        image.apply_orientation(orientation);

        let image = image.into_luma_alpha8();
        let visible = |[light, alpha]: [u8; 2]| (u16::from(light) * u16::from(alpha) / 255) as u8;
        let peak = image.pixels().map(|pixel| visible(pixel.0)).max().unwrap_or(0).max(1);
        let is_dark_logo = peak < DARK && image.pixels().any(|pixel| pixel[1] < 128);
        let light = GrayImage::from_fn(image.width(), image.height(), |x, y| {
            let pixel = image[(x, y)];
            Luma([if is_dark_logo {
                pixel[1]
            } else {
                (u16::from(visible(pixel.0)) * 255 / u16::from(peak)) as u8
            }])
        });
        Ok(Self { path: path.into(), light })
    }

    /// From 0 to 1 at `point` of a field, with the whole picture fitted into its middle.
    pub fn light_at(&self, point: Vec2, half_extent: Vec2) -> f32 {
        let size = Vec2::new(self.light.width() as f32, self.light.height() as f32);
        let texel = point * (size / (half_extent * 2.0)).max_element() + (size - 1.0) / 2.0;
        let at = |x: f32, y: f32| {
            let pixel =
                (x >= 0.0 && y >= 0.0).then(|| self.light.get_pixel_checked(x as u32, y as u32)).flatten();
            pixel.map_or(0.0, |pixel| f32::from(pixel[0]) / 255.0)
        };
        let (corner, share) = (texel.floor(), texel - texel.floor());
        let row = |y| at(corner.x, y) * (1.0 - share.x) + at(corner.x + 1.0, y) * share.x;
        row(corner.y) * (1.0 - share.y) + row(corner.y + 1.0) * share.y
    }
}
