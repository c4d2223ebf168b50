//! A color or a list of them: named ones as buttons, a chip for each that opens its sliders, and a field.

use bevy::{
    prelude::*,
    ui_widgets::{Activate, Button, SliderValue, ValueChange, observe},
};

use super::{
    Edit, Panel,
    controls::{HEIGHT, Parent, column, focusable, narrow_button, row_of, show, spawn_offers},
    slider, text_field,
};
use crate::{
    settings::{
        Setting, Settings,
        kind::Kind,
        palette::{MAX_COLORS, Palette},
    },
    ui::theme::{self, Edge, Tone},
};

const SLIDER_HEIGHT: f32 = 22.0;
/// How far round the hues an added color is from the last, in degrees.
const NEXT_HUE: f32 = 70.0;

#[derive(Component, Clone, Copy)]
pub struct Part(&'static Setting, PartKind);

#[derive(Clone, Copy)]
enum PartKind {
    Chip(usize),
    Add,
    Remove,
    Sliders,
    Slider(Channel),
}

#[derive(Clone, Copy)]
enum Channel {
    Hue,
    Saturation,
    Value,
}

/// The open color as its sliders have it, since grey has no hue and black no saturation.
#[derive(Resource, Default)]
pub struct Picked(Hsva);

impl Channel {
    /// From 0 to 1, as [`Self::set`] takes it.
    fn of(self, color: Hsva) -> f32 {
        [color.hue / 360.0, color.saturation, color.value][self as usize]
    }

    fn set(self, color: Hsva, share: f32) -> Hsva {
        match self {
            // White and black have no hue to turn.
            Self::Hue => {
                Hsva::hsv(share.min(0.999) * 360.0, color.saturation.max(0.2), color.value.max(0.15))
            }
            Self::Saturation => color.with_saturation(share),
            Self::Value => color.with_value(share),
        }
    }

    fn track_for(self, color: Hsva) -> BackgroundGradient {
        let color = if matches!(self, Self::Hue) { Hsva::hsv(0.0, 1.0, 1.0) } else { color };
        let stop = |step: u8| ColorStop::auto(Srgba::from(self.set(color, f32::from(step) / 12.0)));
        LinearGradient::to_right((0..=12).map(stop).collect()).in_srgb().into()
    }
}

pub fn spawn(stack: &mut Parent, setting: &'static Setting) {
    let named: Vec<&str> = setting.label.named_values.iter().map(|(value, _)| *value).collect();
    spawn_offers(stack, setting, &named, Palette::NAMES.len());
    let is_list = matches!(setting.kind, Kind::Palette);
    stack.spawn(Node { flex_wrap: FlexWrap::Wrap, row_gap: px(4), ..row_of(4.0) }).with_children(|line| {
        let chip =
            Node { width: px(HEIGHT), border: px(2).all(), border_radius: BorderRadius::MAX, ..row_of(0.0) };
        for index in 0..if is_list { MAX_COLORS } else { 1 } {
            let part = Part(setting, PartKind::Chip(index));
            line.spawn((part, Button, focusable(), chip.clone(), theme::edge(Tone::Line), observe(press)));
        }
        for (label, kind) in [("+", PartKind::Add), ("-", PartKind::Remove)].into_iter().filter(|_| is_list) {
            line.spawn((Part(setting, kind), narrow_button(label, HEIGHT), observe(press)));
        }
        line.spawn((
            Node { flex_grow: 1.0, flex_basis: px(140), min_width: px(0), ..default() },
            children![text_field::new(setting)],
        ));
    });
    stack.spawn((Part(setting, PartKind::Sliders), column(0.0))).with_children(|sliders| {
        for (label, channel) in
            [("Hue", Channel::Hue), ("Saturation", Channel::Saturation), ("Value", Channel::Value)]
        {
            let label = theme::sized_text(label, Tone::Muted, theme::SMALL_TEXT_SIZE);
            let slider = slider::new(1.0, 0.02, SLIDER_HEIGHT, BackgroundGradient::default());
            sliders.spawn((
                Node { align_items: AlignItems::Center, ..default() },
                children![
                    (label, Node { width: px(84), ..default() }),
                    (slider, Part(setting, PartKind::Slider(channel)), observe(slide)),
                ],
            ));
        }
    });
}

/// There is at least one.
fn colors_of(setting: &Setting, settings: &Settings) -> Vec<Srgba> {
    let own = (setting.get)(settings).parse::<Palette>();
    own.map_or_else(|_| settings.color.at(0.0)[..1].into(), |palette| palette.at(0.0))
}

fn edit(setting: &'static Setting, colors: &[Srgba]) -> Edit {
    Edit(setting, colors.iter().map(Srgba::to_hex).collect::<Vec<_>>().join(","))
}

fn press(
    press: On<Activate>,
    parts: Query<&Part>,
    settings: Res<Settings>,
    mut panel: ResMut<Panel>,
    mut commands: Commands,
) {
    let Ok(&Part(setting, kind)) = parts.get(press.entity) else { return };
    let mut colors = colors_of(setting, &settings);
    let last = colors.len() - 1;
    let open = if panel.open_color.0 == setting { panel.open_color.1.min(last) } else { last };
    match kind {
        PartKind::Chip(index) => panel.open_color = (setting, index),
        PartKind::Add if colors.len() < MAX_COLORS => {
            let turned = Hsva::from(colors[last]).rotate_hue(NEXT_HUE);
            colors.push(turned.with_saturation(turned.saturation.max(0.6)).into());
            panel.open_color = (setting, last + 1);
            commands.trigger(edit(setting, &colors));
        }
        PartKind::Remove if last > 0 => {
            colors.remove(open);
            commands.trigger(edit(setting, &colors));
        }
        _ => {}
    }
}

fn slide(
    change: On<ValueChange<f32>>,
    parts: Query<&Part>,
    settings: Res<Settings>,
    panel: Res<Panel>,
    mut picked: ResMut<Picked>,
    mut commands: Commands,
) {
    let Ok(&Part(setting, PartKind::Slider(channel))) = parts.get(change.source) else { return };
    let mut colors = colors_of(setting, &settings);
    let open = panel.open_color.1.min(colors.len() - 1);
    picked.0 = channel.set(picked.0, change.value);
    colors[open] = picked.0.into();
    commands.trigger(edit(setting, &colors));
}

pub fn refresh(
    mut commands: Commands,
    mut parts: Query<(Entity, &Part, &mut Node, Option<&Children>)>,
    settings: Res<Settings>,
    panel: Res<Panel>,
    mut picked: ResMut<Picked>,
) {
    let (open_setting, open) = panel.open_color;
    let open_colors = colors_of(open_setting, &settings);
    let open = open.min(open_colors.len() - 1);
    if Srgba::from(picked.0).to_hex() != open_colors[open].to_hex() {
        picked.0 = open_colors[open].into();
    }
    for (entity, &Part(setting, kind), node, children) in &mut parts {
        let (colors, is_open) = (colors_of(setting, &settings), setting == open_setting);
        match kind {
            PartKind::Chip(index) => {
                show(node, index < colors.len());
                let edge = Edge(if is_open && index == open { Tone::Text } else { Tone::Line });
                commands.entity(entity).insert((edge, BackgroundColor(colors[index % colors.len()].into())));
            }
            PartKind::Add => show(node, colors.len() < MAX_COLORS),
            PartKind::Remove => show(node, colors.len() > 1),
            PartKind::Sliders => show(node, is_open),
            PartKind::Slider(channel) if is_open => {
                commands.entity(entity).insert(SliderValue(channel.of(picked.0)));
                children
                    .inspect(|children| _ = commands.entity(children[0]).insert(channel.track_for(picked.0)));
            }
            PartKind::Slider(_) => {}
        }
    }
}
