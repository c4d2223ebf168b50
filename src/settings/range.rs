//! The limits and the unit of a setting that is a number.

use anyhow::{Context, Result, ensure};

use super::frame_rate::FrameRate;

/// The notches from one power of ten to the next: round numbers that are about evenly spaced in ratio.
const DECADE: [f32; 10] = [1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0];

#[derive(Clone, Copy)]
pub struct Range {
    pub unit: Unit,
    pub min: f32,
    pub max: f32,
    pub spacing: Spacing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    FramesPerSecond,
    Level,
    Cells,
    Times,
    Percent,
    Seconds,
    Degrees,
    PerSecond,
}

/// How the notches of the panel's slider are spaced.
#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    /// A notch at each whole number. No other value is allowed.
    Whole,
    /// Notches that are this far apart.
    Every(f32),
    /// Notches in about even ratios. The minimum must be a power of ten.
    Ratios,
}

impl Unit {
    /// The word that stands for the value in `--help`.
    pub fn placeholder(self) -> &'static str {
        match self {
            Self::FramesPerSecond => "N",
            Self::Level => "LEVEL",
            Self::Cells => "CELLS",
            Self::Times => "TIMES",
            Self::Percent => "PERCENT",
            Self::Seconds => "SECONDS",
            Self::Degrees => "DEGREES",
            Self::PerSecond => "PER_SECOND",
        }
    }

    /// Parses a number, with or without this unit's symbol. A frame rate may be a ratio, such as
    /// `30000/1001`.
    fn read(self, text: &str) -> Option<f32> {
        let text = text.trim().to_lowercase().replace('×', "x");
        let number = |digits: &str| digits.trim().parse::<f32>().ok();
        match text.split_once('/') {
            Some((frames, seconds)) if self == Self::FramesPerSecond => {
                Some(number(frames)? / number(seconds)?)
            }
            _ => number(text.strip_suffix(self.symbol()).unwrap_or(&text)),
        }
    }

    /// The text that follows a number in the panel.
    pub(super) fn suffix(self) -> &'static str {
        match self {
            Self::FramesPerSecond => " a second",
            Self::Times => "×",
            Self::Seconds => " s",
            _ => self.symbol(),
        }
    }

    /// The symbol that a user may type after a number.
    fn symbol(self) -> &'static str {
        match self {
            Self::Percent => "%",
            Self::Times => "x",
            Self::Seconds => "s",
            Self::Degrees => "°",
            Self::PerSecond => "/s",
            Self::FramesPerSecond | Self::Level | Self::Cells => "",
        }
    }
}

impl Range {
    /// The values that a slider stops at, in rising order and rounded to two decimal places.
    pub fn notches(self) -> Vec<f32> {
        let notch = |index: usize| match self.spacing {
            Spacing::Whole => self.min + index as f32,
            Spacing::Every(step) => self.min + index as f32 * step,
            Spacing::Ratios => {
                let power_of_ten = 10f32.powi((index / DECADE.len()) as i32);
                self.min * power_of_ten * DECADE[index % DECADE.len()]
            }
        };
        (0..)
            .map(|index| (notch(index) * 100.0).round() / 100.0)
            .take_while(|&value| value <= self.max)
            .collect()
    }

    /// Parses a number, and fails unless the range allows it.
    pub(super) fn check(self, text: &str) -> Result<f32> {
        let Self { min, max, .. } = self;
        let number = (self.unit.read(text))
            .filter(|number| !number.is_nan())
            .with_context(|| format!("{text:?} is not a number; use one from {min} to {max}"))?;
        let is_whole = self.spacing == Spacing::Whole;
        let rounded = if is_whole { number.round() } else { number };
        let nearest = rounded.clamp(min, max);
        let wanted = if is_whole { "whole number" } else { "number" };
        ensure!(number == nearest, "{text} is not a {wanted} from {min} to {max}; the nearest is {nearest}");
        if self.unit == Unit::FramesPerSecond && number > 0.0 {
            ensure!(number >= 1.0, "{text} is under one frame a second; the nearest is 1");
            // Gives each rate one spelling, so that 23.98 becomes 23.976.
            return Ok(FrameRate::new(number.into()).to_string().parse()?);
        }
        // Adding zero turns -0 into 0, since "-0" does not parse as a `u32`.
        Ok(number + 0.0)
    }
}
