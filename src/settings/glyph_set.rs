//! The characters that fall: named sets, ranges, the font's own, and any that the user lists.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::RangeInclusive,
    str::FromStr,
};

pub use super::glyph_names::stands_alone;
use super::{
    extensions::{FONT_EXTENSIONS, PICTURE_EXTENSIONS, has_extension},
    glyph_names::{MAIN_SETS, listed_names, set_named},
    spelling::did_you_mean,
};

pub const MAX_GLYPHS: usize = 1024;

/// The number of blanks in the `film` set. Among its 66 glyphs, they make 3% of cells blank.
const FILM_BLANKS: usize = 2;
/// What the `film` set adds to each side of a stroke, in cells.
const FILM_EXTRA_WEIGHT: f32 = 0.008;
/// How alike a word and a set's name must be, from 0 to 1, for the word to count as a misspelling of the
/// name.
const SLIP_LIKENESS: f64 = 0.74;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GlyphSet {
    /// The setting's text, with each set's name in its standard spelling.
    spelling: String,
    /// The characters that fall. A character that is listed twice falls twice as often.
    characters: Vec<char>,
    /// The items that are neither a set nor a range, and so stand for their own characters.
    typed: Vec<String>,
}

impl GlyphSet {
    /// The names of the sets that the panel offers.
    pub fn names() -> [&'static str; MAIN_SETS.len()] {
        MAIN_SETS.map(|(name, _)| name)
    }

    pub fn characters(&self) -> &[char] {
        &self.characters
    }

    /// The characters that the user typed one by one, and so would notice if no font had them.
    pub fn typed_characters(&self) -> String {
        self.typed.concat()
    }

    /// Whether the set also includes all the characters of the chosen font.
    pub fn takes_font(&self) -> bool {
        self.includes_set("font")
    }

    /// How many glyphs the simulation chooses among. The simulation never sees the font, so for the `font`
    /// set this is the maximum.
    pub fn choices(&self) -> usize {
        if self.takes_font() { MAX_GLYPHS } else { self.characters.len() }
    }

    /// How much to add to each side of a stroke, in cells.
    pub fn extra_weight(&self) -> f32 {
        if self.includes_set("film") { FILM_EXTRA_WEIGHT } else { 0.0 }
    }

    /// Advice for the user, if a typed word seems to be a set's name misspelled, or a file's name.
    pub fn likely_mistake(&self) -> Option<String> {
        self.typed_words().find_map(|word| {
            let advice = slip_in(word)?;
            let spaced = word.chars().map(String::from).collect::<Vec<_>>().join(" ");
            Some(format!("{advice} For those very letters, write \"{spaced}\""))
        })
    }

    /// A note for the user, if a typed word might have been meant as a set's name.
    pub fn note_on_words(&self) -> Option<String> {
        let is_word = |word: &&str| word.len() > 2 && word.chars().all(|letter| letter.is_ascii_alphabetic());
        let word = self.typed_words().find(is_word)?;
        let meant = did_you_mean(word, listed_names());
        Some(format!(
            "{word:?} is not a set, so its letters will fall. `matrix-rain --help` lists the sets{meant}"
        ))
    }

    /// Parses `text` without checking the limits. Commas separate items only if some item is a set or a
    /// range. Otherwise they fall like the other characters.
    pub(super) fn named(text: &str) -> Self {
        let has_items = text.split(',').any(|item| set_named(item).is_some() || range_in(item).is_some());
        let items: Vec<&str> = if has_items { text.split(',').map(str::trim).collect() } else { vec![text] };
        let mut spellings = Vec::new();
        let mut typed = Vec::new();
        let mut from_sets = BTreeSet::new();
        for item in items {
            if let Some(set) = set_named(item) {
                from_sets.extend(set.characters);
                spellings.push(set.name);
                continue;
            }
            match range_in(item) {
                Some(range) => from_sets.extend(range),
                None => typed.push(item.to_owned()),
            }
            spellings.push(item.into());
        }

        let mut set = Self { spelling: spellings.join(","), characters: Vec::new(), typed };
        let blanks = if set.includes_set("film") { FILM_BLANKS } else { 0 };
        set.characters = combine(&set.typed, from_sets, MAX_GLYPHS - blanks);
        set.characters.extend(std::iter::repeat_n(' ', blanks));
        set
    }

