//! The many ways in which people type the same thing.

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

/// The candidate that `text` is most likely a slip for.
pub(super) fn nearest<'a>(text: &str, candidates: impl Iterator<Item = &'a str>) -> &'a str {
    let start: String = text.chars().take(40).collect();
    let likeness = |candidate: &str| {
        strsim::jaro_winkler(&start, candidate) + strsim::normalized_damerau_levenshtein(&start, candidate)
    };
    candidates.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}
