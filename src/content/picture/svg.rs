//! Draws an SVG, plain or gzipped.

use std::{borrow::Cow, io::Read, sync::Mutex};

use anyhow::{Context, Result, bail, ensure};
use image::RgbaImage;
use resvg::{tiny_skia, usvg};

use super::{
    decode::{DETAIL, Decoded, NOT_A_PICTURE},
    svg_colors,
};

pub(super) const MAX_BYTES: usize = 2 << 20;
/// The parser and the renderer both recurse, and this many levels fit in an ordinary thread's stack.
pub(super) const MAX_DEPTH: usize = 200;
/// A warning quotes at most this many characters of a link or a media type.
const MAX_QUOTED_CHARACTERS: usize = 100;

/// Loads the fonts for an SVG's text. It is called only if the SVG has text.
pub type SvgFonts = fn() -> usvg::fontdb::Database;

pub fn decode(bytes: &[u8], fonts: SvgFonts) -> Result<Decoded> {
    let bytes = unpacked(bytes)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(text.contains("<svg"), NOT_A_PICTURE);
    ensure!(bytes.len() <= MAX_BYTES, "it is over an SVG's limit of 2 MiB");
    let (tree, warning) = parse(&svg_colors::made_plain(&text)?, fonts)?;

    let scale = DETAIL as f32 / tree.size().width().max(tree.size().height());
    let [width, height] = [tree.size().width(), tree.size().height()]
        .map(|side| ((side * scale).round() as u32).clamp(1, DETAIL));
    let mut pixmap = tiny_skia::Pixmap::new(width, height).context("it has no size")?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    Ok(Decoded {
        image: RgbaImage::from_raw(width, height, pixmap.take()).context("it has no size")?,
        warning,
    })
}

/// Unpacks a gzipped SVG, stopping one byte past `MAX_BYTES`. Other bytes are returned unchanged.
fn unpacked(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    if !bytes.starts_with(b"\x1f\x8b") {
        return Ok(bytes.into());
    }
    let mut unpacked = Vec::new();
    let mut reader = flate2::read::GzDecoder::new(bytes).take(MAX_BYTES as u64 + 1);
    reader.read_to_end(&mut unpacked).context("it is damaged or cut short")?;
    Ok(unpacked.into())
}

/// Reads no file that the SVG names. Also returns a warning about the first image that is left out.
fn parse(text: &str, fonts: SvgFonts) -> Result<(usvg::Tree, Option<String>)> {
    let first_warning = Mutex::new(None);
    let note = |warning: String| {
        if let Ok(mut first_warning) = first_warning.lock() {
            first_warning.get_or_insert(warning);
        }
    };
    let read_embedded = usvg::ImageHrefResolver::default_data_resolver();
    let image_href = usvg::ImageHrefResolver {
        resolve_data: Box::new(|kind, bytes, options, resolvers| {
            let image = read_embedded(kind, bytes, options, resolvers);
            if image.is_none() {
                note(format!(
                    "an image in it, of type {}, cannot be read; embed a PNG instead",
                    shortened(kind)
                ));
            }
            image
        }),
        resolve_string: Box::new(|link, _, _| {
            note(format!("it links to {}, which is not read; embed that image in the SVG", shortened(link)));
            None
        }),
    };
    let fonts = usvg::FontdbResolver::new(fonts);
    // Through `use`, elements can nest more deeply than they are written.
    let options = usvg::Options { max_depth: MAX_DEPTH as u32, ..Default::default() };
    let parsed = usvg::Tree::from_str(text, &options, &usvg::Resolvers { image_href, font: &fonts });
    let tree = match parsed {
        Err(usvg::Error::ElementsLimitReached) => {
            bail!(
                "with what it reuses, it is over an SVG's limit of {MAX_DEPTH} levels or a million elements"
            )
        }
        parsed => parsed.context("it is damaged")?,
    };
    Ok((tree, first_warning.into_inner().unwrap_or_default()))
}

fn shortened(text: &str) -> String {
    format!("{:?}", text.chars().take(MAX_QUOTED_CHARACTERS).collect::<String>())
}

/// Text whose family is missing is drawn in the serif family, so the built-in font is registered as that.
pub fn built_in_svg_fonts() -> usvg::fontdb::Database {
    let mut fonts = usvg::fontdb::Database::new();
    fonts.load_font_data(crate::content::fonts::BUILT_IN.to_vec());
    fonts.set_serif_family("Rain Code");
    fonts
}
