//! Where pictures go. Each backend keeps a [`Surface`] up to date: our own windows, a host's
//! window, the desktop's background, or a texture. Views, pacing and resting are written once, for all of them.

mod battery;
mod governor;
pub mod hosted;
mod lost_surfaces;
pub mod offscreen;
mod order;
mod pace;
pub mod pacing;
pub mod rest;
mod stale_view_targets;
pub mod views;
pub mod waker;
pub mod wallpaper;
pub mod wind_down;
pub mod window;

use bevy::{camera::RenderTarget, prelude::*};

use crate::rain::RainSystems;

pub fn plugin(app: &mut App) {
    use SurfaceSystems::*;
    app.configure_sets(Update, (Arrange, Describe, Views, Pace).chain().in_set(All).before(RainSystems::All))
        .add_plugins((views::plugin, stale_view_targets::plugin));
}

/// What surfaces on a display need, beyond [`plugin`].
pub fn display_plugin(app: &mut App) {
    app.add_plugins((pacing::plugin, rest::plugin, lost_surfaces::plugin));
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SurfaceSystems {
    All,
    /// Backends make, move and remove their surfaces.
    Arrange,
    /// Backends bring each [`Surface`] up to date.
    Describe,
    Views,
    Pace,
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// In physical pixels. The corner places it among the others, for a scene that spans them.
    pub area: IRect,
    /// In hertz, as reported, if it is known.
    pub refresh: Option<f64>,
    pub is_visible: bool,
    pub is_primary: bool,
}

impl Surface {
    /// The only surface.
    pub fn new(size: UVec2) -> Self {
        Self {
            area: IRect::from_corners(IVec2::ZERO, size.as_ivec2()),
            refresh: None,
            is_visible: true,
            is_primary: true,
        }
    }
}

/// Where a [`Surface`] is drawn, if not in its entity's `Window`.
#[derive(Component)]
struct DrawsInto(RenderTarget);
