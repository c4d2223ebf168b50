//! Colors as users name them: a scheme, a CSS name or hex.

use std::{fmt, str::FromStr};

use bevy::color::{ColorToPacked, Hsva, Luminance, Mix, Srgba};

use super::{palette::Palette, spelling::did_you_mean};

/// The named colors, in the order that the C key steps through them. These names win over the CSS names.
const SCHEMES: [(&str, Solid); 4] = [
    ("green", Solid([0, 255, 100])),
    ("blue", Solid([0, 100, 255])),
    ("red", Solid([255, 50, 50])),
    ("amber", Solid([255, 191, 0])),
];

/// A color counts as light above this relative luminance, from 0 to 1.
const LIGHT_LUMINANCE: f32 = 0.4;

/// One color that never changes, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solid(pub [u8; 3]);

/// A single color, which is either fixed or changes over time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    Fixed(Solid),
    /// Blends through the schemes, one after another.
    Cycle,
}

impl Solid {
    /// Whether the color is light. On a light background, the rain is drawn as ink instead of light.
    pub fn is_light(self) -> bool {
        Srgba::from(self).luminance() > LIGHT_LUMINANCE
    }

    pub const BLACK: Self = Self([0; 3]);
    pub const WHITE: Self = Self([255; 3]);
}

impl Paint {
    pub const GREEN: Self = Self::Fixed(SCHEMES[0].1);

    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self::Fixed(Solid([red, green, blue]))
    }

    /// The next scheme, or the cycle after the last scheme. Any other paint goes back to green.
    pub(super) fn next_scheme(self) -> Self {
        match SCHEMES.iter().position(|&(_, scheme)| Self::Fixed(scheme) == self) {
            Some(index) => SCHEMES.get(index + 1).map_or(Self::Cycle, |&(_, next)| Self::Fixed(next)),
            None => Self::GREEN,
        }
    }

    /// The color when the color cycle is at `phase`, from 0 to 1.
    pub fn at(self, phase: f32) -> Srgba {
        match self {
            Self::Fixed(color) => color.into(),
            Self::Cycle => {
                let position = phase * SCHEMES.len() as f32;
                let scheme = |index: usize| {
                    let (_, color) = SCHEMES[index % SCHEMES.len()];
                    Hsva::from(Srgba::from(color))
                };
                let index = position as usize;
                // Mixing in HSV keeps the color vivid. Mixing in RGB would pass through dull colors.
                scheme(index).mix(&scheme(index + 1), position.fract()).into()
            }
        }
    }
}

impl From<Solid> for Srgba {
    fn from(Solid(rgb): Solid) -> Self {
        Self::from_u8_array_no_alpha(rgb)
    }
}

impl FromStr for Solid {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let word = text.trim().to_lowercase();
        if let Some(&(_, scheme)) = SCHEMES.iter().find(|(name, _)| *name == word) {
            return Ok(scheme);
        }
        let css = csscolorparser::parse(&word).or_else(|_| csscolorparser::parse(&word.replace(' ', "")));
        match css.map(|color| color.to_rgba8()) {
            Ok([red, green, blue, 255]) => Ok(Self([red, green, blue])),
            Ok(_) => Err(format!("{text:?} is see-through; use a solid color such as \"#00ff64\"")),
            Err(_) if Palette::NAMES.contains(&word.as_str()) => {
                Err(format!("{word} is for `color` by itself, not in a list or here; use a CSS name or hex"))
            }
            Err(_) => {
                let css_names = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str());
                let meant = did_you_mean(&word, css_names.chain(Palette::NAMES));
                Err(format!("{text:?} is not a CSS color name, amber, or hex like \"#00ff64\"{meant}"))
            }
        }
    }
}

impl FromStr for Paint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim().eq_ignore_ascii_case("cycle") {
            Ok(Self::Cycle)
        } else {
            text.parse().map(Self::Fixed)
        }
    }
}

impl fmt::Display for Solid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut named = SCHEMES.into_iter().chain([("white", Self::WHITE), ("black", Self::BLACK)]);
        match named.find(|(_, color)| color == self) {
            Some((name, _)) => formatter.write_str(name),
            None => formatter.write_str(&Srgba::from(*self).to_hex().to_lowercase()),
        }
    }
}

impl fmt::Display for Paint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Fixed(color) => color.fmt(formatter),
            Self::Cycle => formatter.write_str("cycle"),
        }
    }
}

/// A color, or `None` for the rain's color.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tint(pub Option<Paint>);

impl FromStr for Tint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim().eq_ignore_ascii_case("rain") {
            Ok(Self(None))
        } else {
            text.parse().map(|paint| Self(Some(paint)))
        }
    }
}

impl fmt::Display for Tint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Some(paint) => paint.fmt(formatter),
            None => formatter.write_str("rain"),
        }
    }
}
