//! Parsers for the values of flags that are not settings.

use std::time::Duration;

use bevy::math::UVec2;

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
    (text.trim().trim_end_matches('s').parse().ok())
        .filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds))
        .map(|seconds: f64| Duration::from_secs_f64(seconds.abs()))
        .ok_or_else(|| format!("give a number of seconds from 0 to {LONGEST_SECONDS}"))
}

pub fn window_id(text: &str) -> Result<u64, String> {
    // XScreenSaver may follow the id with more words.
    let word = text.split_whitespace().next().unwrap_or_default().to_lowercase();
    let id = word.strip_prefix("0x").map_or_else(|| word.parse(), |hex| u64::from_str_radix(hex, 16));
    id.ok()
        .filter(|&id| id != 0)
        .ok_or_else(|| format!("{text:?} is not a window id; give one in decimal, or in hex with 0x"))
}
