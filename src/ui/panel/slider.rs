//! Sliders.

use bevy::{
    prelude::*,
    ui_widgets::{
        Slider, SliderOrientation, SliderRange, SliderStep, SliderThumb, SliderValue, TrackClick,
        ValueChange, observe,
    },
};

use super::{
    Edit, Edits,
    controls::{HEIGHT, Parent, focusable, row_of},
};
use crate::{
    settings::{Setting, Settings, kind::Range},
    ui::theme,
};

const THUMB: f32 = 16.0;

#[derive(Component)]
pub struct Readout(Range);

/// A slider whose track is painted with `stops`, left to right.
pub fn new(min: f32, max: f32, step: f32, stops: Vec<Color>) -> impl Bundle {
    let round = |width: Val, height: f32| Node {
        width,
        height: px(height),
        border_radius: BorderRadius::MAX,
        ..default()
    };
    let track = Node { position_type: PositionType::Absolute, ..round(percent(100), 6.0) };
    let travel = Node { flex_grow: 1.0, margin: UiRect::right(px(THUMB)), ..default() };
    (
        Slider { track_click: TrackClick::Snap, orientation: SliderOrientation::Horizontal },
        (SliderRange::new(min, max), SliderStep(step), focusable()),
        Node { flex_grow: 1.0, height: px(HEIGHT), border_radius: BorderRadius::all(px(4)), ..row_of(0.0) },
        children![
            (track, track_paint(stops), Pickable::IGNORE),
            (
                travel,
                Pickable::IGNORE,
                children![(SliderThumb, round(px(THUMB), THUMB), BackgroundColor(theme::TEXT))]
            ),
        ],
    )
}

pub fn track_paint(stops: Vec<Color>) -> BackgroundGradient {
    LinearGradient::to_right(stops.into_iter().map(ColorStop::auto).collect()).into()
}

pub fn spawn_for_number(parent: &mut Parent, setting: &'static Setting, range: Range) {
    let slide = move |change: On<ValueChange<f32>>, mut commands: Commands| {
        let notch = ((change.value / range.step).round() * range.step).clamp(range.min, range.max);
        commands.trigger(Edit(setting, format!("{notch:.2}")));
    };
    let readout = (Node { width: px(48), ..default() }, TextLayout::justify(Justify::Right));
    parent.spawn(row_of(8.0)).with_children(|row| {
        row.spawn((
            new(range.min, range.max, range.step, vec![theme::LINE, theme::ACCENT.darker(0.25)]),
            Edits(setting),
            observe(slide),
        ));
        row.spawn((theme::text("", theme::ACCENT), readout, Edits(setting), Readout(range)));
    });
}

pub fn refresh(
    mut commands: Commands,
    numbers: Query<(Entity, &Edits, &SliderValue)>,
    mut readouts: Query<(&mut Text, &Edits, &Readout)>,
    sliders: Query<(Entity, &SliderValue, &SliderRange), Changed<SliderValue>>,
    children: Query<&Children>,
    mut thumbs: Query<&mut Node, With<SliderThumb>>,
    settings: Res<Settings>,
) {
    for (entity, edits, shown) in &numbers {
        if let Some(value) = edits.value(&settings).parse().ok().filter(|value| *value != shown.0) {
            commands.entity(entity).insert(SliderValue(value));
        }
    }
    for (mut text, edits, Readout(range)) in &mut readouts {
        let suffix = match range.unit {
            "PERCENT" => "%",
            "TIMES" => "x",
            "SECONDS" => "s",
            _ => "",
        };
        text.set_if_neq(Text(edits.value(&settings) + suffix));
    }
    for (slider, value, range) in &sliders {
        let mut thumbs = thumbs.iter_many_mut(children.iter_descendants(slider));
        while let Some(mut thumb) = thumbs.fetch_next() {
            thumb.left = percent(100.0 * range.thumb_position(range.clamp(value.0)));
        }
    }
}
