//! The UI's colors and fonts. A node names a [`Tone`], and the tone's color follows the rain's color.

use bevy::{prelude::*, text::TextCursorStyle, ui::UiSystems};

use crate::{content::fonts, rain::clock::RainClock, settings::Settings};

pub const TEXT_SIZE: f32 = 16.0;
pub const SMALL_TEXT_SIZE: f32 = 14.0;
pub const SCREEN_MARGIN: f32 = 20.0;
/// The accent must be bright enough to be read on black, and for black text to be read on the accent.
const MIN_ACCENT_LUMINANCE: f32 = 0.24;

pub(super) fn plugin(app: &mut App) {
    let mut fonts = app.world_mut().resource_mut::<Assets<Font>>();
    fonts
        .insert(AssetId::default(), Font::from_bytes(fonts::BUILT_IN.to_vec()))
        .expect("the default id is always valid");
    app.add_systems(PostUpdate, paint.in_set(UiSystems::Content));
}

/// The role of a color in the UI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// The rain's color, made bright enough to read.
    Accent,
    Text,
    /// Hints and other secondary text.
    Muted,
    /// Borders and the tracks of sliders.
    Line,
    /// The background of a button.
    Button,
    /// The background of a [`card`], and text on the accent.
    Card,
    Warning,
}

/// Sets a node's `TextColor`, except for the alpha.
#[derive(Component, PartialEq)]
pub struct TextTone(pub Tone);

/// Sets a node's `BackgroundColor`, except for the alpha.
#[derive(Component, PartialEq)]
pub struct BackgroundTone(pub Tone);

/// Sets a node's `BorderColor`, except for the alpha.
#[derive(Component, PartialEq)]
pub struct BorderTone(pub Tone);

impl Tone {
    fn to_color(self, accent: Srgba) -> Color {
        let Oklcha { chroma, hue, .. } = accent.into();
        let tinted = |lightness: f32, max_chroma: f32| {
            Srgba::from(Oklcha::lch(lightness, chroma.min(max_chroma), hue))
        };
        Color::from(match self {
            Self::Accent => accent,
            Self::Text => tinted(0.93, 0.025),
            Self::Muted => tinted(0.71, 0.06),
            Self::Line => tinted(0.36, 0.055),
            Self::Button => tinted(0.23, 0.028),
            Self::Card => Srgba::rgb_u8(6, 7, 9),
            Self::Warning => Srgba::rgb_u8(255, 191, 0),
        })
    }
}

/// The rain's color at full brightness, mixed with just enough white to be readable.
fn accent_for(rain: Srgba) -> Srgba {
    let vivid = Srgba::from(Hsva::from(rain).with_value(1.0));
    let mut paler = (0..16).map(|step| vivid.mix(&Srgba::WHITE, step as f32 / 16.0));
    paler.find(|color| color.luminance() >= MIN_ACCENT_LUMINANCE).unwrap_or(Srgba::WHITE)
}

fn paint(
    mut texts: Query<(Ref<TextTone>, &mut TextColor, Option<&mut TextCursorStyle>)>,
    mut backgrounds: Query<(Ref<BackgroundTone>, &mut BackgroundColor)>,
    mut borders: Query<(Ref<BorderTone>, &mut BorderColor)>,
    settings: Res<Settings>,
    clock: Res<RainClock>,
    mut last_accent: Local<Srgba>,
) {
    let colors = settings.color.at(clock.color_phase());
    let accent = accent_for(colors[colors.len() / 2]);
    let accent_changed = *last_accent != accent;
    *last_accent = accent;
    for (tone, mut text, cursor) in texts.iter_mut().filter(|(tone, ..)| accent_changed || tone.is_changed())
    {
        text.0 = tone.0.to_color(accent).with_alpha(text.0.alpha());
        if let Some(mut cursor) = cursor {
            cursor.color = accent.into();
            cursor.selection_color = Tone::Line.to_color(accent);
        }
    }
    for (tone, mut background) in
        backgrounds.iter_mut().filter(|(tone, _)| accent_changed || tone.is_changed())
    {
        background.0 = tone.0.to_color(accent).with_alpha(background.0.alpha());
    }
    for (tone, mut border) in borders.iter_mut().filter(|(tone, _)| accent_changed || tone.is_changed()) {
        let BorderColor { top, right, bottom, left } = &mut *border;
        for side in [top, right, bottom, left] {
            *side = tone.0.to_color(accent).with_alpha(side.alpha());
        }
    }
}

pub fn text(words: impl Into<String>, tone: Tone) -> impl Bundle {
    sized_text(words, tone, TEXT_SIZE)
}

pub fn sized_text(words: impl Into<String>, tone: Tone, size: f32) -> impl Bundle {
    (Text::new(words), TextFont::from_font_size(size), TextTone(tone), Pickable::IGNORE)
}

pub fn fill(tone: Tone) -> impl Bundle {
    (BackgroundTone(tone), BackgroundColor(Color::BLACK))
}

pub fn edge(tone: Tone) -> impl Bundle {
    (BorderTone(tone), BorderColor::all(Color::BLACK))
}

/// A dark, outlined box laid out as `node`.
pub fn card(node: Node) -> impl Bundle {
    let node = Node { border: px(1).all(), border_radius: BorderRadius::all(px(6)), ..node };
    (node, fill(Tone::Card), edge(Tone::Line))
}

/// An invisible root node that covers the window, and aligns its one child as given.
pub fn screen(justify_content: JustifyContent, align_items: AlignItems) -> impl Bundle {
    let node = Node {
        width: percent(100),
        height: percent(100),
        padding: px(SCREEN_MARGIN).all(),
        justify_content,
        align_items,
        ..default()
    };
    (node, Pickable::IGNORE, super::Overlay)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_accent_keeps_the_rains_hue_and_can_always_be_read() {
        assert_eq!(accent_for(Srgba::rgb_u8(0, 255, 100)).to_hex(), "#00FF64");
        for rain in [Srgba::BLUE, Srgba::RED, Srgba::rgb_u8(0, 48, 135), Srgba::BLACK] {
            let accent = accent_for(rain);
            assert!((accent.luminance() + 0.05) / (Tone::Card.to_color(accent).luminance() + 0.05) > 4.5);
            assert!((Hsva::from(accent).hue - Hsva::from(rain).hue).abs() < 1.0);
        }
    }
}
