//! The rain's `color`: one color, a list of them, or the rainbow.

use std::{fmt, str::FromStr};

use bevy::color::Srgba;

use super::paint::{Paint, Solid};

pub const MAX_COLORS: usize = 8;

/// One full circle of hues, in sRGB. Blue and violet are lightened, so that they show on black.
const RAINBOW: [[u8; 3]; 7] =
    [[255, 30, 40], [255, 140, 0], [255, 240, 0], [0, 255, 70], [0, 230, 255], [40, 90, 255], [225, 40, 255]];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Palette {
    One(Paint),
    List(Vec<Solid>),
    Rainbow,
}

impl Palette {
    pub const NAMES: [&str; 6] = ["green", "blue", "red", "amber", "cycle", "rainbow"];

    pub fn of(colors: &[[u8; 3]]) -> Self {
        Self::List(colors.iter().copied().map(Solid).collect())
    }

    /// The color that the C key changes to from this palette.
    pub fn next_scheme(&self) -> Paint {
        if let Self::One(paint) = self { paint.next_scheme() } else { Paint::GREEN }
    }

    /// The palette's colors, at least one, when the color cycle is at `phase`, from 0 to 1.
    pub fn at(&self, phase: f32) -> Vec<Srgba> {
        match self {
            Self::One(paint) => vec![paint.at(phase)],
            Self::List(colors) => colors.iter().map(|&color| color.into()).collect(),
            Self::Rainbow => RAINBOW.map(|color| Solid(color).into()).into(),
        }
    }
}

impl FromStr for Palette {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // A comma within `rgb(...)` does not separate colors.
        let mut depth = 0_i32;
        let is_separator = |character: char| {
            match character {
                '(' => depth += 1,
                ')' => depth -= 1,
                _ => {}
            }
            character == ',' && depth == 0
        };
        let words: Vec<&str> = text.trim().split_terminator(is_separator).map(str::trim).collect();
        match words[..] {
            _ if words.is_empty() || words.contains(&"") => {
                Err("a color is missing; write one, or a list like red,white,blue".into())
            }
            [word] if word.eq_ignore_ascii_case("rainbow") => Ok(Self::Rainbow),
            [word] => word.parse().map(Self::One),
            _ if words.len() > MAX_COLORS => {
                Err(format!("{} colors is over the limit of {MAX_COLORS}", words.len()))
            }
            // In "255,128,100", each number would otherwise be read as a hex color.
            _ if words.iter().all(|word| word.parse::<u8>().is_ok()) => {
                Err(format!("write rgb({}) for one color, or put a # before each hex one", words.join(", ")))
            }
            _ => words.into_iter().map(str::parse).collect::<Result<_, _>>().map(Self::List),
        }
    }
}

impl fmt::Display for Palette {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::One(paint) => paint.fmt(formatter),
            Self::List(colors) => {
                colors.iter().map(Solid::to_string).collect::<Vec<_>>().join(",").fmt(formatter)
            }
            Self::Rainbow => "rainbow".fmt(formatter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_takes_any_css_spelling_and_reads_back() {
        let list: Palette = " Red, rgb(1, 2, 3) ,#FFF,hsl(240 100% 50%),".parse().unwrap();
        assert_eq!(list.to_string(), "red,#010203,white,#0000ff");
        assert_eq!(list.to_string().parse(), Ok(list));
        assert_eq!("RAINBOW".parse(), Ok(Palette::Rainbow));
    }

    #[test]
    fn a_bad_list_says_what_is_wrong() {
        for (text, advice) in [
            ("", "missing"),
            ("red,,blue", "missing"),
            ("red,whte", "\"white\""),
            ("red,cycle", "not in a list"),
            ("rainbo", "\"rainbow\""),
            ("255,128,100", "rgb(255, 128, 100)"),
            (&"red,".repeat(9), "limit of 8"),
        ] {
            assert!(text.parse::<Palette>().unwrap_err().contains(advice), "{text}");
        }
    }
}
