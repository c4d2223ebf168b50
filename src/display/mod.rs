//! Our own windows: which there are, what they show, and how often they draw.

mod battery;
mod desk;
pub mod governor;
mod idle;
mod keep_awake;
pub mod pace;
pub mod pacing;
mod reveal;
mod views;
mod windows;

use bevy::{prelude::*, window::WindowCloseRequested, winit::WinitPlugin};

pub use idle::WakeInterval;
pub use windows::{DisplayMode, WindowedSize};

use crate::{rain::RainSystems, tuning::TuningSystems, workarounds};

pub struct DisplayPlugin {
    pub role: Role,
    pub seed: u64,
}

#[derive(Resource, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    App,
    Screensaver,
}

impl Plugin for DisplayPlugin {
    fn build(&self, app: &mut App) {
        use DisplaySystems::*;
        app.insert_resource(self.role)
            .insert_resource(views::Seed(self.seed))
            .configure_sets(
                Update,
                (Windows, Reveal, Views, Pace).chain().after(TuningSystems::Apply).before(RainSystems::All),
            )
            .add_plugins((bevy::input::InputPlugin, WinitPlugin::default()))
            .add_plugins(workarounds::window_plugin)
            .add_plugins((windows::plugin, reveal::plugin, views::plugin, pacing::plugin, idle::plugin))
            .add_systems(Update, quit.run_if(on_message::<WindowCloseRequested>));
        if self.role == Role::App {
            app.add_plugins(keep_awake::plugin);
        }
    }
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DisplaySystems {
    Windows,
    Reveal,
    Views,
    Pace,
}

pub fn quit(mut exit: MessageWriter<AppExit>) {
    exit.write(AppExit::Success);
}
