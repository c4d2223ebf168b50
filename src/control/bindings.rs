//! The one table of hotkeys. The on-screen key list is made from it too.

use bevy::input::keyboard::{Key, KeyCode, KeyboardInput};

use super::Request::{self, *};
use crate::{config::change::Change::*, settings::choices::Preset};

/// One row of the key list, and the keys that it describes.
pub struct Binding {
    pub label: &'static str,
    pub help: &'static str,
    keys: &'static [(Trigger, Request)],
}

enum Trigger {
    /// The key that types this character, wherever the keyboard layout puts it.
    Typed(&'static str),
    /// The key that types this character. As a fallback for other layouts, the key at this position.
    TypedOrAt(&'static str, KeyCode),
    /// The key at this physical position, whatever it types.
    Position(KeyCode),
    /// A named key such as Enter, wherever it has been mapped, while Alt is not held.
    Named(Key),
    /// A named key, while Alt is held.
    AltWith(Key),
}

use Trigger::*;

pub const BINDINGS: &[Binding] = &[
    Binding { label: "Enter", help: "Settings", keys: &[(Named(Key::Enter), OpenPanel)] },
    Binding {
        label: "1 to 9",
        help: "Presets",
        keys: &[
            (TypedOrAt("1", KeyCode::Digit1), Change(ChoosePreset(Preset::Classic))),
            (TypedOrAt("2", KeyCode::Digit2), Change(ChoosePreset(Preset::Film))),
            (TypedOrAt("3", KeyCode::Digit3), Change(ChoosePreset(Preset::Cinema))),
            (TypedOrAt("4", KeyCode::Digit4), Change(ChoosePreset(Preset::Crt))),
            (TypedOrAt("5", KeyCode::Digit5), Change(ChoosePreset(Preset::Downpour))),
            (TypedOrAt("6", KeyCode::Digit6), Change(ChoosePreset(Preset::Calm))),
            (TypedOrAt("7", KeyCode::Digit7), Change(ChoosePreset(Preset::Flight))),
            (TypedOrAt("8", KeyCode::Digit8), Change(ChoosePreset(Preset::Neon))),
            (TypedOrAt("9", KeyCode::Digit9), Change(ChoosePreset(Preset::Operator))),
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
        keys: &[(TypedOrAt("0", KeyCode::Digit0), Change(Revert))],
    },
    Binding {
        label: "+ or =",
        help: "More rain",
        keys: &[(Typed("+"), Change(Denser)), (Typed("="), Change(Denser))],
    },
    Binding { label: "-", help: "Less rain", keys: &[(Typed("-"), Change(Sparser))] },
    Binding { label: "Wheel", help: "Faster or slower zoom", keys: &[] },
    Binding { label: "C", help: "Next color", keys: &[(TypedOrAt("c", KeyCode::KeyC), Change(NextColor))] },
    Binding {
        label: "P",
        help: "Particles",
        keys: &[(TypedOrAt("p", KeyCode::KeyP), Change(ToggleParticles))],
    },
    Binding { label: "Space", help: "Pause", keys: &[(Named(Key::Space), TogglePause)] },
    Binding {
        label: "Alt+Enter",
        help: "Window or full screen",
        keys: &[(AltWith(Key::Enter), ToggleFullScreen)],
    },
    Binding { label: "F12", help: "Save a screenshot", keys: &[(Named(Key::F12), Screenshot)] },
    Binding { label: "S", help: "Statistics", keys: &[(TypedOrAt("s", KeyCode::KeyS), ToggleStats)] },
    Binding { label: "`", help: "Fade times", keys: &[(Position(KeyCode::Backquote), ToggleFadeTimes)] },
    Binding {
        label: "? or F1",
        help: "This list",
        keys: &[(Typed("?"), ToggleHelp), (Named(Key::F1), ToggleHelp)],
    },
    Binding { label: "Esc", help: "Close this list, or quit", keys: &[(Named(Key::Escape), Back)] },
];

/// The request that a key press makes, if it is a hotkey. What a key types counts before its position.
pub(super) fn request_for(key: &KeyboardInput, is_alt_held: bool) -> Option<Request> {
    let typed = match &key.logical_key {
        Key::Character(text) => text.to_lowercase(),
        _ => String::new(),
    };
    let by_meaning = |trigger: &Trigger| match trigger {
        Typed(text) | TypedOrAt(text, _) => *text == typed,
        Named(name) => *name == key.logical_key && !is_alt_held,
        AltWith(name) => *name == key.logical_key && is_alt_held,
        Position(_) => false,
    };
    let by_position = |trigger: &Trigger| match trigger {
        Position(code) => *code == key.key_code,
        // The position counts for digits, since French keyboards type signs on the number row. It also counts
        // for a key that types something outside ASCII, since Russian keyboards have no Latin letters.
        TypedOrAt(text, code) => {
            *code == key.key_code && (text.starts_with(char::is_numeric) || !typed.is_ascii())
        }
        _ => false,
    };
    let request = find_request(by_meaning).or_else(|| find_request(by_position))?;
    // Only the density keys repeat while held. Any other key would strobe the screen.
    if key.repeat && !matches!(request, Change(Denser | Sparser)) {
        return None;
    }
    Some(request)
}

/// The request of the first trigger in the table that matches.
fn find_request(is_match: impl Fn(&Trigger) -> bool) -> Option<Request> {
    for binding in BINDINGS {
        for (trigger, request) in binding.keys {
            if is_match(trigger) {
                return Some(request.clone());
            }
        }
    }
    None
}
