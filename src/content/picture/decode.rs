//! Reads a picture by what is in it, whatever its name says.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage, imageops};
use resvg::{tiny_skia, usvg};

use crate::platform::files::read_limited;

const MAX_BYTES: u64 = 32 << 20;
const MAX_SVG_BYTES: usize = 2 << 20;
const MAX_SIDE: u32 = 8192;
/// Glyphs can show no finer detail than this many pixels across.
const DETAIL: u32 = 768;
const STAND_IN_FAMILIES: [&str; 4] = ["Arial", "Liberation Sans", "Noto Sans", "DejaVu Sans"];

/// Upright, premultiplied, and [`DETAIL`] pixels on its longer side.
pub fn decode(path: &str) -> Result<RgbaImage> {
    let bytes = read_limited(path.as_ref(), MAX_BYTES)?;
    let reader = ImageReader::new(Cursor::new(&bytes)).with_guessed_format()?;
    if reader.format().is_none() {
        return decode_svg(&bytes);
    }
    let mut decoder = reader.into_decoder().context("it is damaged, or not a PNG, JPEG, WebP, GIF or SVG")?;
    let (width, height) = decoder.dimensions();
    ensure!(width.max(height) <= MAX_SIDE, "{width}x{height} is over the limit of {MAX_SIDE} pixels a side");
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder).context("it is damaged")?.into_rgba8();
    // Otherwise the colors hidden in clear pixels would bleed in as it is scaled.
    for image::Rgba([red, green, blue, alpha]) in image.pixels_mut().filter(|pixel| pixel[3] < u8::MAX) {
        [*red, *green, *blue] =
            [*red, *green, *blue].map(|level| (u16::from(level) * u16::from(*alpha) / 255) as u8);
    }
    let image = DynamicImage::from(image);
    let mut image = match width.max(height) > 2 * DETAIL {
        true => image.thumbnail(DETAIL, DETAIL),
        false => image.resize(DETAIL, DETAIL, imageops::Triangle),
    };
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

fn decode_svg(bytes: &[u8]) -> Result<RgbaImage> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    ensure!(text.contains("<svg"), "it is not a PNG, JPEG, WebP, GIF or SVG");
    ensure!(bytes.len() <= MAX_SVG_BYTES, "it is over an SVG's limit of 2 MiB");
    let fonts = usvg::FontdbResolver::new(installed_fonts);
    let resolvers = usvg::Resolvers { font: &fonts, ..Default::default() };
    // As if it were inside another SVG, where it may read no file that it names.
    let tree = usvg::Tree::from_data_nested(text.as_bytes(), &Default::default(), &resolvers)
        .context("it is damaged")?;
    let scale = DETAIL as f32 / tree.size().width().max(tree.size().height());
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|side| ((side * scale).round() as u32).max(1));
    let mut pixmap = tiny_skia::Pixmap::new(width, height).context("it has no size")?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    RgbaImage::from_raw(width, height, pixmap.take()).context("it has no size")
}

/// Text whose family is not installed is drawn in the serif one, so that has to be one which is.
fn installed_fonts() -> usvg::fontdb::Database {
    let mut fonts = usvg::fontdb::Database::new();
    fonts.load_system_fonts();
    let is_installed =
        |name: &&str| fonts.faces().any(|face| face.families.iter().any(|(family, _)| family == name));
    if let Some(family) = STAND_IN_FAMILIES.into_iter().find(is_installed) {
        fonts.set_serif_family(family);
    }
    fonts
}
