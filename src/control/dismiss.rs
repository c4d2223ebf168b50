//! Ends the full-screen saver when someone comes back.

use std::time::Duration;

use bevy::{ecs::entity::EntityHashMap, prelude::*, window::WindowEvent};

use super::{ControlSystems, Request};
use crate::settings::{Settings, choices::WakeOn};

/// A desk that is bumped moves the mouse less than this many pixels.
const TRAVEL: f32 = 10.0;
/// Focus passes through nobody on its way between two of our own windows.
const FOCUS_GRACE: Duration = Duration::from_millis(400);

pub fn plugin(app: &mut App) {
    let quit = |mut requests: MessageWriter<Request>| _ = requests.write(Request::Quit);
    app.add_systems(Update, quit.run_if(is_input.or_eager(lost_focus)).in_set(ControlSystems::Ask));
}

fn is_input(
    mut events: MessageReader<WindowEvent>,
    windows: Query<&Window>,
    settings: Res<Settings>,
    mut first_seen: Local<EntityHashMap<Vec2>>,
) -> bool {
    let events: Vec<_> = events.read().collect();
    // A window that moves under a still mouse, as ours do while starting, is not travel.
    let is_settling = events
        .iter()
        .any(|event| matches!(event, WindowEvent::WindowMoved(_) | WindowEvent::WindowResized(_)));
    if is_settling {
        first_seen.clear();
    }
    events.into_iter().any(|event| match event {
        WindowEvent::WindowCloseRequested(_) => true,
        WindowEvent::KeyboardInput(key) => key.state.is_pressed() && !key.repeat,
        _ if settings.wake_on == WakeOn::Key => false,
        WindowEvent::MouseButtonInput(button) => button.state.is_pressed(),
        WindowEvent::MouseWheel(_) | WindowEvent::TouchInput(_) => true,
        WindowEvent::CursorMoved(moved) => {
            let position = moved.position * windows.get(moved.window).map_or(1.0, Window::scale_factor);
            !is_settling && first_seen.entry(moved.window).or_insert(position).distance(position) >= TRAVEL
        }
        _ => false,
    })
}

fn lost_focus(
    mut events: MessageReader<WindowEvent>,
    windows: Query<&Window>,
    time: Res<Time<Real>>,
    mut holder: Local<Option<Entity>>,
    mut lost_at: Local<Option<Duration>>,
) -> bool {
    for event in events.read() {
        match event {
            WindowEvent::WindowFocused(focus) if focus.focused => {
                (*holder, *lost_at) = (Some(focus.window), None)
            }
            WindowEvent::WindowFocused(focus) if *holder == Some(focus.window) => {
                *lost_at = Some(time.elapsed())
            }
            _ => {}
        }
    }
    // A window that went with its monitor did not lose the focus to anyone.
    holder.is_some_and(|window| windows.contains(window))
        && lost_at.is_some_and(|lost| time.elapsed() - lost > FOCUS_GRACE)
}
