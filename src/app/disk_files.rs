//! Gives the rain the user's files and the system's fonts.

use std::path::Path;

use anyhow::Result;
use resvg::usvg::fontdb::Database;

use super::picture_sandbox;
use crate::{
    content::{
        files::Files,
        loader::Overtaken,
        picture::{self, Decoded},
    },
    platform::files::read_limited,
};

/// Families for SVG text whose own family is not installed, in order of preference.
const STAND_IN_FAMILIES: [&str; 4] = ["Arial", "Liberation Sans", "Noto Sans", "DejaVu Sans"];

/// Reads files from the disk. The variants differ only in where a picture is decoded.
#[derive(Clone, Copy)]
pub enum DiskFiles {
    /// Decodes in a child process, with limits. Only the `matrix-rain` program can start that process.
    Sandboxed,
    InProcess,
}

impl Files for DiskFiles {
    fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>> {
        Ok(read_limited(name.as_ref(), limit)?)
    }

    /// A font's path is made absolute before it becomes a setting, so any other value is not a file.
    fn is_file(&self, font: &str) -> bool {
        Path::new(font).is_absolute()
    }

    fn has_installed_fonts(&self) -> bool {
        true
    }

    fn decode_picture(&self, bytes: &[u8], overtaken: &Overtaken) -> Result<Decoded> {
        match self {
            Self::Sandboxed => picture_sandbox::decode(bytes, overtaken),
            Self::InProcess => picture::decode(bytes, installed_svg_fonts),
        }
    }
}

/// resvg draws text whose family is missing in the serif family, so this sets that to an installed family.
fn installed_svg_fonts() -> Database {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    let is_installed =
        |name: &&str| fonts.faces().any(|face| face.families.iter().any(|(family, _)| family == name));
    if let Some(family) = STAND_IN_FAMILIES.into_iter().find(is_installed) {
        fonts.set_serif_family(family);
    }
    fonts
}
