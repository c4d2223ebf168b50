//! Bevy's widgets see each key with the focus of the frame's start and the modifiers of its end. In a
//! slow frame, Ctrl+A types an "a", and what follows a Tab, an arrow or a click goes to the wrong control.
//! So input that would be misread waits for the next frame, and all that came after it waits behind it.
//! See `dispatch_focused_input` in bevy_input_focus.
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
    app.add_systems(First, ration_input.after(MessageUpdateSystems).before(PickingSystems::Input));
}

/// Bevy sends each key both as a `WindowEvent`, in order with the mouse, and as a message of its own.
fn ration_input(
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
        return waiting.clear();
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

fn count_for_one_frame(events: &VecDeque<WindowEvent>) -> usize {
    use WindowEvent::{KeyboardInput, MouseButtonInput};
    let inputs = events
        .iter()
        .enumerate()
        .filter(|(_, event)| matches!(event, KeyboardInput(_) | MouseButtonInput(_)));
    for ((_, earlier), (index, later)) in inputs.clone().zip(inputs.skip(1)) {
        let must_wait = match (earlier, later) {
            (KeyboardInput(earlier), KeyboardInput(later)) => moves_on(earlier) || needs_own_frame(later),
            (MouseButtonInput(_), MouseButtonInput(_)) => false,
            _ => true,
        };
        if must_wait {
            return index;
        }
    }
    events.len()
}

/// Repeats do not count, or a held key would build up a queue.
fn moves_on(key: &KeyboardInput) -> bool {
    use Key::*;
    let moves = matches!(
        key.logical_key,
        Tab | ArrowUp | ArrowDown | ArrowLeft | ArrowRight | PageUp | PageDown | Space | Enter
    );
    moves && key.state.is_pressed() && !key.repeat
}

/// Enter is among them because a field takes in what was typed only as its frame ends.
fn needs_own_frame(key: &KeyboardInput) -> bool {
    matches!(key.logical_key, Key::Shift | Key::Control) || (key.logical_key == Key::Enter && !key.repeat)
}
