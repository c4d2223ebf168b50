//! `DiagnosticsOverlay` refreshes on a private one-second timer, so it opens blank. That timer
//! reads `Time`, so it is shown a clock that jumps a second whenever a refresh is due.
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

#[derive(Resource, Default)]
pub struct RefreshOverlay(pub bool);

pub fn plugin(app: &mut App) {
    app.configure_sets(
        Update,
        (OverlayRefreshSystems, Rebuild).run_if(any_with_component::<DiagnosticsOverlay>),
    );
    app.init_resource::<RefreshOverlay>().add_systems(
        Update,
        (show_false_time.before(Rebuild), restore_time.after(Rebuild)).in_set(OverlayRefreshSystems),
    );
}

fn show_false_time(mut time: ResMut<Time>, mut refresh: ResMut<RefreshOverlay>) {
    time.advance_by(Duration::from_secs(std::mem::take(&mut refresh.0).into()));
}

fn restore_time(mut time: ResMut<Time>, actual: Res<Time<Virtual>>) {
    *time = actual.as_generic();
}
