//! Holds the frame rate: by vsync at the display's full rate, by `bevy_framepace` below it.

use std::time::Duration;

use bevy::{
    prelude::*,
    window::{Monitor, PresentMode},
};
use bevy_framepace::{FramepacePlugin, FramepaceSettings, Limiter};

use super::{
    DisplaySystems,
    governor::{self, Governor, Step},
    windows::{area_of, current_area},
};
use crate::{input::KeysCaptured, settings::Settings};

/// Rates such as 59.94 and 119.88 Hz count as reaching 60.
const ABOUT_SIXTY: f64 = 57.0;
const USUAL_REFRESH: f64 = 60.0;
/// A limit just above the refresh rate never waits while vsync does, and takes over where it
/// does not: in a covered window, or on a software renderer.
const BACKSTOP: f64 = 1.02;
/// Or the `fps` slider could not be dragged back from 1.
const SLOWEST_PANEL_FPS: u32 = 20;

pub fn plugin(app: &mut App) {
    app.add_plugins((FramepacePlugin, governor::plugin))
        .insert_resource(Pace::new(USUAL_REFRESH, 0, false))
        .add_systems(Update, set_pace.in_set(DisplaySystems::Pace));
}

#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    pub fps: f64,
    refresh: f64,
}

impl Pace {
    /// An `fps` of 0 takes the lowest whole fraction of `refresh` that reaches about 60, so that
    /// every frame stays on screen equally long.
    pub fn new(refresh: f64, fps: u32, halved: bool) -> Self {
        let divisor = (refresh / ABOUT_SIXTY).floor().max(1.0) * if halved { 2.0 } else { 1.0 };
        Self { fps: if fps == 0 { refresh / divisor } else { fps.into() }, refresh }
    }

    pub fn is_held_by_vsync(self) -> bool {
        (self.fps - self.refresh).abs() < 0.5
    }

    /// The rate given to `bevy_framepace`.
    pub fn limit(self) -> f64 {
        if self.is_held_by_vsync() { self.fps * BACKSTOP } else { self.fps }
    }

    /// Below the refresh rate the queue never fills, so vsync stops tearing and never waits.
    pub fn present_mode(self) -> PresentMode {
        if self.fps < self.refresh + 0.5 { PresentMode::Fifo } else { PresentMode::AutoNoVsync }
    }
}

fn set_pace(
    mut windows: Query<&mut Window>,
    monitors: Query<&Monitor>,
    settings: Res<Settings>,
    governor: Res<Governor>,
    mut pace: ResMut<Pace>,
    mut framepace: ResMut<FramepaceSettings>,
    mut time: ResMut<Time<Virtual>>,
    panel: Option<Res<KeysCaptured>>,
) {
    // All windows draw in step, so the slowest monitor that shows one sets the rate.
    let shows_a_window = |monitor: &&Monitor| {
        windows.iter().any(|window| area_of(monitor).contains(current_area(window).center()))
    };
    let millihertz =
        monitors.iter().filter(shows_a_window).filter_map(|monitor| monitor.refresh_rate_millihertz).min();
    let refresh = millihertz.filter(|&rate| rate > 0).map_or(USUAL_REFRESH, |rate| f64::from(rate) / 1000.0);

    let is_panel_open = panel.is_some_and(|captured| captured.0);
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
