//! The Looks page: a button for each look, and Save as.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    input_focus::FocusedInput,
    prelude::*,
    text::EditableText,
    ui_widgets::{Activate, observe},
};

use super::{
    Panel, Submit,
    controls::{Parent, button, row_of, spawn_offers},
    text_field,
};
use crate::{
    settings::{Setting, change::Change, looks::Looks},
    ui::theme,
};

/// What a page holds. With more looks than this, a button turns to the next ones.
const LOOKS_PER_PAGE: usize = 27;

#[derive(Component)]
struct NameField;

pub fn spawn(page: &mut Parent, looks: &Looks, turns: usize) {
    let names: Vec<String> = looks.names().iter().map(ToString::to_string).collect();
    let pages = names.len().div_ceil(LOOKS_PER_PAGE);
    spawn_offers(
        page,
        Setting::preset(),
        names.chunks(LOOKS_PER_PAGE).nth(turns % pages).unwrap_or_default(),
    );
    if pages > 1 {
        let turn = |_: On<Activate>, mut panel: ResMut<Panel>| panel.look_page += 1;
        page.spawn((
            row_of(0.0),
            children![(button(format!("More ({} of {pages})", turns % pages + 1)), observe(turn))],
        ));
    }

    let on_click = |_: On<Activate>, mut commands: Commands| commands.run_system_cached(save_as);
    let on_key = |key: On<FocusedInput<KeyboardInput>>, mut commands: Commands| {
        if key.input.logical_key == Key::Enter && key.input.state.is_pressed() && !key.input.repeat {
            commands.run_system_cached(save_as);
        }
    };
    page.spawn((
        Node { margin: UiRect::top(Val::Auto), ..row_of(8.0) },
        children![
            theme::text("Name", theme::TEXT),
            (text_field::blank(false), NameField, observe(on_key)),
            (
                Node { width: px(110), flex_shrink: 0.0, ..default() },
                children![(button("Save as"), observe(on_click))]
            ),
        ],
    ));
}

fn save_as(mut commands: Commands, name: Single<&EditableText, With<NameField>>) {
    commands.trigger(Submit(Change::SaveAs { name: name.value().to_string() }));
}
