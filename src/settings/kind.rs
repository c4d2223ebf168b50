//! The kinds of value a setting can take, with their limits.

use anyhow::{Context, Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;

use super::{glyph_set::GlyphSet, paint::Paint};

pub const MAX_MESSAGE_CHARS: usize = 500;
pub const BACKSLASH_ADVICE: &str =
    r"a backslash in double quotes is an escape; put a Windows path in single quotes: 'C:\folder\file'";

#[derive(Clone, Copy)]
pub enum Kind {
    Number(Range),
    Switch,
    Choice(&'static [&'static str]),
    Paint,
    Glyphs,
    Message,
    /// A path, or nothing.
    File,
}

#[derive(Clone, Copy)]
pub struct Range {
    pub unit: &'static str,
    pub min: f32,
    pub max: f32,
    /// One notch of the panel's slider.
    pub step: f32,
    pub whole: bool,
}

impl Kind {
    pub const fn number(unit: &'static str, min: f32, max: f32, step: f32) -> Self {
        Self::Number(Range { unit, min, max, step, whole: false })
    }

    pub const fn whole(unit: &'static str, min: u32, max: u32) -> Self {
        Self::Number(Range { unit, min: min as f32, max: max as f32, step: 1.0, whole: true })
    }

    pub const fn percent(min: f32, max: f32) -> Self {
        Self::number("PERCENT", min, max, 5.0)
    }

    /// The values allowed, in words.
    pub fn describe(self) -> String {
        match self {
            Self::Number(Range { min, max, .. }) => format!("{min} to {max}"),
            Self::Switch => "true or false".into(),
            Self::Choice(names) => names.join(", "),
            Self::Paint => format!("{}, a CSS name or hex", Paint::scheme_names().join(", ")),
            Self::Glyphs => format!("{} or your own characters", GlyphSet::NAMES.join(", ")),
            Self::Message => format!("up to {MAX_MESSAGE_CHARS} characters"),
            Self::File => "a file".into(),
        }
    }

    /// Checks limits, and turns the ways people write a value into the way its type reads it.
    pub(super) fn tidy(self, text: &str) -> Result<String> {
        match self {
            Self::Number(range) => range.check(text).map(|number| number.to_string()),
            Self::Switch => match switch_word(text) {
                Some(on) => Ok(on.to_string()),
                None => bail!("{text:?} is neither true nor false"),
            },
            Self::Choice(_) | Self::Paint => Ok(text.into()),
            Self::Glyphs => Ok(compose(text)),
            Self::Message => tidy_message(text),
            Self::File => {
                ensure!(!text.contains(char::is_control), BACKSLASH_ADVICE);
                // Explorer's "Copy as path" adds the quotes.
                Ok(text.trim_matches([' ', '"']).into())
            }
        }
    }
}

impl Range {
    fn check(self, text: &str) -> Result<f32> {
        let Self { min, max, .. } = self;
        let digits = match self.unit {
            "PERCENT" => text.trim().trim_end_matches('%'),
            _ => text,
        };
        let number = (digits.trim().parse::<f32>().ok())
            .filter(|number| !number.is_nan())
            .with_context(|| format!("{text:?} is not a number; use one from {min} to {max}"))?;
        let nearest = if self.whole { number.round() } else { number }.clamp(min, max);
        let wanted = if self.whole { "whole number" } else { "number" };
        ensure!(number == nearest, "{text} is not a {wanted} from {min} to {max}; the nearest is {nearest}");
        // Minus zero would not read back as a whole number.
        Ok(number.abs())
    }
}

pub fn switch_word(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}

fn tidy_message(text: &str) -> Result<String> {
    let text = compose(text).replace("\\n", "\n");
    let lines: Vec<String> = (text.lines())
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .filter(|line| !line.is_empty())
        .collect();
    let message = lines.join("\n");
    let length = message.chars().count();
    ensure!(length <= MAX_MESSAGE_CHARS, "{length} characters is over the limit of {MAX_MESSAGE_CHARS}");
    Ok(message)
}

/// Joins each letter with its accent or voicing mark, since a cell holds one character.
fn compose(text: &str) -> String {
    let mut joined = String::new();
    for character in text.nfc() {
        let voiced = (joined.chars().last())
            .filter(|_| matches!(character, 'ﾞ' | 'ﾟ'))
            .map(|base| [base, character].into_iter().nfkc().collect::<String>())
            .filter(|voiced| voiced.chars().count() == 1);
        match voiced {
            Some(voiced) => {
                joined.pop();
                joined += &voiced;
            }
            None => joined.push(character),
        }
    }
    joined
}

/// The candidate that `text` is most likely a slip for.
pub fn nearest<'a>(text: &str, candidates: impl Iterator<Item = &'a str>) -> &'a str {
    let start: String = text.chars().take(40).collect();
    let likeness = |candidate: &str| {
        strsim::jaro_winkler(&start, candidate) + strsim::normalized_damerau_levenshtein(&start, candidate)
    };
    candidates.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}
