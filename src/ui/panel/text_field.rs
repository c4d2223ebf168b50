//! Text fields, and keeping a field's text in step with the setting that it edits.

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
    ui::theme::{self, TextTone, Tone},
};

/// What a field and its setting last held. Comparing with this tells the user's typing from a change made
/// elsewhere, so that neither overwrites the other.
#[derive(Component, Default)]
pub struct LastSeen {
    field_text: String,
    /// `None` until the field is first filled.
    setting_value: Option<String>,
    /// Whether the user changed the text in this frame.
    just_typed: bool,
}

pub fn for_setting(setting: &'static Setting) -> impl Bundle {
    (blank(setting.kind.has_lines()), ControlFor(setting), LastSeen::default())
}

/// A text field that is not tied to a setting.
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
        (TextFont::from_font_size(theme::TEXT_SIZE), TextTone(Tone::Text)),
        TextCursorStyle::default(),
        (theme::card(node), focusable(), observe(type_shifted_space), observe(leave_by_line)),
    )
}

/// Bevy's field drops a space that is typed with Shift down, as between capitals: see
/// `on_focused_keyboard_input` in bevy_ui_widgets' `text_input.rs`.
///
/// Tested by `it_works_by_keyboard_at_double_scale_and_typing_triggers_no_hotkey`.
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

/// Lets Up and Down move the focus out of a one-line field. Bevy's field consumes those keys even if it
/// has only one line: see `on_focused_keyboard_input` in bevy_ui_widgets' `text_input.rs`.
fn leave_by_line(key: On<FocusedInput<KeyboardInput>>, fields: Query<&EditableText>, mut commands: Commands) {
    let has_one_line =
        fields.get(key.focused_entity).is_ok_and(|field| !field.allow_newlines && !field.is_composing());
    if !has_one_line || !key.input.state.is_pressed() {
        return;
    }
    match key.input.logical_key {
        Key::ArrowDown => commands.run_system_cached_with(move_by_line, NavAction::Next),
        Key::ArrowUp => commands.run_system_cached_with(move_by_line, NavAction::Previous),
        _ => {}
    }
}

pub fn read_typing(mut commands: Commands, mut fields: Query<(&EditableText, &ControlFor, &mut LastSeen)>) {
    for (field, control, mut seen) in &mut fields {
        let text = field.value().to_string();
        if text != seen.field_text {
            seen.field_text = text.clone();
            seen.just_typed = true;
            commands.trigger(Edit(control.0, text));
        }
    }
}

/// Copies each changed setting into its field. Values come from the layers and not from `Settings`, so that
/// a value that failed to load stays in the field, where the user can correct it.
pub fn refresh(
    mut fields: Query<(&mut EditableText, &ControlFor, &mut LastSeen)>,
    layers: Res<Layers>,
    mut panel: ResMut<Panel>,
) {
    let settings = LazyCell::new(|| layers.resolve());
    for (mut field, control, mut seen) in &mut fields {
        let just_typed = std::mem::take(&mut seen.just_typed);
        if seen.setting_value.is_some() && !layers.is_changed() {
            continue;
        }
        let value = control.value(&settings);
        let has_changed = seen.setting_value.as_ref() != Some(&value);
        seen.setting_value = Some(value.clone());
        if has_changed && !just_typed {
            field.editor_mut().set_text(&value);
            field.queue_edit(TextEdit::TextEnd(false));
            seen.field_text = value;
            panel.typing_errors.remove(&control.0.name());
        }
    }
}
