//! The simple controls: buttons, choices and switches.

use bevy::{
    ecs::relationship::RelatedSpawnerCommands,
    input_focus::{InputFocus, InputFocusVisible, tab_navigation::TabIndex},
    picking::hover::Hovered,
    prelude::*,
    ui::Checked,
    ui_widgets::{Activate, Button, Checkbox, ValueChange, observe},
};

use super::{ControlFor, Edit};
use crate::{
    settings::{Setting, Settings, kind::Kind},
    ui::theme,
};

pub const HEIGHT: f32 = 28.0;

pub type Parent<'a> = RelatedSpawnerCommands<'a, ChildOf>;

/// Whether a button is drawn as the chosen one.
#[derive(Component, PartialEq)]
pub struct Lit(pub bool);

/// The value that a button gives its setting.
#[derive(Component)]
pub struct Offer(String);

pub fn row_of(gap: f32) -> Node {
    Node { column_gap: px(gap), align_items: AlignItems::Center, min_height: px(HEIGHT), ..default() }
}

/// What every control has, so that Tab reaches it.
pub fn focusable() -> impl Bundle {
    (TabIndex(0), Outline::new(px(2), px(1), Color::NONE))
}

pub fn button(label: impl Into<String>) -> impl Bundle {
    let node = Node {
        flex_grow: 1.0,
        flex_basis: px(0),
        min_width: px(0),
        overflow: Overflow::clip(),
        justify_content: JustifyContent::Center,
        border_radius: BorderRadius::all(px(4)),
        ..row_of(0.0)
    };
    (
        Button,
        Lit(false),
        Hovered::default(),
        focusable(),
        node,
        children![(theme::text(label, theme::TEXT), TextLayout::no_wrap())],
    )
}

pub fn spawn_offers(parent: &mut Parent, setting: &'static Setting, names: &[impl AsRef<str>]) {
    let per_line = if names.len().is_multiple_of(3) || matches!(setting.kind, Kind::Look) { 3 } else { 4 };
    for line in names.chunks(per_line) {
        parent.spawn(row_of(4.0)).with_children(|row| {
            for name in line.iter().map(AsRef::as_ref) {
                let value = name.to_owned();
                let choose = move |_: On<Activate>, mut commands: Commands| {
                    commands.trigger(Edit(setting, value.clone()))
                };
                row.spawn((button(name), ControlFor(setting), Offer(name.into()), observe(choose)));
            }
        });
    }
}

pub fn switch(setting: &'static Setting) -> impl Bundle {
    let track = Node {
        width: px(44),
        height: px(22),
        margin: UiRect::vertical(px((HEIGHT - 22.0) / 2.0)),
        padding: px(3).all(),
        border_radius: BorderRadius::MAX,
        ..default()
    };
    let knob = Node { width: px(16), border_radius: BorderRadius::MAX, ..default() };
    let flip = move |change: On<ValueChange<bool>>, mut commands: Commands| {
        commands.trigger(Edit(setting, change.value.to_string()))
    };
    (
        Checkbox,
        ControlFor(setting),
        focusable(),
        track,
        observe(flip),
        children![(knob, BackgroundColor(theme::TEXT), Pickable::IGNORE)],
    )
}

pub fn refresh(
    mut commands: Commands,
    mut buttons: Query<(&mut Lit, Option<(&ControlFor, &Offer)>, &Hovered, &mut BackgroundColor, &Children)>,
    mut switches: Query<
        (Entity, &ControlFor, &mut Node, &mut BackgroundColor),
        (With<Checkbox>, Without<Lit>),
    >,
    mut labels: Query<&mut TextColor>,
    settings: Res<Settings>,
) {
    for (mut lit, offer, hovered, mut background, children) in &mut buttons {
        if let Some((control, offer)) = offer {
            lit.0 = control.value(&settings) == offer.0;
        }
        let (fill, ink) = match (lit.0, hovered.get()) {
            (true, _) => (theme::ACCENT, Color::BLACK),
            (false, true) => (theme::LINE, theme::TEXT),
            (false, false) => (theme::WELL, theme::TEXT),
        };
        background.0 = fill;
        if let Ok(mut label) = labels.get_mut(children[0]) {
            label.set_if_neq(TextColor(ink));
        }
    }
    for (entity, control, node, mut background) in &mut switches {
        let is_on = control.value(&settings) == "true";
        background.0 = if is_on { theme::ACCENT.darker(0.2) } else { theme::LINE };
        let side = if is_on { JustifyContent::End } else { JustifyContent::Start };
        if node.map_unchanged(|node| &mut node.justify_content).set_if_neq(side) {
            commands.entity(entity).remove::<Checked>().insert_if(Checked, || is_on);
        }
    }
}

pub fn outline_focus(
    mut controls: Query<(Entity, &mut Outline)>,
    focus: Res<InputFocus>,
    visible: Res<InputFocusVisible>,
) {
    for (entity, mut outline) in &mut controls {
        outline.color = if visible.0 && focus.get() == Some(entity) { Color::WHITE } else { Color::NONE };
    }
}
