//! The slider widget, and the control for a number setting: a slider, a readout and a reset button.

use std::f32::consts::FRAC_PI_4;

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    input_focus::FocusedInput,
    prelude::*,
    ui_widgets::{
        Activate, Button, Slider, SliderOrientation, SliderRange, SliderStep, SliderThumb, SliderValue,
        TrackClick, ValueChange, observe,
    },
};

use super::{
    ControlFor, Edit,
    controls::{HEIGHT, Parent, focusable, row_of},
};
use crate::{
    config::layers::Layers,
    settings::{Setting, Settings, range::Range},
    ui::theme::{self, BorderTone, Tone},
};

const THUMB_SIZE: f32 = 16.0;
const TRACK_HEIGHT: f32 = 6.0;
const MIN_READOUT_CHARACTERS: usize = 9;

/// The text beside a slider that shows the setting's value.
#[derive(Component)]
pub struct Readout;

#[derive(Component)]
pub struct ResetButton;

/// The highlighted part of a track. It reaches from this position, 0 to 1 along the track, to the thumb.
#[derive(Component)]
pub struct FillFrom(f32);

/// The values that a number's slider can stop at. The `SliderValue` is an index into this list.
#[derive(Component)]
pub struct Notches(Vec<f32>);

impl Notches {
    fn nearest_index(&self, value: f32) -> f32 {
        let distance = |index: &usize| (self.0[*index] - value).abs();
        (0..self.0.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0) as f32
    }
}

/// A slider from 0 to `max`. Its first child is the track, which also gets `track_extras`.
pub fn bare_slider(max: f32, step: f32, height: f32, track_extras: impl Bundle) -> impl Bundle {
    let track = Node { position_type: PositionType::Absolute, ..rounded_bar(percent(100), TRACK_HEIGHT) };
    // The thumb's left edge moves across this node, so the margin keeps the whole thumb on the track.
    let travel = Node { flex_grow: 1.0, margin: UiRect::right(px(THUMB_SIZE)), ..default() };
    let thumb = (SliderThumb, rounded_bar(px(THUMB_SIZE), THUMB_SIZE), theme::fill(Tone::Text));
    (
        Slider { track_click: TrackClick::Snap, orientation: SliderOrientation::Horizontal },
        (SliderRange::new(0.0, max), SliderStep(step), focusable()),
        Node {
            flex_grow: 1.0,
            min_height: px(height),
            border_radius: BorderRadius::all(px(4)),
            ..row_of(0.0)
        },
        children![(track, track_extras, Pickable::IGNORE), (travel, Pickable::IGNORE, children![thumb])],
    )
}

fn rounded_bar(width: Val, height: f32) -> Node {
    Node { width, height: px(height), border_radius: BorderRadius::MAX, ..default() }
}

pub fn spawn_for_number(parent: &mut Parent, setting: &'static Setting, range: Range) {
    let slide = move |change: On<ValueChange<f32>>, sliders: Query<&Notches>, mut commands: Commands| {
        if let Ok(notches) = sliders.get(change.source)
            && let Some(value) = notches.0.get(change.value.round() as usize)
        {
            commands.trigger(Edit(setting, value.to_string()));
        }
    };
    let reset_on_key =
        move |key: On<FocusedInput<KeyboardInput>>, layers: Res<Layers>, mut commands: Commands| {
            if matches!(key.input.logical_key, Key::Delete | Key::Backspace) && key.input.state.is_pressed() {
                commands.trigger(Edit(setting, layers.look_or_default(setting)));
            }
        };
    let reset_on_click = move |_: On<Activate>, layers: Res<Layers>, mut commands: Commands| {
        commands.trigger(Edit(setting, layers.look_or_default(setting)))
    };

    let notches = Notches(range.notches());
    let last_index = (notches.0.len() - 1) as f32;
    let fill = (
        FillFrom(notches.nearest_index(0.0) / last_index),
        rounded_bar(px(0), TRACK_HEIGHT),
        theme::fill(Tone::Accent),
        Pickable::IGNORE,
    );
    // The readout is as wide as its longest text. A changing width would move the slider under the pointer.
    let lengths = notches.0.iter().map(|value| setting.in_words(&value.to_string()).chars().count());
    let characters = lengths.fold(MIN_READOUT_CHARACTERS, usize::max);
    // The font's Latin letters are half as wide as they are tall.
    let readout_width = characters as f32 * theme::SMALL_TEXT_SIZE / 2.0;
    let readout = (
        theme::sized_text("", Tone::Accent, theme::SMALL_TEXT_SIZE),
        TextLayout::no_wrap(),
        ControlFor(setting),
        Readout,
    );
    parent.spawn(row_of(8.0)).with_children(|row| {
        row.spawn((
            bare_slider(last_index, 1.0, HEIGHT, (theme::fill(Tone::Line), children![fill])),
            ControlFor(setting),
            notches,
        ))
        .observe(slide)
        .observe(reset_on_key);
        row.spawn((
            Node { width: px(readout_width), justify_content: JustifyContent::End, ..row_of(0.0) },
            children![readout],
        ));
        row.spawn((Button, ResetButton, ControlFor(setting), reset_icon(), observe(reset_on_click)));
    });
}

