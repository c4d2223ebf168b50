//! The backend for windows of our own, through winit.

mod arrange;
mod describe;
pub mod drag;
mod foreground;
mod monitors;
mod reveal;
mod stale_monitors;
mod unplugged_windows;

use bevy::{
    prelude::*,
    winit::{
        DisplayHandleWrapper, EventLoopProxyWrapper, UpdateMode, WinitPlugin, WinitSettings, WinitUserEvent,
    },
};

pub use arrange::WindowPlan;

use super::{
    rest::{Rest, choose_rest},
    waker::Waker,
};
use crate::platform;

pub struct WindowBackend {
    pub plan: WindowPlan,
    /// Whether to cover every monitor whatever the settings say, on top and with no cursor, as a screensaver does.
    pub takes_over: bool,
}

/// Present when [`WindowBackend::takes_over`] is set.
#[derive(Resource)]
struct TakesOver;

impl Plugin for WindowBackend {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.plan)
            .add_plugins((bevy::input::InputPlugin, WinitPlugin::default()))
            .add_plugins((unplugged_windows::plugin, stale_monitors::plugin))
            .add_plugins((arrange::plugin, reveal::plugin, describe::plugin))
            .add_systems(Last, follow_rest.after(choose_rest).run_if(resource_changed::<Rest>));
        let event_loop = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
        app.insert_resource(Waker::new(move || {
            // Sending fails only once the event loop has ended.
            event_loop.send_event(WinitUserEvent::WakeUp).ok();
        }));
        platform::watch_monitors(&app.world().resource::<DisplayHandleWrapper>().0);
        if self.takes_over {
            app.insert_resource(TakesOver).add_plugins(foreground::plugin);
        }
    }
}

fn follow_rest(rest: Res<Rest>, mut winit: ResMut<WinitSettings>) {
    let mode = match rest.0 {
        Some(longest_sleep) => UpdateMode::reactive_low_power(longest_sleep),
        None => UpdateMode::Continuous,
    };
    *winit = WinitSettings { focused_mode: mode, unfocused_mode: mode };
}
