//! Sliders.

use bevy::{
    prelude::*,
    ui_widgets::{
        Slider, SliderOrientation, SliderRange, SliderStep, SliderThumb, SliderValue, TrackClick,
        ValueChange, observe,
    },
};

use super::{
    ControlFor, Edit,
    controls::{HEIGHT, Parent, focusable, row_of},
};
use crate::{
    settings::{
        Setting, Settings,
        range::{Range, Unit},
    },
    ui::theme,
};

const THUMB: f32 = 16.0;

#[derive(Component)]
pub struct Readout(Unit);

/// The values of a slider for a number. Its own value is an index into them.
#[derive(Component)]
pub struct Notches(Vec<f32>);

impl Notches {
    fn nearest_to(&self, value: f32) -> Option<usize> {
        let distance = |index: &usize| (self.0[*index] - value).abs();
        (0..self.0.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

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
    let slide = move |change: On<ValueChange<f32>>, sliders: Query<&Notches>, mut commands: Commands| {
        let notch =
            sliders.get(change.source).ok().and_then(|notches| notches.0.get(change.value.round() as usize));
        if let Some(value) = notch {
            commands.trigger(Edit(setting, value.to_string()));
        }
    };
    let notches = range.notches();
    let readout = (Node { width: px(48), ..default() }, TextLayout::justify(Justify::Right));
    parent.spawn(row_of(8.0)).with_children(|row| {
        row.spawn((
            new(0.0, (notches.len() - 1) as f32, 1.0, vec![theme::LINE, theme::ACCENT.darker(0.25)]),
            ControlFor(setting),
            Notches(notches),
            observe(slide),
        ));
        row.spawn((theme::text("", theme::ACCENT), readout, ControlFor(setting), Readout(range.unit)));
    });
}

pub fn refresh(
    mut commands: Commands,
    numbers: Query<(Entity, &ControlFor, &Notches, &SliderValue)>,
    mut readouts: Query<(&mut Text, &ControlFor, &Readout)>,
    sliders: Query<(Entity, &SliderValue, &SliderRange), Changed<SliderValue>>,
    children: Query<&Children>,
    mut thumbs: Query<&mut Node, With<SliderThumb>>,
    settings: Res<Settings>,
) {
    for (entity, control, notches, shown) in &numbers {
        let index = control.value(&settings).parse().ok().and_then(|value| notches.nearest_to(value));
        if let Some(index) = index.filter(|&index| index as f32 != shown.0) {
            commands.entity(entity).insert(SliderValue(index as f32));
        }
    }
    for (mut text, control, Readout(unit)) in &mut readouts {
        text.set_if_neq(Text(control.value(&settings) + unit.symbol()));
    }
    for (slider, value, range) in &sliders {
        let mut thumbs = thumbs.iter_many_mut(children.iter_descendants(slider));
        while let Some(mut thumb) = thumbs.fetch_next() {
            thumb.left = percent(100.0 * range.thumb_position(range.clamp(value.0)));
        }
    }
}
