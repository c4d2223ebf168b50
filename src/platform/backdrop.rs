//! What each system provides for a wallpaper: a window behind all others, for each monitor.

// macOS has no wallpaper.
#![cfg_attr(target_os = "macos", allow(dead_code))]

use std::sync::Arc;

use anyhow::Result;
use bevy::math::{IRect, IVec2};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

/// Coverage is sampled on a grid with this many points along each side of a monitor.
const SAMPLES: i32 = 48;
/// A monitor counts as covered if no more than this share of it is uncovered. The margin allows for the
/// desktop's panels and for borders, which are not always windows that we can detect.
const NEGLIGIBLE_SHARE: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Monitor {
    /// Tells this monitor from another that has the same area.
    pub id: u64,
    /// The monitor's rectangle on the desktop, in physical pixels.
    pub area: IRect,
    /// The refresh rate in hertz, if it is known.
    pub refresh: Option<f64>,
    pub is_primary: bool,
}

/// The desktop's background, on which a [`Pane`] can be opened for each monitor.
pub trait Backdrop {
    /// Called before each frame, and often while resting. Returns whether a pane has lost its picture,
    /// and so needs drawing again. An error means that the display has gone.
    fn handle_events(&mut self) -> Result<bool>;
    fn monitors(&mut self) -> Vec<Monitor>;
    fn open_pane(&mut self, monitor: &Monitor) -> Result<Arc<dyn Pane>>;
    /// Whether the display shows only whole frames, however they are presented.
    fn never_tears(&self) -> bool {
        false
    }
}

/// One monitor's window. It takes no focus and no clicks, and closes when it is dropped.
pub trait Pane: HasWindowHandle + HasDisplayHandle + Send + Sync {
    /// Asks the system whether the pane can be seen. This may be slow.
    fn state(&self) -> PaneState;
    /// Whether the pane can take a frame right now.
    fn is_ready(&self) -> bool {
        true
    }
    /// Called before a frame, but only if the pane is ready.
    fn before_frame(&self) {}
    /// Called after each frame for which `before_frame` was called.
    fn after_frame(&self) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PaneState {
    Seen,
    /// The pane is covered, the screen is locked, or the display is off.
    Hidden,
    /// The desktop has changed so much that the pane has to be opened again.
    Stale,
}

impl PaneState {
    /// The state of a pane that fills `area` and lies under `opaque_windows`.
    pub(super) fn under(area: IRect, opaque_windows: &[IRect]) -> Self {
        let cell_center = |index: i32| {
            let cell = IVec2::new(index % SAMPLES, index / SAMPLES);
            area.min + area.size() * (2 * cell + 1) / (2 * SAMPLES)
        };
        let is_uncovered = |&point: &IVec2| !opaque_windows.iter().any(|window| window.contains(point));
        let total = SAMPLES * SAMPLES;
        let uncovered = (0..total).map(cell_center).filter(is_uncovered).count();
        if uncovered as f32 > NEGLIGIBLE_SHARE * total as f32 { Self::Seen } else { Self::Hidden }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_cover_a_monitor_only_if_together_they_leave_next_to_nothing() {
        let state = |windows: &[IRect]| PaneState::under(IRect::new(-1920, 0, 0, 1080), windows);
        let [left, right] = [-1920, -960].map(|x| IRect::new(x, 30, x + 960, 1080));
        assert_eq!(state(&[left, right]), PaneState::Hidden);
        assert_eq!(
            [state(&[]), state(&[left, left]), state(&[IRect::new(0, 0, 4000, 2000)])],
            [PaneState::Seen; 3]
        );
    }
}
