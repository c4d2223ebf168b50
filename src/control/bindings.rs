//! The one table of hotkeys. It also feeds the key list.

use bevy::input::keyboard::{Key, KeyCode, KeyboardInput};

use super::Request::{self, *};
use crate::{config::change::Change::*, settings::choices::Preset};

pub struct Binding {
    pub label: &'static str,
    pub help: &'static str,
    keys: &'static [(Trigger, Request)],
}

enum Trigger {
    /// The character typed, wherever the layout keeps it.
    Typed(&'static str),
    /// The character typed or, if that is nothing like it on this layout, the position.
    TypedOr(&'static str, KeyCode),
    Position(KeyCode),
    /// A key with a name, wherever it has been mapped.
    Named(Key),
    AltWith(Key),
}

use Trigger::*;

pub const BINDINGS: &[Binding] = &[
    Binding { label: "Enter", help: "Settings", keys: &[(Named(Key::Enter), OpenPanel)] },
    Binding {
        label: "1 to 9",
        help: "Presets",
        keys: &[
            (TypedOr("1", KeyCode::Digit1), Change(ChoosePreset(Preset::Classic))),
            (TypedOr("2", KeyCode::Digit2), Change(ChoosePreset(Preset::Film))),
            (TypedOr("3", KeyCode::Digit3), Change(ChoosePreset(Preset::Cinema))),
            (TypedOr("4", KeyCode::Digit4), Change(ChoosePreset(Preset::Crt))),
            (TypedOr("5", KeyCode::Digit5), Change(ChoosePreset(Preset::Downpour))),
            (TypedOr("6", KeyCode::Digit6), Change(ChoosePreset(Preset::Calm))),
            (TypedOr("7", KeyCode::Digit7), Change(ChoosePreset(Preset::Flight))),
            (TypedOr("8", KeyCode::Digit8), Change(ChoosePreset(Preset::Neon))),
            (TypedOr("9", KeyCode::Digit9), Change(ChoosePreset(Preset::Operator))),
        ],
    },
    Binding {
        label: "PgUp, PgDn",
        help: "Step through all looks",
        keys: &[(Named(Key::PageUp), Change(PreviousLook)), (Named(Key::PageDown), Change(NextLook))],
    },
    Binding {
        label: "0",
        help: "Your saved settings",
        keys: &[(TypedOr("0", KeyCode::Digit0), Change(Revert))],
    },
    Binding {
        label: "+ or =",
        help: "More rain",
        keys: &[(Typed("+"), Change(Denser)), (Typed("="), Change(Denser))],
    },
    Binding { label: "-", help: "Less rain", keys: &[(Typed("-"), Change(Sparser))] },
    Binding { label: "Wheel", help: "Faster or slower zoom", keys: &[] },
    Binding { label: "C", help: "Next color", keys: &[(TypedOr("c", KeyCode::KeyC), Change(NextColor))] },
    Binding {
        label: "P",
        help: "Particles",
        keys: &[(TypedOr("p", KeyCode::KeyP), Change(ToggleParticles))],
    },
    Binding { label: "Space", help: "Pause", keys: &[(Named(Key::Space), TogglePause)] },
    Binding {
        label: "Alt+Enter",
        help: "Window or full screen",
        keys: &[(AltWith(Key::Enter), ToggleFullScreen)],
    },
    Binding { label: "F12", help: "Save a screenshot", keys: &[(Named(Key::F12), Screenshot)] },
    Binding { label: "S", help: "Statistics", keys: &[(TypedOr("s", KeyCode::KeyS), ToggleStats)] },
    Binding { label: "`", help: "Fade times", keys: &[(Position(KeyCode::Backquote), ToggleFadeTimes)] },
    Binding {
        label: "? or F1",
        help: "This list",
        keys: &[(Typed("?"), ToggleHelp), (Named(Key::F1), ToggleHelp)],
    },
    Binding { label: "Esc", help: "Close this list, or quit", keys: &[(Named(Key::Escape), Back)] },
];

pub(super) fn request_for(key: &KeyboardInput, alt: bool) -> Option<Request> {
    let typed = match &key.logical_key {
        Key::Character(text) => text.to_lowercase(),
        _ => String::new(),
    };
    let by_meaning = |trigger: &Trigger| match trigger {
        Typed(text) | TypedOr(text, _) => *text == typed,
        Named(name) => *name == key.logical_key && !alt,
        AltWith(name) => *name == key.logical_key && alt,
        Position(_) => false,
    };
    let by_position = |trigger: &Trigger| match trigger {
        Position(code) => *code == key.key_code,
        // French keyboards type signs on the number row; Russian ones have no Latin letters.
        TypedOr(text, code) => {
            *code == key.key_code && (text.starts_with(char::is_numeric) || !typed.is_ascii())
        }
        _ => false,
    };
    let find = |matches: &dyn Fn(&Trigger) -> bool| {
        BINDINGS
            .iter()
            .flat_map(|binding| binding.keys)
            .find(|(trigger, _)| matches(trigger))
            .map(|(_, request)| request.clone())
    };
    // Any other key would strobe the screen if it repeated.
    find(&by_meaning)
        .or_else(|| find(&by_position))
        .filter(|request| !key.repeat || matches!(request, Change(Denser | Sparser)))
}
