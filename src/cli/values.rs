//! Parsers for the values of flags that are not settings.

use std::{path::PathBuf, time::Duration};

use bevy::math::UVec2;
use clap::builder::{PathBufValueParser, TypedValueParser};
use jiff::SignedDuration;

use crate::config::paths::expand_home;

/// The longest time that a flag accepts: one day.
const LONGEST_SECONDS: f64 = 86_400.0;
/// Each size's name, and its height in pixels. All are 16:9.
const NAMED_SIZES: [(&str, u32); 5] =
    [("720p", 720), ("1080p", 1080), ("1440p", 1440), ("4k", 2160), ("8k", 4320)];

pub fn size(text: &str) -> Result<UVec2, String> {
    let text = text.trim().to_lowercase();
    if let Some(&(_, height)) = NAMED_SIZES.iter().find(|(name, _)| *name == text) {
        return Ok(UVec2::new(height * 16 / 9, height));
    }
    match width_and_height(&text) {
        Some(size) if size.min_element() > 0 => Ok(size),
        _ => Err("write a width and a height, as in 1280x720, or one of 720p, 1080p, 1440p, 4k, 8k".into()),
    }
}

fn width_and_height(text: &str) -> Option<UVec2> {
    let (width, height) = text.split_once(['x', '×'])?;
    Some(UVec2::new(width.trim().parse().ok()?, height.trim().parse().ok()?))
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let text = text.trim();
    match seconds_in_clock_time(text).or_else(|| seconds_in_units(text)) {
        // The range includes -0, which `abs` makes 0.
        Some(seconds) if (0.0..=LONGEST_SECONDS).contains(&seconds) => {
            Ok(Duration::from_secs_f64(seconds.abs()))
        }
        _ => Err(format!(
            "give a number of seconds from 0 to {LONGEST_SECONDS}, or a length such as 1:30 or 5m"
        )),
    }
}

/// Reads seconds, minutes:seconds or hours:minutes:seconds, as in `2.5s` or `1:30`.
fn seconds_in_clock_time(text: &str) -> Option<f64> {
    let mut parts: Vec<f64> = Vec::new();
    for part in text.trim_end_matches('s').split(':') {
        parts.push(part.parse().ok()?);
    }
    let (_, hours_and_minutes) = parts.split_last()?;
    let is_whole = |part: &f64| part.is_sign_positive() && part.fract() == 0.0;
    // Only the first part may be 60 or more, as in `90:00`.
    let is_clock_time = parts.len() <= 3
        && hours_and_minutes.iter().all(is_whole)
        && parts[1..].iter().all(|part| (0.0..60.0).contains(part));
    if !is_clock_time {
        return None;
    }
    Some(parts.iter().fold(0.0, |total, part| total * 60.0 + part))
}

/// Reads a length with units, as in `5m` or `1m30s`.
fn seconds_in_units(text: &str) -> Option<f64> {
    let length: SignedDuration = text.parse().ok()?;
    Some(length.as_secs_f64())
}

pub fn path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(expand_home)
}

pub fn absolute_path() -> impl TypedValueParser<Value = PathBuf> {
    path().try_map(std::path::absolute)
}

pub fn window_id(text: &str) -> Result<u64, String> {
    // XScreenSaver may follow the id with more words.
    let word = text.split_whitespace().next().unwrap_or_default().to_lowercase();
    let parsed = match word.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16),
        None => word.parse(),
    };
    match parsed {
        Ok(id) if id != 0 => Ok(id),
        _ => Err(format!("{text:?} is not a window id; give one in decimal, or in hex with 0x")),
    }
}

pub fn minutes(text: &str) -> Result<Duration, String> {
    match text.trim().trim_end_matches('m').parse::<f64>() {
        Ok(minutes) if (0.01..=1440.0).contains(&minutes) => Ok(Duration::from_secs_f64(minutes * 60.0)),
        _ => Err("write a number of minutes, from 0.01 to 1440".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_is_seconds_or_a_clock_time() {
        for (text, expected) in [
            ("90", 90.0),
            ("2.5s", 2.5),
            ("1:30", 90.0),
            ("01:00:02.5", 3602.5),
            ("90:00", 5400.0),
            ("5m", 300.0),
            ("1m30s", 90.0),
        ] {
            assert_eq!(seconds(text), Ok(Duration::from_secs_f64(expected)));
        }
        for text in ["1:60", "1.5:00", "-0:30", "1:", "1:1:1:1", "25:00:00", "nan"] {
            assert!(seconds(text).is_err(), "{text}");
        }
    }
}
