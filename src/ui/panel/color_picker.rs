//! The control for a color or a list of colors. It has buttons for the named colors, a text field, and a
//! round chip for each color, which opens sliders for that color.

use bevy::{
    prelude::*,
    ui_widgets::{Activate, Button, SliderValue, ValueChange, observe},
};

use super::{
    Edit, OpenColor, Panel,
    controls::{HEIGHT, Parent, column, focusable, narrow_button, row_of, show, spawn_offers},
    slider, text_field,
};
use crate::{
    settings::{
        Setting, Settings,
        kind::Kind,
        palette::{MAX_COLORS, Palette},
    },
    ui::theme::{self, BorderTone, Tone},
};

const SLIDER_HEIGHT: f32 = 22.0;
/// The hue of an added color is this many degrees on from the last color's hue.
const ADDED_HUE_STEP: f32 = 70.0;

/// A node in the color picker for `setting`.
#[derive(Component, Clone, Copy)]
pub struct PickerPart {
    setting: &'static Setting,
    kind: PartKind,
}

#[derive(Clone, Copy)]
enum PartKind {
    /// The chip for the color at this position in the list.
    Chip(usize),
    Add,
    Remove,
    /// The parent of the three sliders.
    SliderGroup,
    Slider(Channel),
}

#[derive(Clone, Copy)]
enum Channel {
    Hue,
    Saturation,
    Value,
}

/// The open color as the sliders show it. The setting's RGB value is not enough, since it loses the hue
/// of grey and the saturation of black.
#[derive(Resource, Default)]
pub struct PickedColor(Hsva);

impl Channel {
    /// This channel of `color`, from 0 to 1.
    fn get(self, color: Hsva) -> f32 {
        match self {
            Self::Hue => color.hue / 360.0,
            Self::Saturation => color.saturation,
            Self::Value => color.value,
        }
    }

    /// Returns `color` with this channel set to `fraction`, from 0 to 1.
    fn set(self, color: Hsva, fraction: f32) -> Hsva {
        match self {
            // White and black show no hue, so they are given enough saturation and value to show one.
            Self::Hue => {
                Hsva::hsv(fraction.min(0.999) * 360.0, color.saturation.max(0.2), color.value.max(0.15))
            }
            Self::Saturation => color.with_saturation(fraction),
            Self::Value => color.with_value(fraction),
        }
    }

    /// The gradient for this channel's slider: the colors that moving the slider would give.
    fn track_for(self, color: Hsva) -> BackgroundGradient {
        let color = if matches!(self, Self::Hue) { Hsva::hsv(0.0, 1.0, 1.0) } else { color };
        let stop = |step: u8| ColorStop::auto(Srgba::from(self.set(color, f32::from(step) / 12.0)));
        LinearGradient::to_right((0..=12).map(stop).collect()).in_srgb().into()
    }
}

pub fn spawn(stack: &mut Parent, setting: &'static Setting) {
    let named: Vec<&str> = setting.label.named_values.iter().map(|(value, _)| *value).collect();
    spawn_offers(stack, setting, &named, Palette::NAMES.len());
    spawn_chips_and_field(stack, setting);
    spawn_sliders(stack, setting);
}

fn spawn_chips_and_field(stack: &mut Parent, setting: &'static Setting) {
    let is_list = matches!(setting.kind, Kind::Palette);
    stack.spawn(Node { flex_wrap: FlexWrap::Wrap, row_gap: px(4), ..row_of(4.0) }).with_children(|line| {
        let chip =
            Node { width: px(HEIGHT), border: px(2).all(), border_radius: BorderRadius::MAX, ..row_of(0.0) };
        let chip_count = if is_list { MAX_COLORS } else { 1 };
        for index in 0..chip_count {
            let part = PickerPart { setting, kind: PartKind::Chip(index) };
            line.spawn((part, Button, focusable(), chip.clone(), theme::edge(Tone::Line), observe(press)));
        }
        if is_list {
            for (label, kind) in [("+", PartKind::Add), ("-", PartKind::Remove)] {
                line.spawn((PickerPart { setting, kind }, narrow_button(label, HEIGHT), observe(press)));
            }
        }
        line.spawn((
            Node { flex_grow: 1.0, flex_basis: px(140), min_width: px(0), ..default() },
            children![text_field::for_setting(setting)],
        ));
    });
}

