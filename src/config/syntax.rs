//! Explains why a line of the settings file is not valid TOML. Any line that an explanation suggests must
//! work when pasted.

use anyhow::{Error, anyhow};
use toml_edit::TomlError;

use super::document::to_toml;
use crate::settings::{
    Setting,
    kind::{BACKSLASH_ADVICE, Kind},
};

pub(super) fn explain(error: &TomlError, line: &str) -> Error {
    let cause = error.message();
    if line.contains('\u{a0}') {
        return anyhow!("this line has a no-break space, as copied from a web page; type it again");
    }
    if cause.contains("duplicate") {
        return anyhow!("this setting is set twice; remove one");
    }
    let Some((name, value)) = line.split_once('=') else { return general_advice(cause) };
    let name = name.trim();
    if name.starts_with(['"', '\'']) {
        return general_advice(cause);
    }
    match Setting::find(name) {
        Err(unknown) => unknown,
        Ok(setting) if name.contains(char::is_whitespace) => {
            anyhow!("a name has no space in it; write {}", setting.name())
        }
        Ok(setting) => explain_value(setting, value.trim()).unwrap_or_else(|| general_advice(cause)),
    }
}

fn general_advice(cause: &str) -> Error {
    anyhow!("{cause}; each line is written name = value")
}

/// Advice on what was typed after the `=`, or `None` if there is only general advice to give.
fn explain_value(setting: &Setting, typed: &str) -> Option<Error> {
    let (value, comment) = split_comment(setting, typed);
    let is_quoted = value.starts_with(['"', '\'', '[']);
    let is_prose = matches!(setting.kind, Kind::Message | Kind::Title | Kind::Glyphs) && !is_quoted;
    if value.ends_with(';') && !is_prose {
        Some(anyhow!("remove the semicolon from the end of the line"))
    } else if value.starts_with('"') && value.contains('\\') {
        Some(anyhow!(BACKSLASH_ADVICE))
    } else if value.starts_with(['“', '”', '„', '‘']) {
        Some(anyhow!("use straight quotes (\"), not curly ones"))
    } else if value.is_empty() || is_quoted {
        None
    } else {
        Some(explain_unquoted(setting, value, comment))
    }
}

/// Says why the setting cannot take `value` or, if it can, how to write the line in TOML.
fn explain_unquoted(setting: &Setting, value: &str, comment: &str) -> Error {
    let kind = setting.kind;
    match setting.parse(value) {
        Err(_) if matches!(kind, Kind::Number(_)) && value.contains(',') => {
            anyhow!("{value} is not a number; use one from {}, with a point for decimals", kind.describe())
        }
        Err(error) => error.context(setting.name()),
        Ok(standard) => {
            let (rule, text) = match kind {
                Kind::Number(_) => ("a number stands alone", standard.as_str()),
                Kind::Switch => ("a switch is true or false, in small letters", standard.as_str()),
                _ => ("text needs quotes", value),
            };
            anyhow!("{rule}: {} = {}{comment}", setting.name(), to_toml(setting, text))
        }
    }
}

/// Splits `typed` into the value and the comment after it. A `#` that starts the value or follows a comma
/// begins a hex color. In text or a path, a `#` starts a comment only if it has a space on each side.
fn split_comment<'a>(setting: &Setting, typed: &'a str) -> (&'a str, &'a str) {
    let mark = if matches!(setting.kind, Kind::Message | Kind::Title | Kind::File | Kind::Font) {
        " # "
    } else {
        " #"
    };
    let comment_start = typed.match_indices(mark).map(|(at, _)| at).find(|&at| !typed[..at].ends_with(','));
    let (value, comment) = typed.split_at(comment_start.unwrap_or(typed.len()));
    (value.trim_end(), comment)
}
