//! Bevy's widgets handle every key of a frame with the focus as it was at the frame's start, and the
//! modifiers as they are at its end. So in a slow frame Ctrl+A types an "a", and a key that follows a Tab,
//! an arrow or a click goes to the wrong control. See `dispatch_focused_input` in bevy_input_focus' `lib.rs`.
//!
//! This module holds back input that would be misread, and all later input, until the next frame.
//!
//! Tested by `a_burst_of_keys_is_taken_in_order` and `save_as_waits_for_typing_and_asks_before_it_replaces`.

use std::collections::VecDeque;

use bevy::{
    ecs::message::{MessageCursor, MessageUpdateSystems},
    input::keyboard::{Key, KeyboardInput},
    picking::PickingSystems,
    prelude::*,
    window::{RequestRedraw, WindowEvent},
};

pub fn plugin(app: &mut App) {
    app.add_systems(First, defer_crowded_input.after(MessageUpdateSystems).before(PickingSystems::Input));
}

/// Bevy sends each key both as a `WindowEvent`, in order with the mouse, and as a `KeyboardInput` message,
/// so both queues are rewritten.
fn defer_crowded_input(
    mut events: ResMut<Messages<WindowEvent>>,
    mut keys: ResMut<Messages<KeyboardInput>>,
    mut cursor: Local<MessageCursor<WindowEvent>>,
    mut waiting: Local<VecDeque<WindowEvent>>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let had_backlog = !waiting.is_empty();
    waiting.extend(cursor.read(&events).cloned());
    let count = count_for_one_frame(&waiting);
    if !had_backlog && count == waiting.len() {
        waiting.clear();
        return;
    }
    events.clear();
    keys.clear();
    for event in waiting.drain(..count) {
        if let WindowEvent::KeyboardInput(key) = &event {
            keys.write(key.clone());
        }
        events.write(event);
    }
    cursor.clear(&events);
    redraw.write(RequestRedraw);
}

/// How many of the first `events` Bevy can handle correctly in a single frame.
fn count_for_one_frame(events: &VecDeque<WindowEvent>) -> usize {
    use WindowEvent::{KeyboardInput, MouseButtonInput};
    let inputs = events
        .iter()
        .enumerate()
        .filter(|(_, event)| matches!(event, KeyboardInput(_) | MouseButtonInput(_)));
    for ((_, earlier), (index, later)) in inputs.clone().zip(inputs.skip(1)) {
        let must_wait = match (earlier, later) {
            (KeyboardInput(earlier), KeyboardInput(later)) => {
                may_move_focus(earlier) || needs_own_frame(later)
            }
            (MouseButtonInput(_), MouseButtonInput(_)) => false,
            _ => true,
        };
        if must_wait {
            return index;
        }
    }
    events.len()
}

/// Whether this press may move the focus or change the page. Repeats do not count, since a held key would
/// then build up a queue.
fn may_move_focus(key: &KeyboardInput) -> bool {
    use Key::*;
    let moves = matches!(
        key.logical_key,
        Tab | ArrowUp | ArrowDown | ArrowLeft | ArrowRight | PageUp | PageDown | Space | Enter
    );
    moves && key.state.is_pressed() && !key.repeat
}

/// Whether this key must not share a frame with earlier keys. A modifier would be applied to those keys.
/// Enter would miss them, because a text field applies typing only at the end of the frame.
fn needs_own_frame(key: &KeyboardInput) -> bool {
    matches!(key.logical_key, Key::Shift | Key::Control) || (key.logical_key == Key::Enter && !key.repeat)
}
