//! Parsers for the values of flags that are not settings.

use std::{path::PathBuf, time::Duration};

use bevy::math::UVec2;
use clap::builder::{PathBufValueParser, TypedValueParser};
use jiff::SignedDuration;

use crate::config::paths::expand_home;

const LONGEST_SECONDS: f64 = 86_400.0;
const NAMED_SIZES: [(&str, u32); 5] =
    [("720p", 720), ("1080p", 1080), ("1440p", 1440), ("4k", 2160), ("8k", 4320)];

pub fn size(text: &str) -> Result<UVec2, String> {
    let text = text.trim().to_lowercase();
    if let Some(&(_, height)) = NAMED_SIZES.iter().find(|(name, _)| *name == text) {
        return Ok(UVec2::new(height * 16 / 9, height));
    }
    (text.split_once(['x', '×']))
        .and_then(|(width, height)| Some(UVec2::new(width.trim().parse().ok()?, height.trim().parse().ok()?)))
        .filter(|size| size.min_element() > 0)
        .ok_or_else(|| {
            "write a width and a height, as in 1280x720, or one of 720p, 1080p, 1440p, 4k, 8k".into()
        })
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let parts: Option<Vec<f64>> =
        text.trim().trim_end_matches('s').split(':').map(|part| part.parse().ok()).collect();
    let is_clock_time = |parts: &Vec<f64>| {
        let is_whole = |part: &f64| part.is_sign_positive() && part.fract() == 0.0;
        parts.len() <= 3
            && parts.iter().rev().skip(1).all(is_whole)
            && parts[1..].iter().all(|part| (0.0..60.0).contains(part))
    };
    (parts.filter(is_clock_time))
        .map(|parts| parts.iter().fold(0.0, |total, part| total * 60.0 + part))
        .or_else(|| text.trim().parse().ok().map(|length: SignedDuration| length.as_secs_f64()))
        .filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds))
        .map(|seconds: f64| Duration::from_secs_f64(seconds.abs()))
        .ok_or_else(|| {
            format!("give a number of seconds from 0 to {LONGEST_SECONDS}, or a length such as 1:30 or 5m")
        })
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
    let id = word.strip_prefix("0x").map_or_else(|| word.parse(), |hex| u64::from_str_radix(hex, 16));
    id.ok()
        .filter(|&id| id != 0)
        .ok_or_else(|| format!("{text:?} is not a window id; give one in decimal, or in hex with 0x"))
}

pub fn minutes(text: &str) -> Result<Duration, String> {
    let minutes =
        text.trim().trim_end_matches('m').parse().ok().filter(|minutes| (0.01..=1440.0).contains(minutes));
    minutes
        .map(|minutes: f64| Duration::from_secs_f64(minutes * 60.0))
        .ok_or("write a number of minutes, from 0.01 to 1440".into())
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
