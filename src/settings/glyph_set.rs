//! The characters that fall: named sets, the font's own, and any that the user lists.

use std::{collections::BTreeSet, fmt, str::FromStr};

pub const MAX_GLYPHS: usize = 1024;

const KATAKANA: &str = "ｦｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜﾝ";
/// These have no half-width code points. The built-in font draws each in one cell.
const VOICED: &str = "ガギグゲゴザジズゼゾダヂヅデドバビブベボパピプペポ";
const LATIN: &str = "A…Za…z0…9";
/// Among the film's 66 glyphs, these make 3% of cells blank.
const FILM_BLANKS: usize = 2;
/// A word that is this like a set's name, from 0 to 1, is probably a slip for it.
const SLIP_LIKENESS: f64 = 0.74;

/// In these, `a…z` stands for a range.
const SETS: [(&str, &[&str]); 19] = [
    ("matrix", &[KATAKANA, VOICED, LATIN]),
    ("film", &[KATAKANA, "0…9Z:=*+-<>|\""]),
    ("katakana", &[KATAKANA, VOICED]),
    ("latin", &[LATIN]),
    ("binary", &["01"]),
    ("hex", &["0…9A…F"]),
    ("dna", &["ACGT"]),
    ("font", &[]),
    ("greek", &["Α…ΡΣ…Ωα…ω"]),
    ("cyrillic", &["А…я"]),
    ("hiragana", &["あいうえおか…ぢつ…もやゆよ…ろわをん"]),
    (
        "hangul",
        &[
            "가나다라마바사아자차카타파하거너더러머버서어저처고노도로모보소오조초구누두루무부수우주추그느드르기니디리미비시이지치한글빛꿈눈물불산강별달길",
        ],
    ),
    (
        "chinese",
        &[
            "一二三四五六七八九十百千万天地人日月水火木金土山川风雨云电光明心手目口生大小中上下左右东西南北春夏秋冬花草鸟鱼龙马梦真空道力气时间数字文言世界门",
        ],
    ),
    ("thai", &["ก…ฮ๐…๙"]),
    ("hebrew", &["א…ת"]),
    ("arabic", &["ا…غف…ي٠…٩"]),
    ("devanagari", &["अ…ऋएऐओ…नप…रलव…ह०…९"]),
    ("runic", &["ᚠ…ᛪ"]),
    ("braille", &["⠁…⣿"]),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GlyphSet {
    spelling: String,
    /// Distinct but for blanks.
    characters: Vec<char>,
}

impl GlyphSet {
    pub fn names() -> [&'static str; SETS.len()] {
        SETS.map(|(name, _)| name)
    }

    pub fn characters(&self) -> &[char] {
        &self.characters
    }

    /// Whether it also has all that the chosen font has.
    pub fn takes_font(&self) -> bool {
        self.names_set("font")
    }

    /// How many glyphs the simulation chooses among. It never sees the font, so for `font` this is the most.
    pub fn choices(&self) -> usize {
        if self.takes_font() { MAX_GLYPHS } else { self.characters.len() }
    }

    /// How much to add to each side of a stroke, in cells.
    pub fn extra_weight(&self) -> f32 {
        if self.names_set("film") { 0.008 } else { 0.0 }
    }

    /// Advice, if one of its words looks like a slip for a set's name.
    pub fn likely_slip(&self) -> Option<String> {
        self.spelling.split(',').map(str::trim).filter(|word| set_named(word).is_none()).find_map(|word| {
            let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&word.to_lowercase(), name);
            let is_word = word.len() > 3 && word.chars().all(|letter| letter.is_ascii_alphabetic());
            let meant = Self::names().into_iter().find(|name| is_word && likeness(name) > SLIP_LIKENESS)?;
            let spaced = word.chars().map(String::from).collect::<Vec<_>>().join(" ");
            Some(format!("there is no set {word:?}; did you mean \"{meant}\"? For those very letters, write \"{spaced}\""))
        })
    }

    /// Commas part the text only if a set is named in it. Otherwise they fall with the rest.
    pub(super) fn named(text: &str) -> Self {
        let has_names = text.split(',').any(|word| set_named(word).is_some());
        let words: Vec<&str> = if has_names { text.split(',').map(str::trim).collect() } else { vec![text] };
        let spell = |word: &&str| set_named(word).map_or(*word, |(name, _)| name).to_owned();
        let expand = |word: &&str| {
            set_named(word).map_or(word.chars().collect(), |(_, parts)| expand_ranges(&parts.concat()))
        };
        let distinct: BTreeSet<char> =
            words.iter().flat_map(expand).filter(|character| !character.is_whitespace()).collect();
        let mut set = Self {
            spelling: words.iter().map(spell).collect::<Vec<_>>().join(","),
            characters: distinct.into_iter().collect(),
        };
        if set.names_set("film") {
            set.characters.extend([' '; FILM_BLANKS]);
        }
        set
    }

    fn names_set(&self, name: &str) -> bool {
        self.spelling.split(',').any(|word| word == name)
    }
}

fn set_named(word: &str) -> Option<(&'static str, &'static [&'static str])> {
    SETS.into_iter().find(|(name, _)| word.trim().eq_ignore_ascii_case(name))
}

fn expand_ranges(text: &str) -> Vec<char> {
    let characters: Vec<char> = text.chars().collect();
    let ranges = characters.windows(3).filter(|three| three[1] == '…').flat_map(|three| three[0]..three[2]);
    ranges.chain(text.chars().filter(|&character| character != '…')).collect()
}

impl Default for GlyphSet {
    fn default() -> Self {
        Self::named("matrix")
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

    #[test]
    fn sets_combine_with_each_other_and_with_characters() {
        let of = |text: &str| GlyphSet::named(text).characters.iter().collect::<String>();
        assert_eq!([of("Binary, dna"), of("binary,!?"), of("a,b")], ["01ACGT", "!01?", ",ab"]);
        assert_eq!(["katakana,binary", "greek", "thai"].map(|text| of(text).chars().count()), [73, 49, 56]);
    }

    #[test]
    fn a_slip_is_noticed_and_its_advice_works() {
        let advice = GlyphSet::named("hex,katakanna").likely_slip().unwrap();
        assert!(advice.contains("\"katakana\"") && advice.contains("\"k a t a k a n n a\""));
        assert_eq!(GlyphSet::named("k a t a k a n n a").characters, ['a', 'k', 'n', 't']);
        assert!(
            ["k a t a k a n n a", "neo", "hello", "greek"]
                .iter()
                .all(|text| GlyphSet::named(text).likely_slip().is_none())
        );
    }
}
