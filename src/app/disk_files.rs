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

const STAND_IN_FAMILIES: [&str; 4] = ["Arial", "Liberation Sans", "Noto Sans", "DejaVu Sans"];

/// The two differ in where a picture is decoded.
#[derive(Clone, Copy)]
pub enum DiskFiles {
    /// In a child process, with limits. Only the `matrix-rain` program can start one.
    Sandboxed,
    InProcess,
}

impl Files for DiskFiles {
    fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>> {
        Ok(read_limited(name.as_ref(), limit)?)
    }

    /// A font's path has been made absolute by the time that it is a setting.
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

/// Text whose family is not installed is drawn in the serif one, so that has to be one which is.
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
