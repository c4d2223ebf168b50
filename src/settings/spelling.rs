//! The many ways in which people type the same thing.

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
