//! Decodes a picture. Its format is detected from its contents, whatever its name says.

use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage, imageops};

use super::{
    jpeg,
    svg::{self, SvgFonts},
};

const MAX_SIDE: u32 = 8192;
/// The size of the largest picture, `MAX_SIDE` pixels square, with four channels of 16 bits.
const MAX_PIXEL_BYTES: u64 = 512 << 20;
/// Glyphs can show no finer detail than this many pixels across.
pub(super) const DETAIL: u32 = 768;
pub(super) const NOT_A_PICTURE: &str = "it is not a PNG, JPEG, WebP, GIF, SVG, ICO, BMP or TIFF";

/// Common formats that cannot be read: the byte offset of the format's mark, the mark, and the format's name.
const UNREADABLE_FORMATS: [(usize, &[u8], &str); 8] = [
    (4, b"ftypavi", "AVIF"),
    (4, b"ftyphe", "HEIC"),
    (4, b"ftypmif1", "HEIC or AVIF"),
    (4, b"ftyp", "a video"),
    (4, b"JXL ", "JPEG XL"),
    (0, b"\xff\x0a", "JPEG XL"),
    (0, b"%PDF", "a PDF"),
    (0, b"8BPS", "a Photoshop file"),
];

pub struct Decoded {
    /// Upright, premultiplied, and `DETAIL` pixels on its longer side.
    pub image: RgbaImage,
    /// A warning that names a part which could not be drawn, and says what to do.
    pub warning: Option<String>,
}

pub fn decode(bytes: &[u8], svg_fonts: SvgFonts) -> Result<Decoded> {
    let has_mark = |at: usize, mark: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
    if let Some((.., name)) = UNREADABLE_FORMATS.into_iter().find(|&(at, mark, _)| has_mark(at, mark)) {
        bail!("it is {name}, which cannot be read; save it as a PNG or a JPEG");
    }
    match image::guess_format(bytes) {
        Ok(format) => Ok(Decoded { image: decode_pixels(bytes, format)?, warning: None }),
        Err(_) => svg::decode(bytes, svg_fonts),
    }
}

fn decode_pixels(bytes: &[u8], format: ImageFormat) -> Result<RgbaImage> {
    ensure!(format.reading_enabled(), NOT_A_PICTURE);
    ensure!(
        format != ImageFormat::Jpeg || jpeg::is_whole(bytes),
        "it is cut short; copy or download it again"
    );
    let mut decoder = with_plain_cause(ImageReader::with_format(Cursor::new(bytes), format).into_decoder())?;
    let (width, height) = decoder.dimensions();
    ensure!(width.max(height) <= MAX_SIDE, "{width}x{height} is over the limit of {MAX_SIDE} pixels a side");
    ensure!(width.min(height) > 0, "it has no size");
    ensure!(
        decoder.total_bytes() <= MAX_PIXEL_BYTES,
        "its pixels are over the limit of 512 MiB; save it with 8 bits a channel"
    );
    let orientation = with_plain_cause(decoder.orientation())?;
    let mut image = with_plain_cause(DynamicImage::from_decoder(decoder))?;
    premultiply(&mut image);
    let mut image = if width.max(height) > 2 * DETAIL {
        image.thumbnail(DETAIL, DETAIL)
    } else {
        image.resize(DETAIL, DETAIL, imageops::Triangle)
    };
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

fn with_plain_cause<T>(result: Result<T, ImageError>) -> Result<T> {
    let cause = match &result {
        Err(ImageError::Unsupported(_)) => "this kind of it cannot be read, so save it as a PNG or a JPEG",
        Err(ImageError::IoError(_)) => "it is damaged or cut short",
        _ => "it is damaged",
    };
    result.context(cause)
}

/// Multiplies colors by alpha, so that the colors hidden in clear pixels do not bleed in during scaling.
/// It works in place, since a copy of the largest picture would double the memory.
fn premultiply(image: &mut DynamicImage) {
    fn scale<Level: Copy>(levels: &mut [Level], channels: usize, times: fn(Level, Level) -> Level) {
        for pixel in levels.chunks_exact_mut(channels) {
            for channel in 0..channels - 1 {
                pixel[channel] = times(pixel[channel], pixel[channels - 1]);
            }
        }
    }
    let times_u8 = |level, alpha| (u16::from(level) * u16::from(alpha) / 255) as u8;
    let times_u16 = |level, alpha| (u32::from(level) * u32::from(alpha) / 65_535) as u16;
    match image {
        DynamicImage::ImageLumaA8(pixels) => scale(pixels, 2, times_u8),
        DynamicImage::ImageRgba8(pixels) => scale(pixels, 4, times_u8),
        DynamicImage::ImageLumaA16(pixels) => scale(pixels, 2, times_u16),
        DynamicImage::ImageRgba16(pixels) => scale(pixels, 4, times_u16),
        // `thumbnail` rounds as if levels were whole numbers (`thumbnail_sample_block` in the `image` crate's
        // `src/imageops/sample.rs`), so floats are converted first.
        DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_) => {
            *image = image.to_rgba8().into();
            premultiply(image);
        }
        _ => {}
    }
}
