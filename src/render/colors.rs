//! The colors that are really drawn: the settings' colors, changed only as much as it takes to see them
//! against the background.

use bevy::prelude::*;

use crate::settings::Settings;

/// WCAG's least contrast for large text.
const ENOUGH_CONTRAST: f32 = 3.0;
/// A color that has less contrast than this even at full brightness is mixed with white.
const BARE_CONTRAST: f32 = 2.0;

pub struct Colors {
    /// The rain's palette, which has at least one color.
    pub rain: Vec<Srgba>,
    pub head: Srgba,
    /// `None` if the title has the rain's color.
    pub title: Option<Srgba>,
    pub background: Srgba,
    /// The background is light, so the rain is drawn as dark ink.
    pub is_ink: bool,
}

impl Colors {
    /// `phase` is the position in the color cycle, from 0 to 1.
    pub fn new(settings: &Settings, phase: f32) -> Self {
        let background = Srgba::from(settings.background);
        let is_ink = settings.background.is_light();
        let rain: Vec<Srgba> = settings
            .color
            .at(phase)
            .into_iter()
            .map(|color| made_visible(color, background, is_ink))
            .collect();
        let head = match settings.head_color.at(phase) {
            // Darkening a pale head would only make it grey, so in ink it is a darker shade of the rain.
            pale if is_ink && contrast(pale, background) < BARE_CONTRAST => rain[0].mix(&Srgba::BLACK, 0.65),
            head => made_visible(head, background, is_ink),
        };
        let title = settings.title_color.0.map(|paint| made_visible(paint.at(phase), background, is_ink));
        Self { rain, head, title, background, is_ink }
    }

    /// The color at `place`, from 0 to 1, along the palette. `shaders/cell.wgsl` does the same.
    pub(super) fn along(&self, place: f32) -> Srgba {
        let last = self.rain.len() - 1;
        let position = place * last as f32;
        let before = self.rain[last.min(position as usize)];
        let after = self.rain[last.min(position as usize + 1)];
        before.mix(&after, position.fract())
    }
}

/// WCAG's contrast ratio, from 1 to 21.
fn contrast(a: Srgba, b: Srgba) -> f32 {
    let ratio = (a.luminance() + 0.05) / (b.luminance() + 0.05);
    ratio.max(ratio.recip())
}

/// Darkens ink, or brightens light, until it stands out from the background.
fn made_visible(color: Srgba, background: Srgba, is_ink: bool) -> Srgba {
    // Returns the first color from `start` to `end` that has the `wanted` contrast, or else `end`.
    let towards = |start: Srgba, end: Srgba, wanted: f32| {
        let mut steps = (0..=64).map(|step| start.mix(&end, step as f32 / 64.0));
        steps.find(|&step| contrast(step, background) >= wanted).unwrap_or(end)
    };
    if is_ink {
        return towards(color, Srgba::BLACK, ENOUGH_CONTRAST);
    }
    let brightest = Srgba::from_vec3(color.to_vec3() / color.to_vec3().max_element().max(1e-6));
    let brightened = towards(color, brightest, ENOUGH_CONTRAST);
    towards(brightened, Srgba::WHITE, BARE_CONTRAST)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(color: &str, background: &str) -> Colors {
        Colors::new(
            &Settings { color: color.parse().unwrap(), background: background.parse().unwrap(), ..default() },
            0.0,
        )
    }

    #[test]
    fn a_color_that_can_be_seen_stays_exact() {
        for color in ["#00ff64", "#0064ff", "#ff3232", "#008000", "#0000ff"] {
            assert_eq!(drawn(color, "black").rain[0].to_hex().to_lowercase(), color);
        }
    }

    #[test]
    fn any_color_can_be_seen_on_any_background_and_keeps_its_hue() {
        let names = ["black", "white", "#003087", "gray", "yellow", "green", "red", "#f4efe3"];
        for (color, background) in names.iter().flat_map(|color| names.map(|background| (color, background)))
        {
            let Colors { rain, head, background, .. } = drawn(color, background);
            assert!(
                contrast(rain[0], background).min(contrast(head, background)) >= BARE_CONTRAST,
                "{color}"
            );
        }
        let navy = Hsva::from(drawn("#003087", "black").rain[0]);
        assert!((navy.hue - 218.7).abs() < 1.0 && navy.saturation > 0.99 && navy.value > 0.8, "{navy:?}");
    }
}
