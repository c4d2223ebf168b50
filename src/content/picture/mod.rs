//! The picture, made ready to be cut out of a sheet of glyphs.

mod cutout;
mod decode;
mod jpeg;
mod svg;
mod svg_colors;

use std::sync::Arc;

use anyhow::{Context, Result};
use bevy::math::Vec2;
use image::{RgbaImage, imageops};

pub use decode::{Decoded, decode};
pub use svg::built_in_svg_fonts;

use super::{files::Files, lane::Overtaken};
use crate::settings::paint::Solid;

const MAX_BYTES: u64 = 32 << 20;
/// The clear border round the picture, as a share of its longer side. The picture's shadow falls there.
const BORDER: f32 = 0.08;

/// A picture for each kind of background, so that a change of background does not read the file again.
pub(super) struct PictureCuts {
    on_dark: Arc<Picture>,
    on_light: Arc<Picture>,
}

pub struct Picture {
    /// Premultiplied sRGB, with the border, and then ever smaller copies.
    pub mips: Vec<RgbaImage>,
    /// The picture's width and height without the border, with its longer side as 1.
    pub shape: Vec2,
    /// The width and height with the border, in the same unit.
    pub bordered_shape: Vec2,
    /// Whether the picture has a few flat colors, unlike a photograph.
    pub is_logo: bool,
}

impl PictureCuts {
    /// Also returns a warning if a part of the picture could not be drawn.
    pub fn load(path: &str, files: &dyn Files, overtaken: &Overtaken) -> Result<(Self, Option<String>)> {
        let Decoded { image, warning } = files.decode_picture(&files.read(path, MAX_BYTES)?, overtaken)?;
        let mut subject = cutout::subject_of(image).with_context(|| match &warning {
            Some(warning) => format!("nothing of it can be shown: {warning}"),
            None => "all of it is transparent, so there is nothing to show".into(),
        })?;
        let cuts = if cutout::is_logo(&subject) {
            let [on_dark, on_light] = [false, true].map(|is_on_light| {
                let mut logo = subject.clone();
                cutout::punch_out_enclosed(&mut logo, is_on_light);
                Arc::new(Picture::new(&logo, true))
            });
            Self { on_dark, on_light }
        } else {
            cutout::stretch_levels(&mut subject);
            let photograph = Arc::new(Picture::new(&subject, false));
            Self { on_dark: photograph.clone(), on_light: photograph }
        };
        Ok((cuts, warning))
    }

    pub fn for_background(&self, background: Solid) -> Arc<Picture> {
        if background.is_light() { self.on_light.clone() } else { self.on_dark.clone() }
    }
}

impl Picture {
    fn new(image: &RgbaImage, is_logo: bool) -> Self {
        let (width, height) = image.dimensions();
        let longer = width.max(height) as f32;
        let border = (longer * BORDER).ceil() as u32;
        let mut bordered = RgbaImage::new(width + 2 * border, height + 2 * border);
        imageops::replace(&mut bordered, image, border.into(), border.into());

        let shape_of = |image: &RgbaImage| Vec2::new(image.width() as f32, image.height() as f32) / longer;
        let shape = shape_of(image);
        let bordered_shape = shape_of(&bordered);
        let halve = |mip: &RgbaImage| {
            (mip.width().min(mip.height()) > 1)
                .then(|| imageops::resize(mip, mip.width() / 2, mip.height() / 2, imageops::Triangle))
        };
        Self { mips: std::iter::successors(Some(bordered), halve).collect(), shape, bordered_shape, is_logo }
    }
}
