//! Saving power: the choice of GPU, and [`PowerSavingPlugin`], which skips work that changes nothing.
//!
//! Only our own apps add that plugin, and `--no-power-saving` leaves it out. This module is the one place
//! that knows how Bevy orders its schedules, so check it first after upgrading Bevy.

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

/// Add this plugin after `MatrixRainPlugin`, and before calling the functions below.
pub struct PowerSavingPlugin;

impl Plugin for PowerSavingPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(steady::plugin);
    }
}

/// Adds Hanabi, unless it is there already. With power saving, Hanabi is idle while there are no particles.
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

/// Adds `bevy_framepace`. Its limiter waits in the `Render` schedule, which a steady frame skips. So with
/// power saving, the limiter moves to a schedule of its own.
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

/// With power saving, lets a frame reuse the previous glow. Do not call this for an export, whose frames must
/// be exact.
pub fn allow_glow_reuse(app: &mut App) {
    if saves_power(app) {
        app.init_resource::<GlowReuse>();
    }
}

fn saves_power(app: &App) -> bool {
    app.is_plugin_added::<PowerSavingPlugin>()
}
