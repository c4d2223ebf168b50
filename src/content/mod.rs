//! Loads what the settings refer to: fonts, the shapes of glyphs and text, and the picture.

pub mod atlas;
mod digits;
mod distance_field;
pub mod files;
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

use bevy::prelude::Resource;

pub use glyphs::Glyphs;

use picture::Picture;

/// The glyphs and the picture that the rain is currently drawn with.
#[derive(Resource, Clone)]
pub struct Content {
    pub glyphs: Glyphs,
    pub picture: Option<Arc<Picture>>,
}
