//! Turns keys and the mouse wheel into [`Request`]s.

use bevy::{
    input::{
        InputSystems,
        keyboard::KeyboardInput,
        mouse::{MouseScrollUnit, MouseWheel},
    },
    prelude::*,
    window::{WindowCloseRequested, WindowFocused},
};

use super::{Request, bindings};
use crate::config::change::Change;

pub struct InputPlugin;

impl Plugin for InputPlugin {
    fn build(&self, app: &mut App) {
        app.add_message::<Request>()
            .add_message::<WindowFocused>()
            .add_message::<WindowCloseRequested>()
            .init_resource::<PanelOpen>()
            .add_systems(PreUpdate, (read_keys, read_wheel, read_close_button).after(InputSystems));
    }
}

/// Whether the panel is open. It then has the keyboard: Esc cancels it, and no other key is a hotkey.
#[derive(Resource, Default)]
pub struct PanelOpen(pub bool);

fn read_keys(
    mut keys: MessageReader<KeyboardInput>,
    mut requests: MessageWriter<Request>,
    mut focus: MessageReader<WindowFocused>,
    panel_open: Res<PanelOpen>,
    // Follows the keys event by event.
    // Bevy's own resource would miss an Alt that went down and up within one frame.
    mut held: Local<ButtonInput<KeyCode>>,
) {
    use KeyCode::*;
    // After Alt+Tab, the release of Alt goes to another window, so losing the focus releases every key.
    for change in focus.read() {
        if !change.focused {
            held.reset_all();
        }
    }
    let mut is_panel_open = panel_open.0;
    for key in keys.read() {
        if !key.state.is_pressed() {
            held.release(key.key_code);
            continue;
        }
        held.press(key.key_code);
        let is_alt_held = held.any_pressed([AltLeft, AltRight]);
        // Shortcuts with Ctrl or Super belong to the desktop. AltGr is exempt: Windows reports it as Ctrl and
        // the right Alt.
        let is_desktop_shortcut =
            held.any_pressed([ControlLeft, ControlRight, SuperLeft, SuperRight]) && !held.pressed(AltRight);
        if is_desktop_shortcut {
            continue;
        }
        let Some(request) = bindings::request_for(key, is_alt_held) else { continue };
        if is_panel_open && request != Request::Back {
            continue;
        }
        // Keys that follow in this frame already belong to the panel.
        is_panel_open |= request == Request::OpenPanel;
        requests.write(request);
    }
}

fn read_close_button(
    mut close_requests: MessageReader<WindowCloseRequested>,
    mut requests: MessageWriter<Request>,
) {
    if close_requests.read().count() > 0 {
        requests.write(Request::Close);
    }
}

fn read_wheel(
    mut wheel: MessageReader<MouseWheel>,
    mut requests: MessageWriter<Request>,
    panel_open: Res<PanelOpen>,
    // Scrolling that has not yet added up to a whole notch. A touchpad reports small parts of one.
    mut notches: Local<f32>,
) {
    for scroll in wheel.read() {
        if panel_open.0 {
            continue;
        }
        *notches += match scroll.unit {
            MouseScrollUnit::Line => scroll.y,
            MouseScrollUnit::Pixel => scroll.y / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR,
        };
    }
    if notches.abs() >= 1.0 {
        requests.write(Request::Change(Change::Zoom(*notches as i32)));
        *notches = notches.fract();
    }
}
