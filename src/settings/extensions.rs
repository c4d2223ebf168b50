//! The file extensions of pictures and fonts.

use std::path::Path;

pub const PICTURE_EXTENSIONS: [&str; 11] =
    ["png", "jpg", "jpeg", "webp", "gif", "svg", "svgz", "ico", "bmp", "tif", "tiff"];
pub const FONT_EXTENSIONS: [&str; 4] = ["ttf", "otf", "ttc", "otc"];

pub fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    let actual = path.as_ref().extension().unwrap_or_default();
    extensions.iter().any(|extension| actual.eq_ignore_ascii_case(extension))
}
