//! Key presses, as each keyboard layout reports them, through the real input plugin.

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyCode::*, KeyboardInput},
        mouse::{MouseScrollUnit, MouseWheel},
        touch::TouchPhase,
    },
    prelude::*,
};
use matrix_rain::internals::{
    Change::*,
    InputPlugin, PanelOpen, Preset,
    Request::{self, *},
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

fn requests(keys: impl IntoIterator<Item = KeyboardInput>, captured: bool) -> Vec<Request> {
    let mut app = App::new();
    app.add_plugins((bevy::input::InputPlugin, InputPlugin)).insert_resource(PanelOpen(captured));
    app.world_mut().write_message_batch(keys);
    app.update();
    app.world_mut().resource_mut::<Messages<Request>>().drain().collect()
}

#[test]
fn hotkeys_work_on_other_layouts_the_numpad_and_caps_lock() {
    for (layout, key, expected) in [
        ("German", typed(BracketRight, "+"), Some(Change(Denser))),
        ("German", typed(Slash, "-"), Some(Change(Sparser))),
        ("German", typed(Minus, "ß"), None),
        ("German", typed(Minus, "?"), Some(ToggleHelp)),
        ("German", down(Backquote, Key::Dead(Some('^'))), Some(ToggleFadeTimes)),
        ("French", typed(Digit2, "é"), Some(Change(ChoosePreset(Preset::Film)))),
        ("French", typed(Digit6, "-"), Some(Change(Sparser))),
        ("French", typed(Digit6, "6"), Some(Change(ChoosePreset(Preset::Calm)))),
        ("French", typed(Backquote, "²"), Some(ToggleFadeTimes)),
        ("Russian", typed(KeyC, "с"), Some(Change(NextColor))),
        ("Russian", typed(KeyS, "Ы"), Some(ToggleStats)),
        ("Dvorak", typed(KeyI, "c"), Some(Change(NextColor))),
        ("Dvorak", typed(KeyC, "j"), None),
        ("numpad", typed(NumpadAdd, "+"), Some(Change(Denser))),
        ("numpad", typed(Numpad3, "3"), Some(Change(ChoosePreset(Preset::Cinema)))),
        ("numpad", down(NumpadEnter, Key::Enter), Some(OpenPanel)),
        ("French", typed(Digit0, "à"), Some(Change(Revert))),
        ("any", down(PageDown, Key::PageDown), Some(Change(NextLook))),
        ("any", down(PageUp, Key::PageUp), Some(Change(PreviousLook))),
        ("Caps Lock", typed(KeyP, "P"), Some(Change(ToggleParticles))),
    ] {
        assert_eq!(requests([key.clone()], false), Vec::from_iter(expected), "{layout}: {key:?}");
    }
}

#[test]
fn the_wheel_changes_the_zoom_by_whole_notches() {
    let mut app = App::new();
    app.add_plugins((bevy::input::InputPlugin, InputPlugin));
    let mut turn = |unit, y| {
        app.world_mut().write_message(MouseWheel {
            unit,
            x: 0.0,
            y,
            window: Entity::PLACEHOLDER,
            phase: TouchPhase::Moved,
        });
        app.update();
        app.world_mut().resource_mut::<Messages<Request>>().drain().collect::<Vec<_>>()
    };
    assert_eq!(turn(MouseScrollUnit::Line, -2.0), [Change(Zoom(-2))]);
    assert_eq!(
        [60.0, 60.0].map(|pixels| turn(MouseScrollUnit::Pixel, pixels)),
        [vec![], vec![Change(Zoom(1))]]
    );
    let mut layers = matrix_rain::internals::Layers::default();
    let captions = [1, -99, 99].map(|notches| layers.apply(&Zoom(notches)).unwrap().unwrap());
    assert_eq!(captions, ["Zoom 2.5", "Zoom 0", "Zoom 10"]);
}

#[test]
fn only_density_keys_repeat() {
    let held =
        [typed(KeyC, "c"), typed(Digit2, "2"), down(Space, Key::Space), typed(Equal, "="), typed(Minus, "-")];
    assert_eq!(
        requests(held.map(|key| KeyboardInput { repeat: true, ..key }), false),
        [Change(Denser), Change(Sparser)]
    );
}

#[test]
fn modifiers_count_even_when_released_within_the_frame() {
    let up = KeyboardInput { state: ButtonState::Released, ..down(AltLeft, Key::Alt) };
    assert_eq!(requests([down(AltLeft, Key::Alt), down(Enter, Key::Enter), up], false), [ToggleFullScreen]);
    assert_eq!(requests([down(ControlLeft, Key::Control), typed(KeyC, "c")], false), []);
}

#[test]
fn typing_in_the_panel_triggers_no_hotkey() {
    assert_eq!(
        requests([typed(KeyC, "c"), down(Space, Key::Space), down(Escape, Key::Escape)], true),
        [Back]
    );
}
