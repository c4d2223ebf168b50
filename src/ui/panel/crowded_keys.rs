//! Bevy's widgets see each key with the focus of the frame's start and the modifiers of its end. In a
//! slow frame, Ctrl+A types an "a", and what follows a Tab or an arrow goes to the old control. So keys that
//! would be misread wait for the next frame.
//! See `dispatch_focused_input` in bevy_input_focus.
//!
//! Tested by `a_burst_of_keys_is_taken_in_order`.

use std::collections::VecDeque;

use bevy::{
    ecs::message::MessageCursor,
    input::{
        InputSystems,
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
    window::RequestRedraw,
};

use crate::render::steady::FullFrames;

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, ration_keys.before(InputSystems));
}

fn ration_keys(
    mut keys: ResMut<Messages<KeyboardInput>>,
    mut cursor: Local<MessageCursor<KeyboardInput>>,
    mut waiting: Local<VecDeque<KeyboardInput>>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut frames: ResMut<FullFrames>,
) {
    waiting.extend(cursor.read(&keys).cloned());
    let count = waiting
        .iter()
        .zip(waiting.iter().skip(1))
        .position(|(key, next)| moves_on(key) || needs_own_frame(next))
        .map_or(waiting.len(), |last| last + 1);
    keys.clear();
    keys.write_batch(waiting.drain(..count));
    cursor.clear(&keys);
    if !waiting.is_empty() {
        redraw.write(RequestRedraw);
        frames.keep_full();
    }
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