fn spawn_sliders(stack: &mut Parent, setting: &'static Setting) {
    stack.spawn((PickerPart { setting, kind: PartKind::SliderGroup }, column(0.0))).with_children(
        |sliders| {
            for (label, channel) in
                [("Hue", Channel::Hue), ("Saturation", Channel::Saturation), ("Value", Channel::Value)]
            {
                let label = theme::sized_text(label, Tone::Muted, theme::SMALL_TEXT_SIZE);
                let slider = slider::bare_slider(1.0, 0.02, SLIDER_HEIGHT, BackgroundGradient::default());
                sliders.spawn((
                    Node { align_items: AlignItems::Center, ..default() },
                    children![
                        (label, Node { width: px(84), ..default() }),
                        (slider, PickerPart { setting, kind: PartKind::Slider(channel) }, observe(slide)),
                    ],
                ));
            }
        },
    );
}

/// The setting's colors, of which there is at least one. If its value names no color, the rain's first
/// color is used.
fn colors_of(setting: &Setting, settings: &Settings) -> Vec<Srgba> {
    match (setting.get)(settings).parse::<Palette>() {
        Ok(palette) => palette.at(0.0),
        Err(_) => vec![settings.color.at(0.0)[0]],
    }
}

fn edit(setting: &'static Setting, colors: &[Srgba]) -> Edit {
    Edit(setting, colors.iter().map(Srgba::to_hex).collect::<Vec<_>>().join(","))
}

fn press(
    press: On<Activate>,
    parts: Query<&PickerPart>,
    settings: Res<Settings>,
    mut panel: ResMut<Panel>,
    mut commands: Commands,
) {
    let Ok(&PickerPart { setting, kind }) = parts.get(press.entity) else { return };
    let mut colors = colors_of(setting, &settings);
    let last = colors.len() - 1;
    let open_index =
        if panel.open_color.setting == setting { panel.open_color.index.min(last) } else { last };
    match kind {
        PartKind::Chip(index) => panel.open_color = OpenColor { setting, index },
        PartKind::Add if colors.len() < MAX_COLORS => {
            let added = Hsva::from(colors[last]).rotate_hue(ADDED_HUE_STEP);
            colors.push(added.with_saturation(added.saturation.max(0.6)).into());
            panel.open_color = OpenColor { setting, index: last + 1 };
            commands.trigger(edit(setting, &colors));
        }
        PartKind::Remove if last > 0 => {
            colors.remove(open_index);
            commands.trigger(edit(setting, &colors));
        }
        _ => {}
    }
}

fn slide(
    change: On<ValueChange<f32>>,
    parts: Query<&PickerPart>,
    settings: Res<Settings>,
    panel: Res<Panel>,
    mut picked: ResMut<PickedColor>,
    mut commands: Commands,
) {
    let Ok(&PickerPart { setting, kind: PartKind::Slider(channel) }) = parts.get(change.source) else {
        return;
    };
    let mut colors = colors_of(setting, &settings);
    let open_index = panel.open_color.index.min(colors.len() - 1);
    picked.0 = channel.set(picked.0, change.value);
    colors[open_index] = picked.0.into();
    commands.trigger(edit(setting, &colors));
}

pub fn refresh(
    mut commands: Commands,
    mut parts: Query<(Entity, &PickerPart, &mut Node, Option<&Children>)>,
    settings: Res<Settings>,
    panel: Res<Panel>,
    mut picked: ResMut<PickedColor>,
) {
    let open_setting = panel.open_color.setting;
    let open_colors = colors_of(open_setting, &settings);
    let open_index = panel.open_color.index.min(open_colors.len() - 1);
    // The sliders keep their positions unless the color was changed by something else.
    if Srgba::from(picked.0).to_hex() != open_colors[open_index].to_hex() {
        picked.0 = open_colors[open_index].into();
    }
    for (entity, &PickerPart { setting, kind }, node, children) in &mut parts {
        let colors = colors_of(setting, &settings);
        let is_open = setting == open_setting;
        match kind {
            PartKind::Chip(index) => {
                show(node, index < colors.len());
                let edge = BorderTone(if is_open && index == open_index { Tone::Text } else { Tone::Line });
                commands.entity(entity).insert((edge, BackgroundColor(colors[index % colors.len()].into())));
            }
            PartKind::Add => show(node, colors.len() < MAX_COLORS),
            PartKind::Remove => show(node, colors.len() > 1),
            PartKind::SliderGroup => show(node, is_open),
            PartKind::Slider(channel) if is_open => {
                commands.entity(entity).insert(SliderValue(channel.get(picked.0)));
                if let Some(children) = children {
                    let track = children[0];
                    commands.entity(track).insert(channel.track_for(picked.0));
                }
            }
            PartKind::Slider(_) => {}
        }
    }
}
