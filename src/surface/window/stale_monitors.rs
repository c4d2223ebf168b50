//! Bevy describes a monitor once, when it first appears, and never notices that it has moved,
//! changed mode or become the primary. Bevy also sends full-screen windows to the monitor's old position.
//! See `create_monitors` in bevy_winit's `system.rs`.
//!
//! Tested by `rain_follows_a_change_of_monitor_layout`.

use std::time::Duration;

use bevy::{
    ecs::system::NonSendMarker,
    prelude::*,
    time::common_conditions::on_real_timer,
    window::{Monitor, PrimaryMonitor, WindowMode},
    winit::WINIT_WINDOWS,
};
use winit::{monitor::MonitorHandle, window::Fullscreen};

const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(First, refresh_monitors.run_if(on_real_timer(POLL_INTERVAL)));
}

fn refresh_monitors(
    mut commands: Commands,
    mut monitors: Query<(Entity, &mut Monitor, Has<PrimaryMonitor>)>,
    windows: Query<(Entity, &Window)>,
    _main_thread: NonSendMarker,
) {
    WINIT_WINDOWS.with_borrow(|natives| {
        // Outside its event loop, winit lists the monitors only through a window.
        let Some(any_window) = natives.windows.values().next() else { return };
        let primary = any_window.primary_monitor();
        for actual in any_window.available_monitors() {
            // Monitors are matched by name, so those that share a name are left alone.
            let mut same_name = monitors.iter_mut().filter(|(_, monitor, _)| monitor.name == actual.name());
            let Some((entity, mut monitor, was_primary)) = same_name.next() else { continue };
            if same_name.next().is_some() {
                continue;
            }
            copy_description(&mut monitor, &actual);

            let is_primary = primary.as_ref() == Some(&actual);
            if is_primary && !was_primary {
                commands.entity(entity).insert(PrimaryMonitor);
            } else if was_primary && !is_primary {
                commands.entity(entity).remove::<PrimaryMonitor>();
            }

            let covering = WindowMode::BorderlessFullscreen(MonitorSelection::Entity(entity));
            for (window_entity, window) in &windows {
                if window.visible
                    && window.mode == covering
                    && let Some(native) = natives.get_window(window_entity)
                {
                    bring_back(native, &actual);
                }
            }
        }
    });
}

fn copy_description(monitor: &mut Monitor, actual: &MonitorHandle) {
    let position = actual.position();
    let size = actual.size();
    monitor.physical_position = IVec2::new(position.x, position.y);
    monitor.physical_width = size.width;
    monitor.physical_height = size.height;
    monitor.refresh_rate_millihertz = actual.refresh_rate_millihertz();
}

/// Moves a full-screen window back to its monitor, if it is off by more than a quarter of the monitor's size.
fn bring_back(window: &winit::window::Window, monitor: &MonitorHandle) {
    // Wayland gives no position, and keeps windows on their outputs by itself.
    let is_astray = window.inner_position().is_ok_and(|corner| {
        let home = monitor.position();
        let size = monitor.size();
        corner.x.abs_diff(home.x) > size.width / 4 || corner.y.abs_diff(home.y) > size.height / 4
    });
    if is_astray && window.is_minimized() != Some(true) {
        window.set_fullscreen(None);
        window.set_outer_position(monitor.position());
        window.set_fullscreen(Some(Fullscreen::Borderless(Some(monitor.clone()))));
    }
}
