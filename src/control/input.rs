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
            .add_systems(PreUpdate, (read_keys, read_wheel, read_closing).after(InputSystems));
    }
}

/// The open panel has the keyboard: Esc cancels it, and no other key is a hotkey.
#[derive(Resource, Default)]
pub struct PanelOpen(pub bool);

fn read_keys(
    mut keys: MessageReader<KeyboardInput>,
    mut requests: MessageWriter<Request>,
    mut focus: MessageReader<WindowFocused>,
    panel_open: Res<PanelOpen>,
    // `ButtonInput` would miss an Alt that went down and up within one frame.
    mut held: Local<ButtonInput<KeyCode>>,
) {
    use KeyCode::*;
    // The release of Alt+Tab's Alt goes to another window.
    if focus.read().filter(|change| !change.focused).count() > 0 {
        held.reset_all();
    }
    let mut is_panel_open = panel_open.0;
    for key in keys.read() {
        if !key.state.is_pressed() {
            held.release(key.key_code);
            continue;
        }
        held.press(key.key_code);
        let alt = held.any_pressed([AltLeft, AltRight]);
        // Those chords belong to the desktop. Windows reports AltGr as Ctrl and the right Alt.
        let is_chord =
            held.any_pressed([ControlLeft, ControlRight, SuperLeft, SuperRight]) && !held.pressed(AltRight);
        let request = match bindings::request_for(key, alt).filter(|_| !is_chord) {
            Some(request) if !is_panel_open || request == Request::Back => request,
            _ => continue,
        };
        is_panel_open |= request == Request::OpenPanel;
        requests.write(request);
    }
}

fn read_closing(mut closings: MessageReader<WindowCloseRequested>, mut requests: MessageWriter<Request>) {
    if closings.read().count() > 0 {
        requests.write(Request::Close);
    }
}

fn read_wheel(
    mut wheel: MessageReader<MouseWheel>,
    mut requests: MessageWriter<Request>,
    panel_open: Res<PanelOpen>,
    mut notches: Local<f32>,
) {
    for turn in wheel.read().filter(|_| !panel_open.0) {
        // A touchpad reports small parts of a notch.
        *notches += match turn.unit {
            MouseScrollUnit::Line => turn.y,
            MouseScrollUnit::Pixel => turn.y / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR,
        };
    }
    if notches.abs() >= 1.0 {
        requests.write(Request::Change(Change::Zoom(*notches as i32)));
        *notches = notches.fract();
    }
}
