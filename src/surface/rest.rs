//! Lets the app rest. Hidden surfaces are not drawn, and paused rain is drawn only when something changes.

use std::time::Duration;

use bevy::{
    prelude::*,
    window::{RequestRedraw, WindowEvent},
};

use super::{Surface, SurfaceSystems, views::ViewOf, wind_down::WindDown};
use crate::{rain::clock::RainClock, render::progress::Progress, settings::Settings};

/// How often to check whether a hidden surface has become visible.
const HIDDEN_POLL: Duration = Duration::from_millis(500);
/// The length of a rest that only an event is meant to end.
const LONGEST_REST: Duration = Duration::from_hours(1);

pub fn plugin(app: &mut App) {
    app.init_resource::<WakeInterval>()
        .init_resource::<Rest>()
        .add_systems(Update, rest_hidden_views.in_set(SurfaceSystems::Pace))
        .add_systems(Last, choose_rest);
}

/// How often to draw while paused, if at all.
#[derive(Resource, Default)]
pub struct WakeInterval(pub Option<Duration>);

/// How long the backend may sleep if nothing happens, or `None` while the app is drawing. Only the winit
/// backend uses the duration. The others wake at intervals of their own.
#[derive(Resource, Default, PartialEq)]
pub(super) struct Rest(pub Option<Duration>);

impl Rest {
    pub fn is_resting(&self) -> bool {
        self.0.is_some()
    }
}

fn rest_hidden_views(mut cameras: Query<(&mut Camera, &ViewOf)>, surfaces: Query<&Surface>) {
    for (camera, &ViewOf(surface)) in &mut cameras {
        let is_seen =
            surfaces.get(surface).is_ok_and(|surface| surface.is_visible && !surface.area.is_empty());
        camera.map_unchanged(|camera| &mut camera.is_active).set_if_neq(is_seen);
    }
}

pub(super) fn choose_rest(
    mut rest: ResMut<Rest>,
    cameras: Query<&Camera, With<ViewOf>>,
    mut events: MessageReader<WindowEvent>,
    mut redraws: MessageReader<RequestRedraw>,
    clock: Res<RainClock>,
    settings: Res<Settings>,
    progress: Res<Progress>,
    wake: Res<WakeInterval>,
    mut drawing: Local<WindDown>,
) {
    // Counting reads every message, so that none is left for the next frame.
    let event_count = events.read().filter(|event| !matches!(event, WindowEvent::MouseMotion(_))).count();
    let redraw_count = redraws.read().count();
    let has_events = event_count + redraw_count > 0;
    drawing.tick(has_events || settings.is_changed() || !clock.paused || progress.complete_frames() == 0);

    let is_any_view_active = cameras.iter().any(|camera| camera.is_active);
    let longest_sleep = if !is_any_view_active {
        Some(HIDDEN_POLL)
    } else if drawing.is_running() {
        None
    } else {
        Some(wake.0.unwrap_or(LONGEST_REST))
    };
    rest.set_if_neq(Rest(longest_sleep));
}
