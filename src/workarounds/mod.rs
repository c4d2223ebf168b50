//! One file for each fault in the engine. Each names its test; delete it when that passes without it.

pub mod crowded_keys;
mod doomed_frames;
mod fresh_surfaces;
pub mod hanabi_gate;
pub mod held_images;
mod lost_surfaces;
pub mod overlay_refresh;
mod stale_commands;
mod stale_monitors;
pub mod stale_view_targets;
mod unplugged_windows;
#[cfg(target_os = "linux")]
mod x11_hotplug;

use bevy::app::App;

/// Those that recovery from a failing driver needs.
pub fn recovery_plugin(app: &mut App) {
    app.add_plugins((
        doomed_frames::plugin,
        fresh_surfaces::plugin,
        lost_surfaces::plugin,
        stale_commands::plugin,
    ));
}

/// Those for windows of our own.
pub fn window_plugin(app: &mut App) {
    app.add_plugins((unplugged_windows::plugin, stale_monitors::plugin));
    #[cfg(target_os = "linux")]
    app.add_plugins(x11_hotplug::plugin);
}
