//! What the settings name outside themselves: fonts, the shapes of glyphs and text, and the picture.

pub mod atlas;
mod digits;
mod distance_field;
mod font_choice;
pub mod fonts;
mod glyphs;
mod lane;
mod lettering;
pub mod loader;
mod outline;
pub mod picture;
pub mod text;

use std::sync::Arc;

use anyhow::{Result, bail};
use bevy::prelude::Resource;

pub use glyphs::Glyphs;

use crate::settings::Settings;
use loader::{Loader, Wish};
use picture::{Decoder, Picture};

/// What the rain is drawn with just now.
#[derive(Resource, Clone)]
pub struct Content {
    pub glyphs: Glyphs,
    pub picture: Option<Arc<Picture>>,
}

impl Content {
    /// Loads on this thread. It fails if anything that the settings name cannot be used.
    pub fn new(settings: &Settings) -> Result<Self> {
        Self::with_warnings(settings, picture::decode_here).map(|(content, _)| content)
    }

    /// The same, with what the user should know about how it came out.
    pub fn with_warnings(settings: &Settings, decoder: Decoder) -> Result<(Self, Vec<String>)> {
        let mut loader = Loader::new(decoder);
        let content = loader.load_now(&Wish::of(settings), settings);
        if let Some(failure) = loader.failures().next() {
            bail!("{}", failure.text);
        }
        Ok((content, loader.warnings(settings).into_iter().map(|warning| warning.text).collect()))
    }
}
