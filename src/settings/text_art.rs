//! Decides whether a title is a drawing, such as figlet makes, or ordinary words.

/// The most characters in a drawing, spaces included. A larger drawing is treated as words.
const MAX_ART_CHARS: usize = 4000;
const TAB_STOP: usize = 8;

/// Whether the text has a shape that centring each line would spoil.
pub fn is_art(text: &str) -> bool {
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let visible: Vec<char> = text.chars().filter(|character| !character.is_whitespace()).collect();
    let strokes = visible.iter().filter(|&&character| is_stroke(character)).count();
    let lines_with_gaps = lines.iter().filter(|line| line.trim().contains("  ")).count();
    let is_staggered = lines.iter().any(|line| indent_of(line) != indent_of(lines[0]));

    let is_mostly_strokes = 2 * strokes > visible.len();
    let is_drawn_in_strokes =
        is_mostly_strokes && (lines_with_gaps > 0 || is_staggered || strokes == visible.len());
    lines.len() > 1 && (is_drawn_in_strokes || lines_with_gaps >= 3)
}

/// The drawing without the margin around it, or `None` if the text is not a drawing.
pub(super) fn tidy(text: &str) -> Option<String> {
    let lines: Vec<String> = text.lines().map(with_plain_spaces).collect();
    let margin = lines.iter().filter(|line| !line.is_empty()).map(|line| indent_of(line)).min()?;
    let lines: Vec<&str> = lines.iter().map(|line| line.get(margin..).unwrap_or_default()).collect();
    let art = lines.join("\n").trim_matches('\n').to_owned();
    (is_art(&art) && art.chars().count() <= MAX_ART_CHARS).then_some(art)
}

/// Expands tabs, turns other whitespace into plain spaces, and trims the end of the line.
fn with_plain_spaces(line: &str) -> String {
    let mut characters = Vec::new();
    for character in line.trim_end().chars() {
        match character {
            '\t' => characters.resize((characters.len() + 1).next_multiple_of(TAB_STOP), ' '),
            _ if character.is_whitespace() => characters.push(' '),
            _ => characters.push(character),
        }
    }
    characters.into_iter().collect()
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// Whether drawings are typically made of this character: punctuation, box drawing, blocks or braille.
fn is_stroke(character: char) -> bool {
    character.is_ascii_punctuation() || matches!(character, '\u{2500}'..='\u{259f}' | '\u{2800}'..='\u{28ff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drawing_loses_only_its_margin() {
        assert_eq!(tidy("\n    /\\ \r\n   /  \\\n\n\t|\n\n").as_deref(), Some(" /\\\n/  \\\n\n     |"));
        assert!(["█▀█\n█▄", "8   8\n8   8\n8   8\n 888"].iter().all(|art| tidy(art).as_deref() == Some(art)));
    }

    #[test]
    fn words_are_no_drawing_however_they_are_spaced() {
        for words in
            ["THE  MATRIX\n   Reloaded", "=====\nLIVE\n=====", "<<  >>", "♥\n♥ ♥", "{clock}\n  {date}"]
        {
            assert_eq!(tidy(words), None, "{words}");
        }
    }
}
