//! Sleeps while paused or out of sight, and wakes only for a change.

use std::time::{Duration, Instant};

use bevy::{
    ecs::system::NonSendMarker,
    prelude::*,
    window::{RequestRedraw, WindowEvent},
    winit::{UpdateMode, WINIT_WINDOWS, WinitSettings},
};

use super::{DisplaySystems, views::ViewIn};
use crate::{rain::clock::RainClock, render::progress::Progress, settings::Settings, wind_down::WindDown};

const MINIMISED_POLL: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<WakeInterval>()
        .add_systems(Update, rest_hidden_views.in_set(DisplaySystems::Pace))
        .add_systems(Last, choose_update_mode);
}

/// How often to draw while paused, if at all.
#[derive(Resource, Default)]
pub struct WakeInterval(pub Option<Duration>);

/// Nothing reports minimising on every platform, so this asks.
fn rest_hidden_views(
    mut cameras: Query<(&mut Camera, &ViewIn)>,
    windows: Query<&Window>,
    mut events: MessageReader<WindowEvent>,
    mut last_asked: Local<Option<Instant>>,
    _main_thread: NonSendMarker,
) {
    let is_news = events
        .read()
        .any(|event| !matches!(event, WindowEvent::CursorMoved(_) | WindowEvent::MouseMotion(_)));
    events.clear();
    if !is_news && last_asked.is_some_and(|asked| asked.elapsed() < MINIMISED_POLL) {
        return;
    }
    *last_asked = Some(Instant::now());
    for (mut camera, &ViewIn(entity)) in &mut cameras {
        let is_minimised =
            WINIT_WINDOWS.with_borrow(|windows| windows.get_window(entity)?.is_minimized()) == Some(true);
        let has_area = windows.get(entity).is_ok_and(|window| window.physical_size().min_element() > 0);
        camera.is_active = has_area && !is_minimised;
    }
}

fn choose_update_mode(
    mut winit: ResMut<WinitSettings>,
    cameras: Query<&Camera, With<ViewIn>>,
    mut events: MessageReader<WindowEvent>,
    mut redraws: MessageReader<RequestRedraw>,
    clock: Res<RainClock>,
    settings: Res<Settings>,
    progress: Res<Progress>,
    wake: Res<WakeInterval>,
    mut drawing: Local<WindDown>,
) {
    let news = events.read().filter(|event| !matches!(event, WindowEvent::MouseMotion(_))).count()
        + redraws.read().count();
    let is_busy = news > 0 || settings.is_changed() || !clock.paused || progress.complete_frames() == 0;
    drawing.tick(is_busy);
    let mode = if !cameras.iter().any(|camera| camera.is_active) {
        UpdateMode::reactive_low_power(MINIMISED_POLL * 2)
    } else if drawing.is_running() {
        UpdateMode::Continuous
    } else {
        UpdateMode::reactive_low_power(wake.0.unwrap_or(Duration::from_hours(1)))
    };
    *winit = WinitSettings { focused_mode: mode, unfocused_mode: mode };
}
