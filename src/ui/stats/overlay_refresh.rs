//! `DiagnosticsOverlay` refreshes on a private one-second timer, so it opens blank. That timer reads
//! `Time`, so we add a second to `Time` whenever we want a refresh, and restore `Time` afterwards.
//! See `build` in bevy_dev_tools' `diagnostics_overlay.rs`.
//!
//! Tested by `statistics_are_filled_at_once_and_update_while_paused`.

use std::time::Duration;

use bevy::{
    dev_tools::diagnostics_overlay::{DiagnosticsOverlay, DiagnosticsOverlaySystems::Rebuild},
    prelude::*,
};

/// The overlay's timer runs in `Update`, so everything else there that reads `Time` must
/// come before this set.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OverlayRefreshSystems;

/// Set to `true` to make the overlay refresh in this frame.
#[derive(Resource, Default)]
pub struct RefreshOverlay(pub bool);

pub fn plugin(app: &mut App) {
    app.configure_sets(
        Update,
        (OverlayRefreshSystems, Rebuild).run_if(any_with_component::<DiagnosticsOverlay>),
    );
    app.init_resource::<RefreshOverlay>().add_systems(
        Update,
        (advance_time_for_refresh.before(Rebuild), restore_time.after(Rebuild)).in_set(OverlayRefreshSystems),
    );
}

fn advance_time_for_refresh(mut time: ResMut<Time>, mut refresh: ResMut<RefreshOverlay>) {
    let is_due = std::mem::take(&mut refresh.0);
    // Advancing by zero clears the frame's delta, so that the timer does not fire by itself.
    time.advance_by(if is_due { Duration::from_secs(1) } else { Duration::ZERO });
}

fn restore_time(mut time: ResMut<Time>, actual: Res<Time<Virtual>>) {
    *time = actual.as_generic();
}
