//! A row for each setting: its label, and the control that suits its kind.

use bevy::prelude::*;

use super::{
    ControlFor, browse, color_picker,
    controls::{Parent, column, show, spawn_offers, switch_for},
    slider,
    status::Help,
    text_field,
};
use crate::{
    settings::{Setting, Settings, glyph_set::GlyphSet, kind::Kind},
    ui::theme::{self, Tone},
};

const LABEL_WIDTH: f32 = 164.0;

#[derive(Component)]
pub struct SettingRow;

/// Spawns a row: a label, with `controls` stacked beside it. The row's own entity also gets `extras`.
pub fn labelled(page: &mut Parent, label: &str, extras: impl Bundle, controls: impl FnOnce(&mut Parent)) {
    page.spawn((Node { flex_shrink: 0.0, ..default() }, extras)).with_children(|row| {
        let label_node =
            Node { width: px(LABEL_WIDTH), flex_shrink: 0.0, margin: UiRect::top(px(4)), ..default() };
        row.spawn((theme::text(label, Tone::Text), TextLayout::no_wrap(), label_node));
        row.spawn(Node { flex_grow: 1.0, flex_basis: px(0), min_width: px(0), ..column(4.0) })
            .with_children(controls);
    });
}

pub fn spawn(page: &mut Parent, setting: &'static Setting) {
    labelled(page, setting.label.text, (SettingRow, ControlFor(setting), Help(setting.help())), |stack| {
        match setting.kind {
            Kind::Number(range) => slider::spawn_for_number(stack, setting, range),
            Kind::Switch => {
                stack.spawn(switch_for(setting));
            }
            Kind::Choice(names) => {
                let per_line = if names.len().is_multiple_of(3) { 3 } else { 4 };
                spawn_offers(stack, setting, names, per_line);
            }
            // A look is chosen in the gallery.
            Kind::Look => {}
            Kind::Palette | Kind::Paint | Kind::Solid | Kind::Tint => color_picker::spawn(stack, setting),
            Kind::Glyphs => {
                spawn_offers(stack, setting, &GlyphSet::names(), 4);
                stack.spawn(text_field::for_setting(setting));
            }
            Kind::Message | Kind::Title | Kind::Countdown => {
                stack.spawn(text_field::for_setting(setting));
            }
            Kind::File | Kind::Font => browse::spawn(stack, setting),
        }
    });
}

/// Hides the row of each setting that has no effect with the current settings.
pub fn refresh(mut rows: Query<(&ControlFor, &mut Node), With<SettingRow>>, settings: Res<Settings>) {
    for (control, node) in &mut rows {
        show(node, (control.0.label.applies)(&settings));
    }
}
