//! Accepts the many ways in which people type the same thing, and suggests a word for a misspelled one.

use unicode_normalization::UnicodeNormalization;

/// How alike two words must be, from 0 to 1, for one to be suggested for the other.
const MIN_LIKENESS: f64 = 0.6;
/// Only this many characters of a misspelled word are compared.
const MAX_COMPARED_CHARS: usize = 40;

/// Parses a word for on or off.
pub fn parse_switch(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// `text` in lower case, with one `-` between its words.
pub(super) fn standard_word(text: &str) -> String {
    let text = text.to_lowercase().replace('_', " ");
    text.split_whitespace().collect::<Vec<_>>().join("-").nfc().collect()
}

/// Joins each letter with its accent or voicing mark, since a cell holds one character.
pub(super) fn compose(text: &str) -> String {
    let mut joined = String::new();
    for character in text.nfc() {
        // NFC leaves the half-width voicing marks apart. NFKC joins them, but would change other characters.
        if matches!(character, 'ﾞ' | 'ﾟ')
            && let Some(base) = joined.chars().last()
        {
            let voiced: String = [base, character].into_iter().nfkc().collect();
            if voiced.chars().count() == 1 {
                joined.pop();
                joined += &voiced;
                continue;
            }
        }
        joined.push(character);
    }
    joined
}

/// The end of an error message, which suggests the candidate that is most like `text`. It is empty if no
/// candidate is close.
pub fn did_you_mean<'a>(text: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    let typed: String = text.to_lowercase().chars().take(MAX_COMPARED_CHARS).collect();
    let mut meant: Option<&str> = None;
    let mut best_likeness = 0.0;
    for candidate in candidates {
        let likeness = strsim::normalized_damerau_levenshtein(&typed, &candidate.to_lowercase());
        let is_close = likeness >= MIN_LIKENESS || (typed.len() > 2 && candidate.contains(&typed));
        if is_close && likeness >= best_likeness {
            meant = Some(candidate);
            best_likeness = likeness;
        }
    }
    match meant {
        Some(meant) => format!("; did you mean \"{}\"?", meant.replace('_', "-")),
        None => String::new(),
    }
}
