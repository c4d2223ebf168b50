//! Where pictures go. Each backend keeps a [`Surface`] up to date: our own windows, a host's
//! window, the desktop's background, or a texture. All backends share the code for views, pacing and resting.

mod battery;
mod governor;
pub mod hosted;
mod lost_surfaces;
mod monitor_order;
pub mod offscreen;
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

/// Pacing, resting and recovery, which surfaces on a display need in addition to [`plugin`].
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
    /// Each surface gets its view and its field.
    Views,
    /// The quality and the frame rate are chosen, and hidden views are switched off.
    Pace,
}

/// A window or a texture that the rain is drawn on.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// In physical pixels. The position places this surface among the others, for a scene that spans them.
    pub area: IRect,
    /// The display's refresh rate in hertz, as the system reports it, if it is known.
    pub refresh: Option<f64>,
    pub is_visible: bool,
    pub is_primary: bool,
}

impl Surface {
    /// A visible, primary surface at the origin, as when there is no other surface.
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
