//! Where the bytes of fonts and pictures come from. The rain itself opens no file.

use std::{collections::HashMap, sync::Arc};

use anyhow::{Context, Result, ensure};

use super::{
    lane::Overtaken,
    picture::{self, Decoded},
};

pub trait Files: Send + Sync {
    /// Fails if the file has more than `limit` bytes.
    fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>>;

    /// Whether this value of the `font` setting names a file, and not a family.
    fn is_file(&self, font: &str) -> bool;

    /// Whether the system's fonts may be searched, for a family or for a character that no other font has.
    fn has_installed_fonts(&self) -> bool {
        false
    }

    fn decode_picture(&self, bytes: &[u8], _: &Overtaken) -> Result<Decoded> {
        picture::decode(bytes, picture::built_in_svg_fonts)
    }
}

/// Files that the host app has supplied as bytes, by name.
#[derive(Clone, Default)]
pub struct HandedFiles(HashMap<String, Arc<[u8]>>);

impl HandedFiles {
    pub fn insert(&mut self, name: &str, bytes: Arc<[u8]>) {
        self.0.insert(name.into(), bytes);
    }
}

impl Files for HandedFiles {
    fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>> {
        let bytes = self.0.get(name).context("no file of that name has been added")?;
        ensure!(bytes.len() as u64 <= limit, "it is over the limit of {} MiB", limit >> 20);
        Ok(bytes.to_vec())
    }

    fn is_file(&self, _: &str) -> bool {
        true
    }
}
