//! The picture, made ready to be cut out of a sheet of glyphs.

mod cutout;
mod decode;

use anyhow::Result;
use bevy::math::Vec2;
use image::{RgbaImage, imageops};

/// The clear border round the picture, as a share of its longer side. Its shadow falls there.
const BORDER: f32 = 0.08;

pub struct Picture {
    pub(super) path: String,
    /// It was cut out for a light background.
    pub(super) is_on_light: bool,
    /// Premultiplied sRGB, with the border, and then ever smaller copies.
    pub mips: Vec<RgbaImage>,
    /// Without the border and with it, in lengths of its longer side.
    pub shape: Vec2,
    pub bordered_shape: Vec2,
    /// It has a few flat colors, unlike a photograph.
    pub is_logo: bool,
}

impl Picture {
    pub(super) fn load(path: &str, is_on_light: bool) -> Result<Self> {
        let mut image = cutout::subject_of(decode::decode(path)?)?;
        let is_logo = cutout::is_logo(&image);
        if is_logo {
            cutout::punch_out_enclosed(&mut image, is_on_light);
        } else {
            cutout::stretch_levels(&mut image);
        }
        let (width, height) = image.dimensions();
        let (longer, border) = (width.max(height) as f32, (width.max(height) as f32 * BORDER).ceil() as u32);
        let mut bordered = RgbaImage::new(width + 2 * border, height + 2 * border);
        imageops::replace(&mut bordered, &image, border.into(), border.into());

        let shape_of = |image: &RgbaImage| Vec2::new(image.width() as f32, image.height() as f32) / longer;
        let (shape, bordered_shape) = (shape_of(&image), shape_of(&bordered));
        let halve = |mip: &RgbaImage| {
            (mip.width().min(mip.height()) > 1)
                .then(|| imageops::resize(mip, mip.width() / 2, mip.height() / 2, imageops::Triangle))
        };
        Ok(Self {
            path: path.into(),
            is_on_light,
            mips: std::iter::successors(Some(bordered), halve).collect(),
            shape,
            bordered_shape,
            is_logo,
        })
    }
}
