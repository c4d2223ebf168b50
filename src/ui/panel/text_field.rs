//! Text fields.

use std::cell::LazyCell;

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    input_focus::{FocusedInput, tab_navigation::NavAction},
    prelude::*,
    text::{EditableText, TextCursorStyle, TextEdit},
    ui_widgets::observe,
};

use super::{ControlFor, Edit, Panel, controls::focusable, keyboard::move_by_line};
use crate::{
    config::layers::Layers,
    settings::Setting,
    ui::theme::{self, Ink, Tone},
};

/// Tells the user's typing from a change made elsewhere, so neither overwrites the other.
#[derive(Component, Default)]
pub struct LastSeen {
    text: String,
    /// The setting's.
    value: Option<String>,
    just_typed: bool,
}

pub fn new(setting: &'static Setting) -> impl Bundle {
    (blank(setting.kind.has_lines()), ControlFor(setting), LastSeen::default())
}

/// A field that stands for no setting.
pub fn blank(is_multiline: bool) -> impl Bundle {
    let node = Node {
        flex_grow: 1.0,
        min_width: px(0),
        padding: UiRect::axes(px(8), px(3)),
        overflow: Overflow::clip(),
        ..default()
    };
    (
        EditableText {
            allow_newlines: is_multiline,
            visible_lines: Some(if is_multiline { 3.0 } else { 1.0 }),
            ..default()
        },
        TextLayout::linebreak(if is_multiline { LineBreak::WordOrCharacter } else { LineBreak::NoWrap }),
        (TextFont::from_font_size(theme::TEXT_SIZE), Ink(Tone::Text)),
        TextCursorStyle::default(),
        (theme::card(node), focusable(), observe(type_shifted_space), observe(leave_by_line)),
    )
}

/// Bevy's field drops a space that is typed with Shift down, as between capitals: see
/// `on_focused_keyboard_input` in bevy_ui_widgets.
fn type_shifted_space(
    key: On<FocusedInput<KeyboardInput>>,
    held: Res<ButtonInput<Key>>,
    mut fields: Query<&mut EditableText>,
) {
    let is_shifted_space =
        key.input.logical_key == Key::Space && key.input.state.is_pressed() && held.pressed(Key::Shift);
    if is_shifted_space && let Ok(mut field) = fields.get_mut(key.focused_entity) {
        field.queue_edit(TextEdit::Insert(" ".into()));
    }
}

/// Bevy's field keeps the up and down arrows, even if it has only one line.
fn leave_by_line(key: On<FocusedInput<KeyboardInput>>, fields: Query<&EditableText>, mut commands: Commands) {
    let has_one_line =
        fields.get(key.focused_entity).is_ok_and(|field| !field.allow_newlines && !field.is_composing());
    match key.input.logical_key {
        _ if !has_one_line || !key.input.state.is_pressed() => {}
        Key::ArrowDown => commands.run_system_cached_with(move_by_line, NavAction::Next),
        Key::ArrowUp => commands.run_system_cached_with(move_by_line, NavAction::Previous),
        _ => {}
    }
}

pub fn read_typing(mut commands: Commands, mut fields: Query<(&EditableText, &ControlFor, &mut LastSeen)>) {
    for (field, control, mut seen) in &mut fields {
        let text = field.value().to_string();
        if text != seen.text {
            (seen.text, seen.just_typed) = (text.clone(), true);
            commands.trigger(Edit(control.0, text));
        }
    }
}

/// Shows what was asked for even if it was refused, so that it can be put right.
pub fn refresh(
    mut fields: Query<(&mut EditableText, &ControlFor, &mut LastSeen)>,
    layers: Res<Layers>,
    mut panel: ResMut<Panel>,
) {
    let settings = LazyCell::new(|| layers.resolve());
    for (mut field, control, mut seen) in &mut fields {
        let just_typed = std::mem::take(&mut seen.just_typed);
        if seen.value.is_some() && !layers.is_changed() {
            continue;
        }
        let value = control.value(&settings);
        if seen.value.replace(value.clone()).as_ref() != Some(&value) && !just_typed {
            field.editor_mut().set_text(&value);
            field.queue_edit(TextEdit::TextEnd(false));
            seen.text = value;
            panel.typing_errors.remove(&control.0.name());
        }
    }
}
