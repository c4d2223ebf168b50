//! Bevy describes a monitor once, when it first appears, and never notices that it has moved,
//! changed mode or become the primary. It also sends full-screen windows to where it used to be.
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

pub(super) fn plugin(app: &mut App) {
    app.add_systems(First, refresh_monitors.run_if(on_real_timer(Duration::from_millis(500))));
}

fn refresh_monitors(
    mut commands: Commands,
    mut monitors: Query<(Entity, &mut Monitor, Has<PrimaryMonitor>)>,
    windows: Query<(Entity, &Window)>,
    _main_thread: NonSendMarker,
) {
    WINIT_WINDOWS.with_borrow(|natives| {
        let Some(any_window) = natives.windows.values().next() else { return };
        let primary = any_window.primary_monitor();
        for actual in any_window.available_monitors() {
            let mut namesakes = monitors.iter_mut().filter(|(_, monitor, _)| monitor.name == actual.name());
            let (Some((entity, mut monitor, was_primary)), None) = (namesakes.next(), namesakes.next())
            else {
                continue;
            };
            monitor.physical_position = IVec2::new(actual.position().x, actual.position().y);
            (monitor.physical_width, monitor.physical_height) = actual.size().into();
            monitor.refresh_rate_millihertz = actual.refresh_rate_millihertz();
            match (was_primary, primary.as_ref() == Some(&actual)) {
                (false, true) => _ = commands.entity(entity).insert(PrimaryMonitor),
                (true, false) => _ = commands.entity(entity).remove::<PrimaryMonitor>(),
                _ => {}
            }
            let covering = WindowMode::BorderlessFullscreen(MonitorSelection::Entity(entity));
            for (window, _) in windows.iter().filter(|(_, window)| window.visible && window.mode == covering)
            {
                natives.get_window(window).inspect(|native| bring_back(native, &actual));
            }
        }
    });
}

fn bring_back(window: &winit::window::Window, monitor: &MonitorHandle) {
    // Wayland gives no position, and keeps windows on their outputs by itself.
    let is_astray = window.inner_position().is_ok_and(|corner| {
        let (home, size) = (monitor.position(), monitor.size());
        corner.x.abs_diff(home.x) > size.width / 4 || corner.y.abs_diff(home.y) > size.height / 4
    });
    if is_astray && window.is_minimized() != Some(true) {
        window.set_fullscreen(None);
        window.set_outer_position(monitor.position());
        window.set_fullscreen(Some(Fullscreen::Borderless(Some(monitor.clone()))));
    }
}
