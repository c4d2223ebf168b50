//! Keeps each window's [`Surface`] up to date.

use std::time::{Duration, Instant};

use bevy::{
    ecs::system::NonSendMarker,
    prelude::*,
    window::{Monitor, PrimaryWindow, WindowEvent},
    winit::WINIT_WINDOWS,
};

use super::monitors::{WindowPlace, area_of, current_area};
use crate::{
    platform::{self, refresh_cache::RefreshCache},
    surface::{Surface, SurfaceSystems},
};

/// How often to ask whether a window is minimised or the display is off, when no event prompts it.
const VISIBILITY_POLL: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (describe_windows, notice_hiding).in_set(SurfaceSystems::Describe));
}

/// In hertz. It is exact where the system can tell, and otherwise as winit reports it.
fn refresh_of(monitor: &Monitor) -> Option<f64> {
    let reported = monitor.refresh_rate_millihertz.map(|millihertz| f64::from(millihertz) / 1000.0);
    let exact = monitor.name.as_deref().and_then(platform::exact_refresh);
    exact.or(reported)
}

fn describe_windows(
    mut windows: Query<(&mut Surface, &Window, &WindowPlace, Has<PrimaryWindow>)>,
    monitors: Query<(Entity, &Monitor)>,
    // The key has the reported rate in it, so a monitor is asked again when that changes.
    mut rates: Local<RefreshCache<(Entity, Option<u32>)>>,
) {
    for (mut surface, window, place, is_primary) in &mut windows {
        let corner = match place {
            WindowPlace::Covering { area, .. } => area.min,
            WindowPlace::Free => IVec2::ZERO,
        };
        let shows_window = |&(entity, monitor): &(Entity, &Monitor)| match place.monitor() {
            Some(covered) => covered == entity,
            None => area_of(monitor).contains(current_area(window).center()),
        };
        let refresh = match monitors.iter().find(shows_window) {
            Some((entity, monitor)) => {
                let key = (entity, monitor.refresh_rate_millihertz);
                rates.get_or_ask(key, Instant::now(), || refresh_of(monitor))
            }
            None => None,
        };
        let area = IRect::from_corners(corner, corner + window.physical_size().as_ivec2());
        surface.set_if_neq(Surface { area, refresh, is_primary, ..*surface });
    }
}

/// Polls for minimised windows and a display that is off, since no event reports them on every platform.
/// `WindowEvent::Occluded` in winit's `event.rs` is unsupported on Windows and Wayland.
fn notice_hiding(
    mut surfaces: Query<(Entity, &mut Surface)>,
    mut events: MessageReader<WindowEvent>,
    mut last_asked: Local<Option<Instant>>,
    _main_thread: NonSendMarker,
) {
    let is_pointer_motion =
        |event: &WindowEvent| matches!(event, WindowEvent::CursorMoved(_) | WindowEvent::MouseMotion(_));
    // Counting reads every message, so that none is left for the next frame.
    let event_count = events.read().filter(|event| !is_pointer_motion(event)).count();
    if event_count == 0 && last_asked.is_some_and(|asked| asked.elapsed() < VISIBILITY_POLL) {
        return;
    }
    *last_asked = Some(Instant::now());
    let is_display_on = !platform::is_display_off();
    for (entity, mut surface) in &mut surfaces {
        surface.is_visible = is_display_on && !is_minimised(entity);
    }
}

/// False where the system does not say.
fn is_minimised(window: Entity) -> bool {
    WINIT_WINDOWS.with_borrow(|natives| natives.get_window(window)?.is_minimized()) == Some(true)
}
