//! Cleans the text of a message or a title.

use anyhow::{Result, ensure};

use super::{Settings, spelling::compose, text_art};

pub const MAX_MESSAGE_CHARS: usize = 500;
pub const CLOCK: &str = "{clock}";
pub const COUNTDOWN: &str = "{countdown}";
pub const PLACEHOLDERS: [&str; 3] = [CLOCK, "{date}", COUNTDOWN];

impl Settings {
    /// Whether the title or the message has this placeholder.
    pub fn mentions(&self, placeholder: &str) -> bool {
        self.title.contains(placeholder) || self.message.contains(placeholder)
    }
}

pub fn has_placeholder(text: &str) -> bool {
    PLACEHOLDERS.iter().any(|name| text.contains(name))
}

/// A warning about the first word in braces that is no placeholder.
pub fn placeholder_slip(text: &str) -> Option<String> {
    let in_braces = text.split('{').skip(1).filter_map(|rest| rest.split_once('}')).map(|(inside, _)| inside);
    let is_word = |inside: &&str| inside.trim().starts_with(char::is_alphabetic) && !inside.contains('\n');
    let slip =
        in_braces.filter(is_word).map(|word| format!("{{{word}}}")).find(|word| !has_placeholder(word))?;
    Some(format!("{slip} is shown as it is, since the placeholders are {}", PLACEHOLDERS.join(", ")))
}

/// The lines that have any words, with no terminal color codes or other controls, and single spaces.
pub fn plain_lines(text: &str) -> Vec<String> {
    without_controls(text)
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .filter(|line| !line.is_empty())
        .collect()
}

fn without_controls(text: &str) -> String {
    compose(&anstream::adapter::strip_str(text).to_string())
        .replace(|c: char| c.is_control() && !c.is_whitespace(), "")
}

fn lower_placeholders(mut text: String) -> String {
    let lower = text.to_ascii_lowercase();
    for (start, name) in PLACEHOLDERS.iter().flat_map(|name| lower.match_indices(name)) {
        text.replace_range(start..start + name.len(), name);
    }
    text
}

pub(super) fn tidy_message(text: &str) -> Result<String> {
    let message = plain_lines(&text.replace("\\n", "\n")).join("\n");
    let length = message.chars().count();
    ensure!(length <= MAX_MESSAGE_CHARS, "{length} characters is over the limit of {MAX_MESSAGE_CHARS}");
    Ok(lower_placeholders(message))
}

/// Like a message, except that text art keeps its spaces. They do not count towards the limit.
pub(super) fn tidy_title(text: &str) -> Result<String> {
    let plain = tidy_message(text)?;
    let art = text_art::tidy(&without_controls(&text.replace("\\n", "\n")));
    Ok(art.map_or(plain, lower_placeholders))
}
