//! A new window stays hidden until it has rain to show, so that there is no white flash.

use std::time::{Duration, Instant};

use bevy::{prelude::*, window::RawHandleWrapper};

use super::{arrange::arrange_windows, monitors::WindowPlace};
use crate::{render::progress::Progress, surface::SurfaceSystems};

/// A window is shown after this long even if no rain has reached it.
const TIMEOUT: Duration = Duration::from_secs(3);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, reveal_windows.after(arrange_windows).in_set(SurfaceSystems::Arrange));
}

/// Marks a window that has not been shown yet.
#[derive(Component)]
pub(super) struct Unrevealed {
    since: Instant,
    physical_size: UVec2,
}

impl Unrevealed {
    pub fn new(physical_size: UVec2) -> Self {
        Self { since: Instant::now(), physical_size }
    }
}

fn reveal_windows(
    mut commands: Commands,
    mut windows: Query<(Entity, &mut Window, &WindowPlace, &Unrevealed, Ref<RawHandleWrapper>)>,
    progress: Res<Progress>,
) {
    for (entity, mut window, &place, unrevealed, handle) in &mut windows {
        if handle.is_added() {
            // Bevy took the size as logical pixels: see `create_window` in bevy_winit's `winit_windows.rs`.
            // Tested by `the_settings_window_grows_with_the_monitors_scaling`.
            let size = unrevealed.physical_size;
            window.resolution.set_physical_resolution(size.x, size.y);
        } else if progress.complete_frames() > 0 || unrevealed.since.elapsed() > TIMEOUT {
            window.visible = true;
            window.mode = place.window_mode();
            commands.entity(entity).remove::<Unrevealed>();
        }
    }
}
