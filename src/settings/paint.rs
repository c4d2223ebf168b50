//! Colors as users name them: a scheme, a CSS name or hex.

use std::{fmt, str::FromStr};

use bevy::color::{ColorToPacked, Hsva, Luminance, Mix, Srgba};

use super::{palette::Palette, spelling::did_you_mean};

/// In the order of the C key. These names win over CSS's.
const SCHEMES: [(&str, Solid); 4] = [
    ("green", Solid([0, 255, 100])),
    ("blue", Solid([0, 100, 255])),
    ("red", Solid([255, 50, 50])),
    ("amber", Solid([255, 191, 0])),
];

/// One color that never changes, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solid(pub [u8; 3]);

/// One color at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    Fixed(Solid),
    /// Passes through the schemes in turn.
    Cycle,
}

impl Solid {
    /// On such a background the rain is ink instead of light.
    pub fn is_light(self) -> bool {
        Srgba::from(self).luminance() > 0.4
    }

    pub const BLACK: Self = Self([0; 3]);
    pub const WHITE: Self = Self([255; 3]);
}

impl Paint {
    pub const GREEN: Self = Self::Fixed(SCHEMES[0].1);

    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self::Fixed(Solid([red, green, blue]))
    }

    pub(super) fn next_scheme(self) -> Self {
        match SCHEMES.iter().position(|&(_, scheme)| Self::Fixed(scheme) == self) {
            Some(index) => SCHEMES.get(index + 1).map_or(Self::Cycle, |&(_, next)| Self::Fixed(next)),
            None => Self::GREEN,
        }
    }

    /// The color at `phase`, from 0 to 1, of the cycle.
    pub fn at(self, phase: f32) -> Srgba {
        match self {
            Self::Fixed(color) => color.into(),
            Self::Cycle => {
                let along = phase * SCHEMES.len() as f32;
                let stop = |ahead: usize| {
                    Hsva::from(Srgba::from(SCHEMES[(along as usize + ahead) % SCHEMES.len()].1))
                };
                // Turning the hue keeps it vivid, where mixing RGB would pass through mud.
                stop(0).mix(&stop(1), along.fract()).into()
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

/// A color, or else the rain's.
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
