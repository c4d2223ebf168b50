//! Edits to a command line that its user may have changed. All else in it stays as it is.

use std::ops::Range;

/// Where each word stands, quotes and all. The backslash that continues a line is no word.
pub fn words(line: &str) -> Vec<Range<usize>> {
    let (mut words, mut start, mut quote, mut is_escaped) = (Vec::new(), None, None, false);
    for (at, character) in line.char_indices().chain([(line.len(), ' ')]) {
        let ends_line = character == '\\' && line[at + 1..].starts_with(['\n', '\r', 'n']);
        match (character, quote) {
            _ if std::mem::take(&mut is_escaped) => {}
            (_, None) if character.is_ascii_whitespace() || ends_line => {
                words.extend(start.take().map(|start| start..at));
                is_escaped = ends_line;
            }
            _ => {
                start.get_or_insert(at);
                match (character, quote) {
                    ('\\', None | Some('"')) => is_escaped = true,
                    ('"' | '\'', None) => quote = Some(character),
                    (_, Some(open)) if character == open => quote = None,
                    _ => {}
                }
            }
        }
    }
    words
}

/// Gives `--config` this quoted value, adding the option after the word `program` if it is not there.
pub fn set_config(line: &mut String, program: Range<usize>, value: &str) {
    let words = words(line);
    let old = words.iter().enumerate().find_map(|(index, word)| match &line[word.clone()] {
        "--config" => Some(word.start..words.get(index + 1)?.end),
        text => text.starts_with("--config=").then(|| word.clone()),
    });
    match old {
        Some(old) => line.replace_range(old, &format!("--config {value}")),
        None => line.insert_str(program.end, &format!(" --config {value}")),
    }
}

/// The word that names this program, under its usual name or as `own`.
pub fn find_program(line: &str, own: &str) -> Option<Range<usize>> {
    words(line).into_iter().find(|word| {
        let text = &line[word.clone()];
        text == own || text.trim_matches(['"', '\'']).rsplit('/').next() == Some("matrix-rain")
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
