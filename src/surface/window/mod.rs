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
    /// Covers every monitor whatever the settings say, on top and with no cursor, as a screensaver does.
    pub takes_over: bool,
}

/// Present when [`WindowBackend::takes_over`].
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
        app.insert_resource(Waker::new(move || _ = event_loop.send_event(WinitUserEvent::WakeUp)));
        platform::watch_monitors(&app.world().resource::<DisplayHandleWrapper>().0);
        if self.takes_over {
            app.insert_resource(TakesOver).add_plugins(foreground::plugin);
        }
    }
}

fn follow_rest(rest: Res<Rest>, mut winit: ResMut<WinitSettings>) {
    let mode = rest.0.map_or(UpdateMode::Continuous, UpdateMode::reactive_low_power);
    *winit = WinitSettings { focused_mode: mode, unfocused_mode: mode };
}
