//! What another Bevy app uses. The desktop program adds the same plugin, and drives it from `control` and `surface`.

mod camera;
mod settings;
mod shared_depth;

use bevy::{post_process::bloom::BloomPlugin, prelude::*, render::RenderApp};
use jiff::ZonedDateTime;

pub use camera::RainCamera;
pub use settings::{RainSettings, SettingError};

use crate::{
    rain::RainPlugin,
    render::RainRenderPlugin,
    writing::{self, wall_clock::WallClock},
};

/// Draws the rain for each [`RainCamera`]. Add it after Bevy's own plugins.
///
/// It runs in `Update` and follows `Time`, so pausing `Time<Virtual>` pauses the rain. It reads no file and no
/// system clock, and starts no thread. In an app with no renderer, it only simulates.
#[derive(Default)]
pub struct MatrixRainPlugin {
    /// Gives the time for `{clock}`, `{date}` and `{countdown}`, as `jiff::ZonedDateTime::now` does.
    /// Without it, the time starts at midnight and runs with the rain.
    pub time_of_day: Option<fn() -> ZonedDateTime>,
}

impl Plugin for MatrixRainPlugin {
    fn build(&self, app: &mut App) {
        if let Some(read_time) = self.time_of_day {
            app.insert_resource(WallClock::reading(read_time));
        }
        app.add_plugins((settings::plugin, camera::plugin, RainPlugin, writing::plugin));
        if app.get_sub_app(RenderApp).is_none() {
            return;
        }
        if !app.is_plugin_added::<BloomPlugin>() {
            app.add_plugins(BloomPlugin);
        }
        app.add_plugins((RainRenderPlugin, shared_depth::plugin));
    }
}
