//! What the settings name outside themselves: glyph shapes and the picture.

pub mod atlas;
mod distance_field;
pub mod font;
pub mod picture;

use std::sync::Arc;

use anyhow::{Context, Result};
use bevy::prelude::Resource;

use crate::settings::Settings;
use atlas::Atlas;
use picture::Picture;

#[derive(Resource, Clone, Default)]
pub struct Content {
    pub atlas: Arc<Atlas>,
    pub picture: Option<Arc<Picture>>,
}

impl Content {
    /// The content for `settings`, reusing whatever of this one still serves.
    pub fn updated(&self, settings: &Settings) -> Result<Self> {
        let picture = match (&self.picture, settings.picture.as_str()) {
            (_, "") => None,
            (Some(loaded), path) if loaded.path == path => Some(loaded.clone()),
            (_, path) => {
                Some(Arc::new(Picture::load(path).with_context(|| format!("cannot use the picture {path}"))?))
            }
        };
        Ok(Self { atlas: self.atlas.updated(settings)?, picture })
    }
}

/// `wanted`, except that the settings which name content are as in `usable`.
pub fn with_content_of(usable: Settings, wanted: Settings) -> Settings {
    let Settings { glyphs, message, font, picture, .. } = usable;
    Settings { glyphs, message, font, picture, ..wanted }
}
