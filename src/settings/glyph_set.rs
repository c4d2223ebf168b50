//! The characters that fall: a named set, or the user's own.

use std::{collections::BTreeSet, fmt, str::FromStr};

pub const MAX_GLYPHS: usize = 1024;

/// Voiced forms have no half-width code points. The built-in font draws these in one cell.
const KATAKANA: &str = "ｦｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜﾝ\
                        ガギグゲゴザジズゼゾダヂヅデドバビブベボパピプペポ";
const LATIN: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GlyphSet {
    spelling: String,
    /// Distinct, and never empty.
    characters: Vec<char>,
}

impl GlyphSet {
    pub const NAMES: &[&str] = &["matrix", "katakana", "latin", "binary", "hex", "dna"];

    pub fn characters(&self) -> &[char] {
        &self.characters
    }

    fn new(text: &str) -> Self {
        let name = text.to_lowercase();
        let (spelling, parts): (&str, &[&str]) = match name.as_str() {
            "matrix" => (&name, &[KATAKANA, LATIN]),
            "katakana" => (&name, &[KATAKANA]),
            "latin" => (&name, &[LATIN]),
            "binary" => (&name, &["01"]),
            "hex" => (&name, &["0123456789ABCDEF"]),
            "dna" => (&name, &["ACGT"]),
            _ => (text, &[text]),
        };
        let distinct: BTreeSet<char> = parts.concat().chars().filter(|c| !c.is_whitespace()).collect();
        Self { spelling: spelling.into(), characters: distinct.into_iter().collect() }
    }
}

impl Default for GlyphSet {
    fn default() -> Self {
        Self::new("matrix")
    }
}

impl FromStr for GlyphSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let set = Self::new(text.trim());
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
