//! Keeps each window's [`Surface`] true.

use std::time::{Duration, Instant};

use bevy::{
    ecs::{entity::EntityHashMap, system::NonSendMarker},
    prelude::*,
    window::{Monitor, PrimaryWindow, WindowEvent},
    winit::WINIT_WINDOWS,
};

use super::monitors::{WindowPlace, area_of, current_area};
use crate::{
    platform,
    surface::{Surface, SurfaceSystems},
};

const MINIMISED_POLL: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (describe_windows, notice_hiding).in_set(SurfaceSystems::Describe));
}

fn describe_windows(
    mut windows: Query<(&mut Surface, &Window, &WindowPlace, Has<PrimaryWindow>)>,
    monitors: Query<(Entity, &Monitor)>,
    // Asking for an exact rate is slow, so it is kept until the reported one changes.
    mut rates: Local<EntityHashMap<(Option<u32>, Option<f64>)>>,
) {
    rates.retain(|&entity, (reported, _)| {
        monitors.get(entity).is_ok_and(|(_, monitor)| monitor.refresh_rate_millihertz == *reported)
    });
    for (mut surface, window, placement, is_primary) in &mut windows {
        let corner = match placement {
            WindowPlace::Covering { area, .. } => area.min,
            WindowPlace::Free => IVec2::ZERO,
        };
        let shows_it = |&(entity, monitor): &(Entity, &Monitor)| match placement.monitor() {
            Some(covered) => covered == entity,
            None => area_of(monitor).contains(current_area(window).center()),
        };
        let refresh = monitors.iter().find(shows_it).and_then(|(entity, monitor)| {
            rates.entry(entity).or_insert_with(|| (monitor.refresh_rate_millihertz, refresh_of(monitor))).1
        });
        let area = IRect::from_corners(corner, corner + window.physical_size().as_ivec2());
        surface.set_if_neq(Surface { area, refresh, is_primary, ..*surface });
    }
}

fn refresh_of(monitor: &Monitor) -> Option<f64> {
    let exact = monitor.name.as_deref().and_then(platform::exact_refresh);
    exact.or(monitor.refresh_rate_millihertz.map(|millihertz| f64::from(millihertz) / 1000.0))
}

/// Nothing reports minimising or a dark display on every platform, so this asks.
fn notice_hiding(
    mut surfaces: Query<(Entity, &mut Surface)>,
    mut events: MessageReader<WindowEvent>,
    mut last_asked: Local<Option<Instant>>,
    _main_thread: NonSendMarker,
) {
    let is_news =
        |event: &&WindowEvent| !matches!(event, WindowEvent::CursorMoved(_) | WindowEvent::MouseMotion(_));
    if events.read().filter(is_news).count() == 0
        && last_asked.is_some_and(|asked| asked.elapsed() < MINIMISED_POLL)
    {
        return;
    }
    *last_asked = Some(Instant::now());
    let is_lit = !platform::is_display_off();
    for (entity, mut surface) in &mut surfaces {
        surface.is_visible = is_lit
            && WINIT_WINDOWS.with_borrow(|windows| windows.get_window(entity)?.is_minimized()) != Some(true);
    }
}
