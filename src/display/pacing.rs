//! Holds the frame rate: by vsync at the display's full rate, by `bevy_framepace` below it.

use std::time::Duration;

use bevy::{prelude::*, window::Monitor};
use bevy_framepace::{FramepacePlugin, FramepaceSettings, Limiter};

use super::{
    DisplaySystems,
    desk::{area_of, current_area},
    governor::{self, Governor, Step},
    pace::Pace,
};
use crate::{input::PanelOpen, settings::Settings};

const USUAL_REFRESH: f64 = 60.0;
/// Or the `fps` slider could not be dragged back from 1.
const SLOWEST_PANEL_FPS: u32 = 20;

pub fn plugin(app: &mut App) {
    app.add_plugins((FramepacePlugin, governor::plugin))
        .insert_resource(Pace::new(USUAL_REFRESH, 0, false))
        .add_systems(Update, set_pace.in_set(DisplaySystems::Pace));
}

fn set_pace(
    mut windows: Query<&mut Window>,
    monitors: Query<&Monitor>,
    settings: Res<Settings>,
    governor: Res<Governor>,
    mut pace: ResMut<Pace>,
    mut framepace: ResMut<FramepaceSettings>,
    mut time: ResMut<Time<Virtual>>,
    panel: Option<Res<PanelOpen>>,
) {
    // All windows draw in step, so the slowest monitor that shows one sets the rate.
    let shows_a_window = |monitor: &&Monitor| {
        windows.iter().any(|window| area_of(monitor).contains(current_area(window).center()))
    };
    let millihertz =
        monitors.iter().filter(shows_a_window).filter_map(|monitor| monitor.refresh_rate_millihertz).min();
    let refresh = millihertz.filter(|&rate| rate > 0).map_or(USUAL_REFRESH, |rate| f64::from(rate) / 1000.0);

    let is_panel_open = panel.is_some_and(|open| open.0);
    let fps =
        if is_panel_open && settings.fps > 0 { settings.fps.max(SLOWEST_PANEL_FPS) } else { settings.fps };
    if pace.set_if_neq(Pace::new(refresh, fps, governor.step() == Step::HalfRate)) || pace.is_added() {
        framepace.limiter = Limiter::from_framerate(pace.limit());
        // Longer frames count as a stall, which the rain does not catch up.
        time.set_max_delta(Duration::from_secs_f64((1.5 / pace.fps).max(0.25)));
    }
    for mut window in windows.iter_mut().filter(|window| window.present_mode != pace.present_mode()) {
        window.present_mode = pace.present_mode();
    }
}
