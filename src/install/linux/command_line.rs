//! Edits one part of a command line that the user may have changed, and leaves the rest as it is.

use std::ops::Range;

/// The byte range of each word, including its quotes. A backslash that continues the line is not part of a word,
/// and neither is the `\n` that ends an entry in XScreenSaver's list.
pub fn words(line: &str) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    let mut word_start: Option<usize> = None;
    let mut open_quote: Option<char> = None;
    let mut is_escaped = false;
    // The added space ends the last word.
    for (at, character) in line.char_indices().chain([(line.len(), ' ')]) {
        if is_escaped {
            is_escaped = false;
            continue;
        }
        let ends_line = character == '\\' && line[at + 1..].starts_with(['\n', '\r', 'n']);
        if open_quote.is_none() && (character.is_ascii_whitespace() || ends_line) {
            if let Some(start) = word_start.take() {
                words.push(start..at);
            }
            is_escaped = ends_line;
            continue;
        }
        word_start.get_or_insert(at);
        match (character, open_quote) {
            ('\\', None | Some('"')) => is_escaped = true,
            ('"' | '\'', None) => open_quote = Some(character),
            (_, Some(quote)) if character == quote => open_quote = None,
            _ => {}
        }
    }
    words
}

/// Sets `--config` to `value`, which is already quoted. A missing option is added after the word at `program`.
pub fn set_config(line: &mut String, program: Range<usize>, value: &str) {
    match find_config(line) {
        Some(old) => line.replace_range(old, &format!("--config {value}")),
        None => line.insert_str(program.end, &format!(" --config {value}")),
    }
}

/// The byte range of the `--config` option together with its value.
fn find_config(line: &str) -> Option<Range<usize>> {
    let words = words(line);
    for (index, word) in words.iter().enumerate() {
        let text = &line[word.clone()];
        if text == "--config" {
            let value = words.get(index + 1)?;
            return Some(word.start..value.end);
        }
        if text.starts_with("--config=") {
            return Some(word.clone());
        }
    }
    None
}

/// The byte range of the word that names this program: either `own_path`, or any path to a `matrix-rain`.
pub fn find_program(line: &str, own_path: &str) -> Option<Range<usize>> {
    words(line).into_iter().find(|word| {
        let text = &line[word.clone()];
        let file_name = text.trim_matches(['"', '\'']).rsplit('/').next();
        text == own_path || file_name == Some("matrix-rain")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_hold_a_word_together_and_a_continued_line_does_not() {
        let line = "- \"My Rain\" '/a b'/c\\\n\t--message \"it's \\\" on\" x\\n";
        let texts: Vec<_> = words(line).into_iter().map(|word| &line[word]).collect();
        assert_eq!(texts, ["-", "\"My Rain\"", "'/a b'/c", "--message", "\"it's \\\" on\"", "x"]);
    }
}
