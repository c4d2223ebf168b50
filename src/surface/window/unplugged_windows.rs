//! Bevy despawns a window together with the monitor it is on (bevy#24867): `HasWindows` in
//! bevy_window's `monitor.rs` is `linked_spawn`. Removing that relationship keeps the window alive.
//!
//! Tested by `a_window_outlives_its_monitor`.

use bevy::{prelude::*, window::OnMonitor};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|linked: On<Insert, OnMonitor>, mut commands: Commands| {
        commands.entity(linked.entity).try_remove::<OnMonitor>();
    });
}
