//! Key presses, as each keyboard layout reports them, through the real input plugin.

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyCode::*, KeyboardInput},
    },
    prelude::*,
};
use matrix_rain::{
    input::{Action, Action::*, InputPlugin, PanelOpen},
    settings::choices::Preset,
};

fn down(key_code: KeyCode, logical_key: Key) -> KeyboardInput {
    KeyboardInput {
        key_code,
        logical_key,
        state: ButtonState::Pressed,
        text: None,
        repeat: false,
        window: Entity::PLACEHOLDER,
    }
}

fn typed(key_code: KeyCode, text: &str) -> KeyboardInput {
    down(key_code, Key::Character(text.into()))
}

fn actions(keys: impl IntoIterator<Item = KeyboardInput>, captured: bool) -> Vec<Action> {
    let mut app = App::new();
    app.add_plugins((bevy::input::InputPlugin, InputPlugin)).insert_resource(PanelOpen(captured));
    app.world_mut().write_message_batch(keys);
    app.update();
    app.world_mut().resource_mut::<Messages<Action>>().drain().collect()
}

#[test]
fn hotkeys_work_on_other_layouts_the_numpad_and_caps_lock() {
    for (layout, key, expected) in [
        ("German", typed(BracketRight, "+"), Some(Denser)),
        ("German", typed(Slash, "-"), Some(Sparser)),
        ("German", typed(Minus, "ß"), None),
        ("German", typed(Minus, "?"), Some(ToggleHelp)),
        ("German", down(Backquote, Key::Dead(Some('^'))), Some(ToggleFadeTimes)),
        ("French", typed(Digit2, "é"), Some(ChoosePreset(Preset::Film))),
        ("French", typed(Digit6, "-"), Some(Sparser)),
        ("French", typed(Digit6, "6"), Some(ChoosePreset(Preset::Calm))),
        ("French", typed(Backquote, "²"), Some(ToggleFadeTimes)),
        ("Russian", typed(KeyC, "с"), Some(NextColor)),
        ("Russian", typed(KeyS, "Ы"), Some(ToggleStats)),
        ("Dvorak", typed(KeyI, "c"), Some(NextColor)),
        ("Dvorak", typed(KeyC, "j"), None),
        ("numpad", typed(NumpadAdd, "+"), Some(Denser)),
        ("numpad", typed(Numpad3, "3"), Some(ChoosePreset(Preset::Cinema))),
        ("numpad", down(NumpadEnter, Key::Enter), Some(OpenPanel)),
        ("Caps Lock", typed(KeyP, "P"), Some(ToggleParticles)),
    ] {
        assert_eq!(actions([key.clone()], false), Vec::from_iter(expected), "{layout}: {key:?}");
    }
}

#[test]
fn only_density_keys_repeat() {
    let held =
        [typed(KeyC, "c"), typed(Digit2, "2"), down(Space, Key::Space), typed(Equal, "="), typed(Minus, "-")];
    assert_eq!(actions(held.map(|key| KeyboardInput { repeat: true, ..key }), false), [Denser, Sparser]);
}

#[test]
fn modifiers_count_even_when_released_within_the_frame() {
    let up = KeyboardInput { state: ButtonState::Released, ..down(AltLeft, Key::Alt) };
    assert_eq!(actions([down(AltLeft, Key::Alt), down(Enter, Key::Enter), up], false), [ToggleFullScreen]);
    assert_eq!(actions([down(ControlLeft, Key::Control), typed(KeyC, "c")], false), []);
}

#[test]
fn typing_in_the_panel_triggers_no_hotkey() {
    assert_eq!(
        actions([typed(KeyC, "c"), down(Space, Key::Space), down(Escape, Key::Escape)], true),
        [CancelPanel]
    );
}
