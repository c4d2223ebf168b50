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

/// A warning about the first word in braces that is not a placeholder, if there is one.
pub fn placeholder_mistake(text: &str) -> Option<String> {
    for after_brace in text.split('{').skip(1) {
        let Some((word, _)) = after_brace.split_once('}') else { continue };
        let is_word = word.trim().starts_with(char::is_alphabetic) && !word.contains('\n');
        if !is_word {
            continue;
        }
        let slip = format!("{{{word}}}");
        if !has_placeholder(&slip) {
            let placeholders = PLACEHOLDERS.join(", ");
            return Some(format!("{slip} is shown as it is, since the placeholders are {placeholders}"));
        }
    }
    None
}

/// The lines of `text` that are not blank, without terminal color codes or other control characters, and
/// with one space between words.
pub fn plain_lines(text: &str) -> Vec<String> {
    without_controls(text)
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .filter(|line| !line.is_empty())
        .collect()
}

fn without_controls(text: &str) -> String {
    let without_escapes = anstream::adapter::strip_str(text).to_string();
    compose(&without_escapes).replace(|c: char| c.is_control() && !c.is_whitespace(), "")
}

/// Puts placeholders in lower case, so that `{Clock}` works too.
fn lowercase_placeholders(mut text: String) -> String {
    let lower = text.to_ascii_lowercase();
    for (start, name) in PLACEHOLDERS.iter().flat_map(|name| lower.match_indices(name)) {
        text.replace_range(start..start + name.len(), name);
    }
    text
}

/// Cleans a message and checks its length. A typed `\n` starts a new line.
pub(super) fn tidy_message(text: &str) -> Result<String> {
    let message = plain_lines(&text.replace("\\n", "\n")).join("\n");
    let length = message.chars().count();
    ensure!(length <= MAX_MESSAGE_CHARS, "{length} characters is over the limit of {MAX_MESSAGE_CHARS}");
    Ok(lowercase_placeholders(message))
}

/// Like [`tidy_message`], except that text art keeps its spacing. The extra spaces do not count towards the
/// limit.
pub(super) fn tidy_title(text: &str) -> Result<String> {
    let plain = tidy_message(text)?;
    let art = text_art::tidy(&without_controls(&text.replace("\\n", "\n")));
    Ok(art.map_or(plain, lowercase_placeholders))
}
