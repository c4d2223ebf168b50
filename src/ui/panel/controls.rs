//! The simple controls: buttons, choices and switches.

use bevy::{
    ecs::relationship::RelatedSpawnerCommands,
    input_focus::tab_navigation::TabIndex,
    picking::hover::Hovered,
    prelude::*,
    ui::Checked,
    ui_widgets::{Activate, Button, Checkbox, ValueChange, observe},
};

use super::{ControlFor, Edit};
use crate::{
    settings::{Setting, Settings},
    ui::theme::{self, BackgroundTone, TextTone, Tone},
};

/// The height of a line of controls, in logical pixels.
pub const HEIGHT: f32 = 28.0;
const SWITCH_HEIGHT: f32 = 22.0;

pub type Parent<'a> = RelatedSpawnerCommands<'a, ChildOf>;

/// Whether a button is the chosen one, or a switch is on.
#[derive(Component, PartialEq)]
pub struct Lit(pub bool);

/// The value that a control offers. The control is lit while its setting has this value.
#[derive(Component)]
pub struct Offer(String);

pub fn row_of(gap: f32) -> Node {
    Node {
        column_gap: px(gap),
        align_items: AlignItems::Center,
        min_height: px(HEIGHT),
        flex_shrink: 0.0,
        ..default()
    }
}

pub fn column(gap: f32) -> Node {
    Node { flex_direction: FlexDirection::Column, row_gap: px(gap), ..default() }
}

/// Shows or hides a node. A hidden node takes no room, and Tab skips the controls in it.
pub fn show(node: Mut<Node>, is_shown: bool) {
    let display = if is_shown { Display::Flex } else { Display::None };
    node.map_unchanged(|node| &mut node.display).set_if_neq(display);
}

/// Lets Tab reach a control, and gives the control an outline to use as its focus ring.
pub fn focusable() -> impl Bundle {
    (TabIndex(0), Outline::new(px(2), px(1), Color::NONE))
}

/// A button that shares its row's width equally with the other buttons.
pub fn button(label: impl Into<String>) -> impl Bundle {
    button_with_layout(label, Node { flex_grow: 1.0, flex_basis: px(0), min_width: px(0), ..row_of(0.0) })
}

pub fn narrow_button(label: impl Into<String>, width: f32) -> impl Bundle {
    button_with_layout(label, Node { width: px(width), ..row_of(0.0) })
}

fn button_with_layout(label: impl Into<String>, node: Node) -> impl Bundle {
    let node = Node {
        overflow: Overflow::clip(),
        justify_content: JustifyContent::Center,
        border_radius: BorderRadius::all(px(4)),
        ..node
    };
    (
        (Button, Lit(false), Hovered::default(), focusable()),
        (node, theme::fill(Tone::Button)),
        children![(theme::sized_text(label, Tone::Text, theme::SMALL_TEXT_SIZE), TextLayout::no_wrap())],
    )
}

/// Spawns a button for each of `values`, which gives the setting that value.
pub fn spawn_offers(parent: &mut Parent, setting: &'static Setting, values: &[&str], per_line: usize) {
    for line in values.chunks(per_line) {
        parent.spawn(row_of(4.0)).with_children(|row| {
            for &value in line {
                let offered = value.to_owned();
                let choose = move |_: On<Activate>, mut commands: Commands| {
                    commands.trigger(Edit(setting, offered.clone()))
                };
                row.spawn((
                    button(setting.in_words(value)),
                    ControlFor(setting),
                    Offer(value.into()),
                    observe(choose),
                ));
            }
        });
    }
}

/// An on/off switch. A press only triggers `ValueChange<bool>`; the knob follows the switch's [`Lit`].
pub fn switch() -> impl Bundle {
    let track = Node {
        width: px(2.0 * SWITCH_HEIGHT),
        height: px(SWITCH_HEIGHT),
        margin: UiRect::vertical(px((HEIGHT - SWITCH_HEIGHT) / 2.0)),
        padding: px(3).all(),
        border_radius: BorderRadius::MAX,
        flex_shrink: 0.0,
        ..default()
    };
    let knob = Node { width: px(SWITCH_HEIGHT - 6.0), border_radius: BorderRadius::MAX, ..default() };
    (
        (Checkbox, Lit(false), focusable()),
        (track, theme::fill(Tone::Line)),
        children![(knob, theme::fill(Tone::Text), Pickable::IGNORE)],
    )
}

pub fn switch_for(setting: &'static Setting) -> impl Bundle {
    let flip = move |change: On<ValueChange<bool>>, mut commands: Commands| {
        commands.trigger(Edit(setting, change.value.to_string()))
    };
    (switch(), ControlFor(setting), Offer(true.to_string()), observe(flip))
}

pub fn follow_settings(mut offers: Query<(&ControlFor, Ref<Offer>, &mut Lit)>, settings: Res<Settings>) {
    for (control, offer, mut lit) in
        offers.iter_mut().filter(|(_, offer, _)| offer.is_added() || settings.is_changed())
    {
        lit.set_if_neq(Lit(control.value(&settings) == offer.0));
    }
}

pub fn draw(
    mut commands: Commands,
    buttons: Query<(Entity, &Lit, &Hovered, &Children), With<Button>>,
    mut switches: Query<(Entity, &Lit, &mut Node, &Children), (With<Checkbox>, Changed<Lit>)>,
    mut backgrounds: Query<&mut BackgroundTone>,
    mut texts: Query<&mut TextTone>,
) {
    let mut set_background = |entity: Entity, tone: Tone| {
        if let Ok(mut background) = backgrounds.get_mut(entity) {
            background.set_if_neq(BackgroundTone(tone));
        }
    };
    for (button, lit, hovered, children) in &buttons {
        let (background_tone, text_tone) = match (lit.0, hovered.get()) {
            (true, _) => (Tone::Accent, Tone::Card),
            (false, true) => (Tone::Line, Tone::Text),
            (false, false) => (Tone::Button, Tone::Text),
        };
        set_background(button, background_tone);
        let mut labels = texts.iter_many_mut(children);
        while let Some(mut label) = labels.fetch_next() {
            label.set_if_neq(TextTone(text_tone));
        }
    }
    for (switch, &Lit(is_on), mut node, children) in &mut switches {
        let (track, knob, side) = match is_on {
            true => (Tone::Accent, Tone::Card, JustifyContent::End),
            false => (Tone::Line, Tone::Text, JustifyContent::Start),
        };
        set_background(switch, track);
        set_background(children[0], knob);
        node.justify_content = side;
        commands.entity(switch).remove::<Checked>().insert_if(Checked, || is_on);
    }
}
