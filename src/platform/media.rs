//! Where screenshots and videos go, and how a picture is encoded.

use std::{io, path::PathBuf};

use anyhow::{Context, Result};
use image::{DynamicImage, ImageFormat};

/// The user's folder in which a screenshot or an export is saved.
#[derive(Clone, Copy)]
pub enum MediaFolder {
    Pictures,
    Videos,
}

impl MediaFolder {
    /// A path in this folder, named after the current date and time.
    pub fn new_path(self, extension: &str) -> Result<PathBuf> {
        let (known, usual_name) = match self {
            Self::Pictures => (dirs::picture_dir(), "Pictures"),
            Self::Videos => (dirs::video_dir(), "Videos"),
        };
        let folder =
            known.or_else(|| Some(dirs::home_dir()?.join(usual_name))).context("there is no home folder")?;
        let moment = jiff::ZonedDateTime::now().strftime("%Y%m%d-%H%M%S%.3f").to_string();
        Ok(folder.join(format!("matrix-rain-{moment}.{extension}")))
    }
}

/// Encodes a PNG in memory. A buffered writer to a file would lose the error of its last write to a full disk.
pub fn png_bytes(image: &DynamicImage) -> Result<Vec<u8>> {
    let mut png = io::Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png)?;
    Ok(png.into_inner())
}
