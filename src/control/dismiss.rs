//! Ends the full-screen saver when someone comes back.

use std::time::Duration;

use bevy::{ecs::entity::EntityHashMap, prelude::*, window::WindowEvent};

use super::{ControlSystems, Request};
use crate::settings::{Settings, choices::WakeOn};

/// How far the mouse must move to end the saver, in physical pixels. A bump to the desk moves it less.
const WAKE_DISTANCE: f32 = 10.0;
/// How long the saver may be without focus. While focus moves between two of our windows, neither has it.
const FOCUS_GRACE: Duration = Duration::from_millis(400);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, quit.run_if(has_user_input.or_eager(lost_focus)).in_set(ControlSystems::Ask));
}

fn quit(mut requests: MessageWriter<Request>) {
    requests.write(Request::Quit);
}

fn has_user_input(
    mut events: MessageReader<WindowEvent>,
    windows: Query<&Window>,
    settings: Res<Settings>,
    // Where the cursor was first seen in each window, in physical pixels.
    mut cursor_origins: Local<EntityHashMap<Vec2>>,
) -> bool {
    let events: Vec<_> = events.read().collect();
    // Our windows move and resize while starting. Under a still mouse, that must not count as mouse movement.
    let is_settling = events
        .iter()
        .any(|event| matches!(event, WindowEvent::WindowMoved(_) | WindowEvent::WindowResized(_)));
    if is_settling {
        cursor_origins.clear();
    }
    events.into_iter().any(|event| match event {
        WindowEvent::WindowCloseRequested(_) => true,
        WindowEvent::KeyboardInput(key) => key.state.is_pressed() && !key.repeat,
        // The remaining arms are for the mouse and touch.
        _ if settings.wake_on == WakeOn::Key => false,
        WindowEvent::MouseButtonInput(button) => button.state.is_pressed(),
        WindowEvent::MouseWheel(_) | WindowEvent::TouchInput(_) => true,
        WindowEvent::CursorMoved(moved) => {
            if is_settling {
                return false;
            }
            let position = moved.position * windows.get(moved.window).map_or(1.0, Window::scale_factor);
            let origin = *cursor_origins.entry(moved.window).or_insert(position);
            origin.distance(position) >= WAKE_DISTANCE
        }
        _ => false,
    })
}

fn lost_focus(
    mut events: MessageReader<WindowEvent>,
    windows: Query<&Window>,
    time: Res<Time<Real>>,
    mut last_focused: Local<Option<Entity>>,
    mut lost_at: Local<Option<Duration>>,
) -> bool {
    for event in events.read() {
        match event {
            WindowEvent::WindowFocused(focus) if focus.focused => {
                *last_focused = Some(focus.window);
                *lost_at = None;
            }
            WindowEvent::WindowFocused(focus) if *last_focused == Some(focus.window) => {
                *lost_at = Some(time.elapsed());
            }
            _ => {}
        }
    }
    // A window that closed because its monitor was removed has not lost the focus to another program.
    last_focused.is_some_and(|window| windows.contains(window))
        && lost_at.is_some_and(|lost| time.elapsed() - lost > FOCUS_GRACE)
}
