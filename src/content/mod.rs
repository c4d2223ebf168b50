//! What the settings name outside themselves: fonts, the shapes of glyphs and text, and the picture.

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

/// What the rain is drawn with just now.
#[derive(Resource, Clone)]
pub struct Content {
    pub glyphs: Glyphs,
    pub picture: Option<Arc<Picture>>,
}
