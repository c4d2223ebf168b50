//! The characters that fall: a named set, or the user's own.

use std::{collections::BTreeSet, fmt, str::FromStr};

pub const MAX_GLYPHS: usize = 1024;

const KATAKANA: &str = "ｦｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜﾝ";
/// These have no half-width code points. The built-in font draws each in one cell.
const VOICED: &str = "ガギグゲゴザジズゼゾダヂヅデドバビブベボパピプペポ";
const FILM_SIGNS: &str = "0123456789Z:=*+-<>|\"";
/// Among the film's 66 glyphs, these make 3% of cells blank.
const FILM_BLANKS: usize = 2;
const LATIN: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GlyphSet {
    spelling: String,
    /// Distinct but for blanks, and never empty.
    characters: Vec<char>,
}

impl GlyphSet {
    pub const NAMES: &[&str] = &["matrix", "film", "katakana", "latin", "binary", "hex", "dna"];

    pub fn characters(&self) -> &[char] {
        &self.characters
    }

    /// How much to add to each side of a stroke, in cells.
    pub fn extra_weight(&self) -> f32 {
        if self.spelling == "film" { 0.008 } else { 0.0 }
    }

    pub(super) fn named(text: &str) -> Self {
        let name = text.to_lowercase();
        let (spelling, parts): (&str, &[&str]) = match name.as_str() {
            "matrix" => (&name, &[KATAKANA, VOICED, LATIN]),
            "film" => (&name, &[KATAKANA, FILM_SIGNS]),
            "katakana" => (&name, &[KATAKANA, VOICED]),
            "latin" => (&name, &[LATIN]),
            "binary" => (&name, &["01"]),
            "hex" => (&name, &["0123456789ABCDEF"]),
            "dna" => (&name, &["ACGT"]),
            _ => (text, &[text]),
        };
        let distinct: BTreeSet<char> = parts.concat().chars().filter(|c| !c.is_whitespace()).collect();
        let blanks = std::iter::repeat_n(' ', if spelling == "film" { FILM_BLANKS } else { 0 });
        Self { spelling: spelling.into(), characters: distinct.into_iter().chain(blanks).collect() }
    }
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
            0 => Err(format!("give at least one character, or one of {}", Self::NAMES.join(", "))),
            1..=MAX_GLYPHS => Ok(set),
            count => Err(format!("{count} different characters is over the limit of {MAX_GLYPHS}")),
        }
    }
}

impl fmt::Display for GlyphSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.spelling)
    }
}
