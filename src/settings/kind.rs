//! The kinds of value a setting can take, with their limits.

use anyhow::{Result, bail, ensure};

use super::{
    choices::Preset,
    glyph_set::GlyphSet,
    palette::{MAX_COLORS, Palette},
    range::{Range, Spacing, Unit},
    spelling::{compose, did_you_mean, parse_switch, standard_word},
    text::{MAX_MESSAGE_CHARS, tidy_message, tidy_title},
};

pub const BACKSLASH_ADVICE: &str =
    r"a backslash in double quotes is an escape; put a Windows path in single quotes: 'C:\folder\file'";

#[derive(Clone, Copy)]
pub enum Kind {
    Number(Range),
    Switch,
    Choice(&'static [&'static str]),
    Look,
    Palette,
    Paint,
    Solid,
    Tint,
    Glyphs,
    Message,
    Title,
    Countdown,
    /// A font file's path, an installed family's name, or empty.
    Font,
    /// A file's path, or empty.
    File,
}

impl Kind {
    pub const fn number(unit: Unit, min: f32, max: f32, step: f32) -> Self {
        Self::Number(Range { unit, min, max, spacing: Spacing::Every(step) })
    }

    pub const fn whole(unit: Unit, min: u32, max: u32) -> Self {
        Self::Number(Range { unit, min: min as f32, max: max as f32, spacing: Spacing::Whole })
    }

    /// A multiplier whose range is so wide that even steps would crowd the useful values into one end of the
    /// slider.
    pub const fn factor(min: f32, max: f32) -> Self {
        Self::Number(Range { unit: Unit::Times, min, max, spacing: Spacing::Ratios })
    }

    pub const fn percent(min: f32, max: f32) -> Self {
        Self::number(Unit::Percent, min, max, 5.0)
    }

    /// Whether a value may have several lines.
    pub fn has_lines(self) -> bool {
        matches!(self, Self::Message | Self::Title)
    }

    /// The values allowed, in words.
    pub fn describe(self) -> String {
        match self {
            Self::Number(Range { min, max, .. }) => format!("{min} to {max}"),
            Self::Switch => "true or false".into(),
            Self::Choice(names) => names.join(", "),
            Self::Look => {
                let presets: Vec<String> = Preset::ALL.iter().map(Preset::to_string).collect();
                format!("{} or a look of your own", presets.join(", "))
            }
            Self::Palette => {
                format!("{}, a CSS color, or a list of up to {MAX_COLORS}", Palette::NAMES.join(", "))
            }
            Self::Paint => "a CSS color, amber or cycle".into(),
            Self::Solid => "a CSS color or amber".into(),
            Self::Glyphs => format!(
                "{}, emoji, a script, a language, a range such as a-z, or your own characters",
                GlyphSet::names().join(", ")
            ),
            Self::Tint => "rain, a CSS color, amber or cycle".into(),
            Self::Countdown => "a length or a time of day".into(),
            Self::Font => "a file or a family".into(),
            Self::Message | Self::Title => format!("up to {MAX_MESSAGE_CHARS} characters"),
            Self::File => "a file".into(),
        }
    }

    /// Checks limits, and turns the ways that people write a value into text that the setting's type can
    /// parse.
    pub(super) fn tidy(self, text: &str) -> Result<String> {
        match self {
            Self::Number(range) => range.check(text).map(|number| number.to_string()),
            Self::Switch => match parse_switch(text) {
                Some(on) => Ok(on.to_string()),
                None => bail!("{text:?} is neither true nor false"),
            },
            Self::Choice(names) => {
                let word = standard_word(text).replace("centre", "center");
                let meant = || did_you_mean(&word, names.iter().copied());
                ensure!(
                    names.contains(&word.as_str()),
                    "{text:?} is not one of {}{}",
                    self.describe(),
                    meant()
                );
                Ok(word)
            }
            Self::Look | Self::Palette | Self::Paint | Self::Solid | Self::Tint | Self::Countdown => {
                Ok(text.into())
            }
            Self::Glyphs => Ok(compose(text)),
            Self::Message => tidy_message(text),
            Self::Title => tidy_title(text),
            Self::File | Self::Font => {
                // A control character usually comes from an escape such as the `\t` in "C:\temp".
                ensure!(!text.contains(char::is_control), BACKSLASH_ADVICE);
                // Windows Explorer's "Copy as path" puts quotes around the path.
                Ok(text.trim_matches([' ', '"']).into())
            }
        }
    }
}
