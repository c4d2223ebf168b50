//! A color: the named palettes as buttons, sliders for hue and saturation, and a field for any other.

use bevy::{
    prelude::*,
    ui_widgets::{SliderValue, ValueChange, observe},
};

use super::{
    ControlFor, Edit,
    controls::{HEIGHT, Parent, row_of, spawn_offers},
    slider, text_field,
};
use crate::{
    settings::{Setting, Settings, kind::Kind, palette::Palette},
    ui::theme,
};

#[derive(Component, Clone, Copy)]
pub enum Part {
    Hue,
    Saturation,
    Swatch,
}

/// Not [`ControlFor`], which would make the sliders show the setting as a number.
#[derive(Component)]
pub struct Picks(ControlFor);

pub fn spawn(parent: &mut Parent, setting: &'static Setting) {
    let slides = |part: Part| {
        let slide = move |change: On<ValueChange<f32>>, settings: Res<Settings>, mut commands: Commands| {
            let color = color_of(ControlFor(setting), &settings);
            let color = match part {
                // White and black have no hue to turn.
                Part::Hue => Hsva {
                    hue: change.value,
                    saturation: color.saturation.max(0.2),
                    value: color.value.max(0.1),
                    ..color
                },
                _ => Hsva { saturation: change.value, ..color },
            };
            commands.trigger(Edit(setting, Srgba::from(color).to_hex()));
        };
        (part, Picks(ControlFor(setting)), observe(slide))
    };
    let rainbow = (0..=6).map(|sixth| Color::hsv(sixth as f32 * 60.0 % 360.0, 1.0, 1.0)).collect();
    let swatch =
        Node { width: px(48), height: px(HEIGHT), border_radius: BorderRadius::all(px(4)), ..default() };
    if matches!(setting.kind, Kind::Palette) {
        spawn_offers(parent, setting, &Palette::NAMES);
    }
    parent.spawn((
        row_of(8.0),
        children![
            (slider::new(0.0, 359.0, 5.0, rainbow), slides(Part::Hue)),
            (slider::new(0.0, 1.0, 0.05, vec![Color::WHITE, theme::ACCENT]), slides(Part::Saturation)),
        ],
    ));
    parent.spawn((
        row_of(8.0),
        children![text_field::new(setting), (swatch, Part::Swatch, Picks(ControlFor(setting)))],
    ));
}

fn color_of(control: ControlFor, settings: &Settings) -> Hsva {
    control.value(settings).parse().map_or(Hsva::WHITE, |palette: Palette| palette.at(0.0)[0].into())
}

pub fn refresh(
    mut commands: Commands,
    parts: Query<(Entity, Ref<Part>, &Picks, Option<&Children>)>,
    mut tracks: Query<&mut BackgroundGradient>,
    settings: Res<Settings>,
) {
    for (entity, part, picks, children) in
        parts.iter().filter(|(_, part, ..)| part.is_added() || settings.is_changed())
    {
        let color = color_of(picks.0, &settings);
        match *part {
            Part::Swatch => _ = commands.entity(entity).insert(BackgroundColor(color.into())),
            Part::Hue => _ = commands.entity(entity).insert(SliderValue(color.hue)),
            Part::Saturation => {
                commands.entity(entity).insert(SliderValue(color.saturation));
                if let Some(mut track) = children.and_then(|children| tracks.get_mut(children[0]).ok()) {
                    *track = slider::track_paint(vec![Color::WHITE, Color::hsv(color.hue, 1.0, 1.0)]);
                }
            }
        }
    }
}
