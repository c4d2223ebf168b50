//! How the names of pictures and fonts end.

use std::path::Path;

pub const PICTURE_EXTENSIONS: [&str; 11] =
    ["png", "jpg", "jpeg", "webp", "gif", "svg", "svgz", "ico", "bmp", "tif", "tiff"];
pub const FONT_EXTENSIONS: [&str; 4] = ["ttf", "otf", "ttc", "otc"];

pub fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    let own = path.as_ref().extension().unwrap_or_default();
    extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
}
