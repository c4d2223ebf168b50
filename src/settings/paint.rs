//! Colors as users name them: a scheme, a CSS name or hex.

use std::{fmt, str::FromStr};

use bevy::color::{ColorToPacked, Hsva, Mix, Srgba};

use super::spelling::did_you_mean;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    /// sRGB.
    Fixed([u8; 3]),
    /// Passes through the fixed schemes in turn.
    Cycle,
}

impl Paint {
    pub const GREEN: Self = Self::Fixed([0, 255, 100]);
    pub const WHITE: Self = Self::Fixed([255; 3]);
    /// In the order of the C key. These names win over CSS's.
    pub const SCHEMES: [(&str, Self); 5] = [
        ("green", Self::GREEN),
        ("blue", Self::Fixed([0, 100, 255])),
        ("red", Self::Fixed([255, 50, 50])),
        ("amber", Self::Fixed([255, 191, 0])),
        ("cycle", Self::Cycle),
    ];

    pub fn scheme_names() -> [&'static str; 5] {
        Self::SCHEMES.map(|(name, _)| name)
    }

    pub fn next_scheme(self) -> Self {
        let index = Self::SCHEMES.iter().position(|&(_, scheme)| scheme == self);
        Self::SCHEMES[index.map_or(0, |index| (index + 1) % Self::SCHEMES.len())].1
    }

    /// The color at `phase`, from 0 to 1, of the cycle.
    pub fn at(self, phase: f32) -> Srgba {
        const STOPS: usize = 4;
        match self {
            Self::Fixed(rgb) => Srgba::from_u8_array_no_alpha(rgb),
            Self::Cycle => {
                let along = phase * STOPS as f32;
                let stop =
                    |ahead: usize| Hsva::from(Self::SCHEMES[(along as usize + ahead) % STOPS].1.at(0.0));
                // Turning the hue keeps it vivid, where mixing RGB would pass through mud.
                stop(0).mix(&stop(1), along.fract()).into()
            }
        }
    }
}

impl FromStr for Paint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let word = text.trim().to_lowercase();
        if let Some(&(_, scheme)) = Self::SCHEMES.iter().find(|(name, _)| *name == word) {
            return Ok(scheme);
        }
        let css = csscolorparser::parse(&word).or_else(|_| csscolorparser::parse(&word.replace(' ', "")));
        match css.map(|color| color.to_rgba8()) {
            Ok([red, green, blue, 255]) => Ok(Self::Fixed([red, green, blue])),
            Ok(_) => Err(format!("{text:?} is see-through; use a solid color such as \"#00ff64\"")),
            Err(_) => {
                let css_names = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str());
                let meant = did_you_mean(&word, css_names.chain(Self::scheme_names()));
                Err(format!(
                    "{text:?} is not one of {}, a CSS name or hex like \"#00ff64\"{meant}",
                    Self::scheme_names().join(", ")
                ))
            }
        }
    }
}

impl fmt::Display for Paint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut named = Self::SCHEMES.into_iter().chain([("white", Self::WHITE)]);
        match named.find(|(_, paint)| paint == self) {
            Some((name, _)) => formatter.write_str(name),
            None => formatter.write_str(&self.at(0.0).to_hex().to_lowercase()),
        }
    }
}