    fn typed_words(&self) -> impl Iterator<Item = &str> {
        self.typed.iter().flat_map(|item| item.split(',')).map(str::trim)
    }

    /// Whether one of the items is the set called `name`.
    fn includes_set(&self, name: &str) -> bool {
        self.spelling.split(',').any(|word| word == name)
    }
}

/// Lists each typed character once, even past `limit`. The room that is left goes first to the characters
/// from sets and ranges, and then to repeats of the typed ones.
fn combine(typed: &[String], from_sets: BTreeSet<char>, limit: usize) -> Vec<char> {
    let mut counts = counts_in(typed);
    let not_typed: Vec<char> =
        from_sets.into_iter().filter(|character| !counts.contains_key(character)).collect();
    let room = limit.saturating_sub(counts.len());
    counts.extend(evenly(&not_typed, room).map(|character| (character, 1)));

    let mut repeats: Vec<char> = Vec::new();
    for (&character, &count) in &counts {
        repeats.extend(std::iter::repeat_n(character, count - 1));
    }
    let room = limit.saturating_sub(counts.len());
    counts.into_keys().chain(evenly(&repeats, room)).collect()
}

/// All of the characters if there are at most `room`, or else `room` of them, picked at even steps.
pub fn evenly(characters: &[char], room: usize) -> impl Iterator<Item = char> {
    let count = room.min(characters.len());
    (0..count).map(move |index| characters[index * characters.len() / count])
}

/// How often each character was typed. Repeats do not count for commas, or within an item that has spaces.
fn counts_in(typed: &[String]) -> BTreeMap<char, usize> {
    let mut counts = BTreeMap::new();
    for item in typed {
        let is_spaced = item.contains(char::is_whitespace);
        for character in item.chars().filter(|character| !character.is_whitespace()) {
            let count = counts.entry(character).or_insert(0);
            *count = if is_spaced || character == ',' { 1.max(*count) } else { *count + 1 };
        }
    }
    counts
}

/// The characters of an item such as `a-z`, `0-9`, `U+2C80-U+2CB1` or `U+2665`.
fn range_in(item: &str) -> Option<impl Iterator<Item = char>> {
    let item = item.trim();
    let ordered = |first: char, last: char| first.min(last)..=first.max(last);
    let (range, is_wanted): (RangeInclusive<char>, fn(char) -> bool) =
        match item.chars().collect::<Vec<_>>()[..] {
            [first, '-', last] if first.is_alphabetic() && last.is_alphabetic() => {
                (ordered(first, last), char::is_alphabetic)
            }
            [first, '-', last] if first.is_numeric() && last.is_numeric() => {
                (ordered(first, last), char::is_numeric)
            }
            ['U' | 'u', '+', ..] => {
                let (first, last) = item.split_once('-').unwrap_or((item, item));
                (ordered(code_point(first)?, code_point(last)?), |_| true)
            }
            _ => return None,
        };
    let mut characters =
        range.filter(move |&character| is_wanted(character) && stands_alone(character)).peekable();
    // An item with no usable character is not a range.
    characters.peek()?;
    Some(characters)
}

/// Parses four to six hex digits, with or without `U+` before them.
fn code_point(text: &str) -> Option<char> {
    let digits = text.strip_prefix("U+").or(text.strip_prefix("u+")).unwrap_or(text);
    let is_code = (4..=6).contains(&digits.len()) && digits.chars().all(|digit| digit.is_ascii_hexdigit());
    if !is_code {
        return None;
    }
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}

