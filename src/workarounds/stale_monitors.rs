//! Bevy describes a monitor once, when it first appears, and never notices that it has moved,
//! changed mode or become the primary. No upstream issue is known.
//!
//! Tested by `rain_follows_a_change_of_monitor_layout`.

use std::time::Duration;

use bevy::{
    ecs::system::NonSendMarker,
    prelude::*,
    time::common_conditions::on_real_timer,
    window::{Monitor, PrimaryMonitor},
    winit::WINIT_WINDOWS,
};

pub fn plugin(app: &mut App) {
    app.add_systems(First, refresh_monitors.run_if(on_real_timer(Duration::from_millis(500))));
}

fn refresh_monitors(
    mut commands: Commands,
    mut monitors: Query<(Entity, &mut Monitor, Has<PrimaryMonitor>)>,
    _main_thread: NonSendMarker,
) {
    WINIT_WINDOWS.with_borrow(|windows| {
        let Some(window) = windows.windows.values().next() else { return };
        let primary = window.primary_monitor();
        for actual in window.available_monitors() {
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
        }
    });
}
