//! The many ways in which people type the same thing.

use std::path::{Path, PathBuf};

use anyhow::Result;
use unicode_normalization::UnicodeNormalization;

pub fn switch_word(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// A name in small letters, with one `-` between its words.
pub(super) fn standard_word(text: &str) -> String {
    let text = text.to_lowercase().replace('_', " ");
    text.split_whitespace().collect::<Vec<_>>().join("-").nfc().collect()
}

/// Joins each letter with its accent or voicing mark, since a cell holds one character.
pub(super) fn compose(text: &str) -> String {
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

/// The end of an error message: the candidate that `text` is likely a slip for, if any is.
pub fn did_you_mean<'a>(text: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    let start: String = text.to_lowercase().chars().take(40).collect();
    candidates
        .map(|candidate| {
            (strsim::normalized_damerau_levenshtein(&start, &candidate.to_lowercase()), candidate)
        })
        .filter(|&(likeness, candidate)| likeness >= 0.6 || (start.len() > 2 && candidate.contains(&start)))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(String::new(), |(_, meant)| format!("; did you mean \"{}\"?", meant.replace('_', "-")))
}

/// Whether a font is named by its file, and not by its family.
pub(super) fn names_file(font: &str, folder: &Path) -> bool {
    let has_extension = Path::new(font)
        .extension()
        .and_then(|end| end.to_str())
        .is_some_and(|end| end.len() > 2 && !end.contains(' '));
    has_extension || font.contains(['/', '\\']) || folder.join(font).is_file()
}

/// Makes a path that a user typed absolute, so that it means the same from any folder.
pub(super) fn anchor(typed: &str, folder: &Path) -> Result<String> {
    if typed.is_empty() {
        return Ok(String::new());
    }
    Ok(std::path::absolute(folder.join(expand_home(typed.into())))?.to_string_lossy().into_owned())
}

/// Shells leave a leading `~` alone in quotes, and Windows' always do.
pub fn expand_home(typed: PathBuf) -> PathBuf {
    typed.strip_prefix("~").ok().and_then(|rest| Some(dirs::home_dir()?.join(rest))).unwrap_or(typed)
}
