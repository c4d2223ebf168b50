//! Saving power: the choice of GPU, and a layer that leaves out work which changes nothing.
//!
//! Only our own apps install that layer, and `--no-power-saving` leaves it out. It is the one place that knows
//! how Bevy orders its schedules, so look here first after upgrading Bevy.

mod detach;
pub mod gpu;
mod hanabi_gate;
pub mod steady;
mod steady_draw;

use bevy::{
    ecs::schedule::ScheduleLabel,
    prelude::*,
    render::{Render, RenderApp, RenderScheduleOrder},
};
use bevy_framepace::FramepacePlugin;
use bevy_hanabi::HanabiPlugin;

use crate::render::GlowReuse;

/// Add it after `MatrixRainPlugin`, and before calling the functions below.
pub struct PowerSavingPlugin;

impl Plugin for PowerSavingPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(steady::plugin);
    }
}

/// Adds Hanabi, unless it is there already. With the layer, it does no work while there are no particles.
pub fn add_particles(app: &mut App) {
    if app.is_plugin_added::<HanabiPlugin>() {
        return;
    }
    if saves_power(app) {
        app.add_plugins(hanabi_gate::plugin);
    } else {
        app.add_plugins(HanabiPlugin);
    }
}

/// Adds `bevy_framepace`. It waits in the `Render` schedule, which a steady frame skips, so the layer moves it.
pub fn add_frame_limiter(app: &mut App) {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct LimitFrameRate;

    if !saves_power(app) {
        app.add_plugins(FramepacePlugin);
        return;
    }
    let limiter = detach::add_detached(app, FramepacePlugin, Render);
    let render_app = app.sub_app_mut(RenderApp).add_systems(LimitFrameRate, limiter);
    render_app.world_mut().resource_mut::<RenderScheduleOrder>().labels.push(LimitFrameRate.intern());
}

/// With the layer, lets a frame keep the last one's glow. This is not for exports, whose frames must be exact.
pub fn allow_glow_reuse(app: &mut App) {
    if saves_power(app) {
        app.init_resource::<GlowReuse>();
    }
}

fn saves_power(app: &App) -> bool {
    app.is_plugin_added::<PowerSavingPlugin>()
}
