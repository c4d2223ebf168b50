//! The many ways in which people type the same thing.

use std::path::Path;

use anyhow::Result;
use unicode_normalization::UnicodeNormalization;

pub fn switch_word(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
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
pub(super) fn did_you_mean<'a>(text: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    let start: String = text.chars().take(40).collect();
    candidates
        .map(|candidate| (strsim::normalized_damerau_levenshtein(&start, candidate), candidate))
        .filter(|&(likeness, candidate)| likeness >= 0.6 || (start.len() > 2 && candidate.contains(&start)))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(String::new(), |(_, meant)| format!("; did you mean \"{}\"?", meant.replace('_', "-")))
}

/// Makes a path that a user typed absolute, so that it means the same from any folder.
pub(super) fn anchor(typed: &str, folder: &Path) -> Result<String> {
    if typed.is_empty() {
        return Ok(String::new());
    }
    let path = match typed.strip_prefix("~/").zip(dirs::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => folder.join(typed),
    };
    Ok(std::path::absolute(path)?.to_string_lossy().into_owned())
}
