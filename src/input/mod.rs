//! Turns key presses into [`Action`] messages.

pub mod bindings;

use bevy::{
    input::{InputSystems, keyboard::KeyboardInput},
    prelude::*,
    window::WindowFocused,
};

use crate::settings::choices::Preset;

pub struct InputPlugin;

impl Plugin for InputPlugin {
    fn build(&self, app: &mut App) {
        app.add_message::<Action>()
            .add_message::<WindowFocused>()
            .init_resource::<PanelOpen>()
            .add_systems(PreUpdate, read_keys.after(InputSystems));
    }
}

#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Quit,
    TogglePause,
    Denser,
    Sparser,
    NextColor,
    ChoosePreset(Preset),
    ToggleParticles,
    ToggleFullScreen,
    ToggleStats,
    ToggleFadeTimes,
    ToggleHelp,
    OpenPanel,
    CancelPanel,
    Screenshot,
}

/// The open panel has the keyboard: Esc cancels it, and no other key is a hotkey.
#[derive(Resource, Default)]
pub struct PanelOpen(pub bool);

/// A run condition: `action` was asked for an odd number of times this frame.
pub fn toggled(action: Action) -> impl FnMut(MessageReader<Action>) -> bool + Clone {
    move |mut actions| actions.read().filter(|asked| **asked == action).count() % 2 == 1
}

fn read_keys(
    mut keys: MessageReader<KeyboardInput>,
    mut actions: MessageWriter<Action>,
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
        let action = match bindings::action_for(key, alt).filter(|_| !is_chord) {
            Some(Action::Quit) if is_panel_open => Action::CancelPanel,
            Some(action) if !is_panel_open => action,
            _ => continue,
        };
        is_panel_open |= action == Action::OpenPanel;
        actions.write(action);
    }
}