/// The reset icon, an open ring with an arrowhead. It is built from nodes because the font lacks it.
fn reset_icon() -> impl Bundle {
    let part = |side: f32, top: f32, left: f32, border: UiRect| Node {
        position_type: PositionType::Absolute,
        width: px(side),
        height: px(side),
        top: px(top),
        left: px(left),
        border,
        ..default()
    };
    let ring = (
        Node { border_radius: BorderRadius::MAX, ..part(14.0, 7.0, 3.0, px(2).all()) },
        (BorderTone(Tone::Muted), BorderColor { left: Color::NONE, ..BorderColor::all(Color::BLACK) }),
        UiTransform::from_rotation(Rot2::radians(-FRAC_PI_4 / 4.0)),
    );
    let head =
        (part(6.0, 7.0, 2.0, UiRect { left: px(2), bottom: px(2), ..default() }), theme::edge(Tone::Muted));
    (Node { width: px(20), ..row_of(0.0) }, children![(ring, Pickable::IGNORE), (head, Pickable::IGNORE)])
}

pub fn follow_settings(
    mut commands: Commands,
    numbers: Query<(Entity, &ControlFor, Ref<Notches>)>,
    mut readouts: Query<(&mut Text, &ControlFor), With<Readout>>,
    mut resets: Query<(&mut Visibility, &ControlFor), With<ResetButton>>,
    settings: Res<Settings>,
    layers: Res<Layers>,
) {
    let is_stale = settings.is_changed()
        || layers.is_changed()
        || numbers.iter().any(|(.., notches)| notches.is_added());
    if !is_stale {
        return;
    }
    for (entity, control, notches) in &numbers {
        let value = control.value(&settings).parse().unwrap_or_default();
        commands.entity(entity).insert(SliderValue(notches.nearest_index(value)));
    }
    for (mut text, control) in &mut readouts {
        text.set_if_neq(Text(control.0.in_words(&control.value(&settings))));
    }
    for (mut visibility, control) in &mut resets {
        let is_usual = control.value(&settings) == layers.look_or_default(control.0);
        visibility.set_if_neq(if is_usual { Visibility::Hidden } else { Visibility::Inherited });
    }
}

pub fn draw(
    sliders: Query<(Entity, &SliderValue, &SliderRange), Changed<SliderValue>>,
    children: Query<&Children>,
    mut parts: Query<(&mut Node, Option<&FillFrom>), Or<(With<SliderThumb>, With<FillFrom>)>>,
) {
    for (slider, value, range) in &sliders {
        let thumb_position = range.thumb_position(range.clamp(value.0));
        let mut parts = parts.iter_many_mut(children.iter_descendants(slider));
        while let Some((mut node, fill)) = parts.fetch_next() {
            if let Some(&FillFrom(from)) = fill {
                node.left = percent(100.0 * from.min(thumb_position));
                node.width = percent(100.0 * (thumb_position - from).abs());
            } else {
                node.left = percent(100.0 * thumb_position);
            }
        }
    }
}
