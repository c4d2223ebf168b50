//! Cleans the text of a message or a title.

use anyhow::{Result, ensure};

use super::spelling::compose;

pub const MAX_MESSAGE_CHARS: usize = 500;
pub const CLOCK: &str = "{clock}";
pub const COUNTDOWN: &str = "{countdown}";
pub const PLACEHOLDERS: [&str; 3] = [CLOCK, "{date}", COUNTDOWN];

/// The lines that have any words, with no terminal color codes or other controls, and single spaces.
pub fn plain_lines(text: &str) -> Vec<String> {
    let text = compose(&anstream::adapter::strip_str(text).to_string())
        .replace(|c: char| c.is_control() && !c.is_whitespace(), "");
    text.lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .filter(|line| !line.is_empty())
        .collect()
}

pub(super) fn lower_placeholders(mut title: String) -> String {
    let lower = title.to_ascii_lowercase();
    for (start, name) in PLACEHOLDERS.iter().flat_map(|name| lower.match_indices(name)) {
        title.replace_range(start..start + name.len(), name);
    }
    title
}

pub(super) fn tidy_message(text: &str) -> Result<String> {
    let message = plain_lines(&text.replace("\\n", "\n")).join("\n");
    let length = message.chars().count();
    ensure!(length <= MAX_MESSAGE_CHARS, "{length} characters is over the limit of {MAX_MESSAGE_CHARS}");
    Ok(message)
}