/// Says what the user probably meant, if `word` is a file's name or is close to a set's name.
fn slip_in(word: &str) -> Option<String> {
    for (setting, extensions) in [("picture", &PICTURE_EXTENSIONS[..]), ("font", &FONT_EXTENSIONS)] {
        if has_extension(word, extensions) {
            return Some(format!("{word:?} is a file, so it belongs in the {setting} setting."));
        }
    }
    let is_word = word.len() > 3 && word.chars().all(|letter| letter.is_ascii_alphabetic());
    if !is_word {
        return None;
    }
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&word.to_lowercase(), name);
    let meant = GlyphSet::names().into_iter().find(|name| likeness(name) > SLIP_LIKENESS)?;
    Some(format!("there is no set {word:?}; did you mean \"{meant}\"?"))
}

impl Default for GlyphSet {
    fn default() -> Self {
        // Built only once, since every `Setting::parse` makes the default settings.
        static MATRIX: std::sync::LazyLock<GlyphSet> = std::sync::LazyLock::new(|| GlyphSet::named("matrix"));
        MATRIX.clone()
    }
}

impl FromStr for GlyphSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let set = Self::named(text.trim());
        match set.characters.len() {
            0 if !set.takes_font() => {
                Err(format!("give at least one character, or one of {}", Self::names().join(", ")))
            }
            0..=MAX_GLYPHS => Ok(set),
            count => Err(format!("{count} different characters is over the limit of {MAX_GLYPHS}")),
        }
    }
}

impl fmt::Display for GlyphSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.spelling)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(text: &str) -> String {
        text.parse::<GlyphSet>().unwrap().characters.iter().collect()
    }

    #[test]
    fn sets_combine_with_each_other_and_with_characters() {
        assert_eq!([of("Binary, dna"), of("binary,!?"), of("a,b")], ["01ACGT", "!01?", ",ab"]);
        assert_eq!(["katakana,binary", "greek", "thai"].map(|text| of(text).chars().count()), [73, 49, 56]);
    }

    #[test]
    fn scripts_and_languages_are_sets_unless_they_are_spaced_out() {
        for (name, letter) in [
            ("japanese", 'あ'),
            ("Russian", 'Ж'),
            ("coptic", 'Ⲁ'),
            ("emoji", '😀'),
            ("Old Turkic", '𐰀'),
            ("linear_b", '𐀀'),
            ("punjabi", 'ਕ'),
        ] {
            assert!(of(name).contains(letter) && !of(name).contains(|c: char| c.is_ascii()), "{name}");
            assert_eq!(of(&GlyphSet::named(name).to_string()), of(name));
        }
        assert_eq!([of("c o p t i c"), of("Cher"), of("common")], ["ciopt", "Cehr", "cmnomo"]);
    }

    #[test]
    fn a_range_is_a_whole_item_between_two_letters_or_two_digits() {
        assert_eq!([of("a-e"), of("3-1, X-b"), of("U+2C80-U+2C82,u+2665")], ["abcde", "123XYZab", "♥ⲀⲁⲂ"]);
        assert_eq!([of(":=*+-<>"), of("a-9"), of("a - e"), of("xa-e")], ["*+-:<=>", "-9a", "-ae", "-aex"]);
        assert_eq!(of("一-龥,film,!").chars().count(), MAX_GLYPHS, "a large one is sampled");
    }

    #[test]
    fn a_character_falls_as_often_as_it_is_typed() {
        let ones = |text: &str| (of(text).matches('1').count(), of(text).len());
        assert_eq!([ones("0000000001"), ones("0 0 0 1"), ones("hex,111")], [(1, 10), (1, 2), (3, 18)]);
        assert_eq!(ones(&format!("{}1", "0".repeat(5000))), (1, MAX_GLYPHS));
    }

    #[test]
    fn a_slip_is_noticed_and_its_advice_works() {
        let advice = GlyphSet::named("hex,katakanna").likely_mistake().unwrap();
        assert!(advice.contains("\"katakana\"") && advice.contains("\"k a t a k a n n a\""));
        assert_eq!(GlyphSet::named("k a t a k a n n a").characters, ['a', 'k', 'n', 't']);
        assert!(
            ["k a t a k a n n a", "neo", "hello", "greek", "l o g o . p n g"]
                .iter()
                .all(|text| GlyphSet::named(text).likely_mistake().is_none())
        );
    }
}
