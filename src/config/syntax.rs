//! Explains a line of the file that is not TOML. A line that it suggests works when pasted.

use anyhow::{Error, anyhow};
use toml_edit::TomlError;

use super::document::to_toml;
use crate::settings::{
    Setting,
    kind::{BACKSLASH_ADVICE, Kind},
};

pub(super) fn explain(error: &TomlError, line: &str) -> Error {
    let cause = error.message();
    match line.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
        _ if line.contains('\u{a0}') => {
            anyhow!("this line has a no-break space, as copied from a web page; type it again")
        }
        _ if cause.contains("duplicate") => anyhow!("this setting is set twice; remove one"),
        Some((name, value)) if !name.starts_with(['"', '\'']) => match Setting::find(name) {
            Err(unknown) => unknown,
            Ok(setting) if name.contains(char::is_whitespace) => {
                anyhow!("a name has no space in it; write {}", setting.name())
            }
            Ok(setting) => explain_value(setting, value).unwrap_or_else(|| general_advice(cause)),
        },
        _ => general_advice(cause),
    }
}

fn general_advice(cause: &str) -> Error {
    anyhow!("{cause}; each line is written name = value")
}

fn explain_value(setting: &Setting, typed: &str) -> Option<Error> {
    let (value, comment) = split_comment(setting, typed);
    let is_quoted = value.starts_with(['"', '\'', '[']);
    let is_prose = matches!(setting.kind, Kind::Message | Kind::Title | Kind::Glyphs) && !is_quoted;
    Some(match setting.kind {
        _ if value.ends_with(';') && !is_prose => anyhow!("remove the semicolon from the end of the line"),
        _ if value.starts_with('"') && value.contains('\\') => anyhow!(BACKSLASH_ADVICE),
        _ if value.starts_with(['“', '”', '„', '‘']) => {
            anyhow!("use straight quotes (\"), not curly ones")
        }
        _ if value.is_empty() || is_quoted => return None,
        kind => match setting.parse(value) {
            Err(_) if matches!(kind, Kind::Number(_)) && value.contains(',') => {
                anyhow!(
                    "{value} is not a number; use one from {}, with a point for decimals",
                    kind.describe()
                )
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
        },
    })
}

/// A `#` that starts a value or follows a comma is a hex color, and one within a message's word is text.
fn split_comment<'a>(setting: &Setting, typed: &'a str) -> (&'a str, &'a str) {
    let mark = if matches!(setting.kind, Kind::Message | Kind::Title | Kind::File | Kind::Font) {
        " # "
    } else {
        " #"
    };
    let mut marks = typed.match_indices(mark).map(|(at, _)| at).filter(|&at| !typed[..at].ends_with(','));
    let (value, comment) = typed.split_at(marks.next().unwrap_or(typed.len()));
    (value.trim_end(), comment)
}
