//! Draws nothing that is out of sight, and while paused draws only for a change.

use std::time::Duration;

use bevy::{
    prelude::*,
    window::{RequestRedraw, WindowEvent},
};

use super::{Surface, SurfaceSystems, views::ViewOf, wind_down::WindDown};
use crate::{rain::clock::RainClock, render::progress::Progress, settings::Settings};

/// How often to look whether a surface has come back into sight.
const HIDDEN_POLL: Duration = Duration::from_millis(500);

pub fn plugin(app: &mut App) {
    app.init_resource::<WakeInterval>()
        .init_resource::<Rest>()
        .add_systems(Update, rest_hidden_views.in_set(SurfaceSystems::Pace))
        .add_systems(Last, choose_rest);
}

/// How often to draw while paused, if at all.
#[derive(Resource, Default)]
pub struct WakeInterval(pub Option<Duration>);

/// `None` while drawing. Otherwise the backend may sleep until something happens, and winit's for this long.
#[derive(Resource, Default, PartialEq)]
pub(super) struct Rest(pub Option<Duration>);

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
    let news = events.read().filter(|event| !matches!(event, WindowEvent::MouseMotion(_))).count()
        + redraws.read().count();
    drawing.tick(news > 0 || settings.is_changed() || !clock.paused || progress.complete_frames() == 0);
    rest.set_if_neq(Rest(match cameras.iter().any(|camera| camera.is_active) {
        false => Some(HIDDEN_POLL),
        true if drawing.is_running() => None,
        true => Some(wake.0.unwrap_or(Duration::from_hours(1))),
    }));
}
