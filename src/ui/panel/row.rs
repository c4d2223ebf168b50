//! A row for each setting: its name, and the control that suits its kind.

use bevy::{picking::hover::Hovered, prelude::*};

use super::{
    ControlFor, color_picker,
    controls::{Parent, spawn_offers, switch},
    slider, text_field,
};
use crate::{
    settings::{Setting, glyph_set::GlyphSet, kind::Kind},
    ui::theme,
};

const LABEL_WIDTH: f32 = 124.0;

#[derive(Component)]
pub struct Row;

pub fn spawn(page: &mut Parent, setting: &'static Setting) {
    page.spawn((Row, ControlFor(setting), Hovered::default(), Node::default())).with_children(|row| {
        let label =
            Node { width: px(LABEL_WIDTH), flex_shrink: 0.0, margin: UiRect::top(px(4)), ..default() };
        row.spawn((theme::text(setting.name(), theme::TEXT), TextLayout::no_wrap(), label));
        let stack = Node {
            flex_direction: FlexDirection::Column,
            flex_grow: 1.0,
            min_width: px(0),
            row_gap: px(4),
            ..default()
        };
        row.spawn(stack).with_children(|stack| match setting.kind {
            Kind::Number(range) => slider::spawn_for_number(stack, setting, range),
            Kind::Switch => _ = stack.spawn(switch(setting)),
            Kind::Choice(names) => spawn_offers(stack, setting, names),
            // It has a page of its own.
            Kind::Look => {}
            Kind::Palette | Kind::Paint | Kind::Solid | Kind::Tint => color_picker::spawn(stack, setting),
            Kind::Glyphs => {
                // The scripts, which come after these, are typed.
                spawn_offers(stack, setting, &GlyphSet::names()[..8]);
                stack.spawn(text_field::new(setting));
            }
            Kind::Message | Kind::Title | Kind::Countdown | Kind::File | Kind::Font => {
                _ = stack.spawn(text_field::new(setting))
            }
        });
    });
}
