//! Colors and type, taken from the rain's own.

use bevy::prelude::*;

use crate::content::fonts;

pub const ACCENT: Color = Color::srgb_u8(0, 255, 100);
pub const TEXT: Color = Color::srgb_u8(205, 245, 218);
pub const MUTED: Color = Color::srgb_u8(105, 175, 130);
pub const LINE: Color = Color::srgb_u8(16, 78, 42);
pub const WELL: Color = Color::srgb_u8(7, 30, 17);
pub const SURFACE: Color = Color::srgb_u8(1, 9, 5);
pub const WARNING: Color = Color::srgb_u8(255, 191, 0);
pub const TEXT_SIZE: f32 = 16.0;

pub(super) fn plugin(app: &mut App) {
    let mut fonts = app.world_mut().resource_mut::<Assets<Font>>();
    fonts
        .insert(AssetId::default(), Font::from_bytes(fonts::BUILT_IN.to_vec()))
        .expect("the default id is always valid");
}

pub fn text(words: impl Into<String>, color: Color) -> impl Bundle {
    (Text::new(words), TextFont::from_font_size(TEXT_SIZE), TextColor(color), Pickable::IGNORE)
}

/// A dark, outlined box laid out as `node`.
pub fn card(node: Node) -> impl Bundle {
    let node = Node { border: px(1).all(), border_radius: BorderRadius::all(px(6)), ..node };
    (node, BackgroundColor(SURFACE), BorderColor::all(LINE))
}

/// Covers the window, to place one child in it.
pub fn screen(justify_content: JustifyContent, align_items: AlignItems) -> impl Bundle {
    let node = Node {
        width: percent(100),
        height: percent(100),
        padding: px(20).all(),
        justify_content,
        align_items,
        ..default()
    };
    (node, Pickable::IGNORE, super::Overlay)
}
