//! What the `font` setting names: a file, or an installed family and perhaps one of its styles.

use anyhow::{Context, Result, bail};
use parley::{FontStyle, FontWeight, FontWidth, GenericFamily, fontique::Collection};

use crate::settings::spelling::did_you_mean;

pub(super) const BITMAP_ADVICE: &str =
    "it is a bitmap font, which cannot be scaled; use a .ttf or an .otf that has outlines";

/// The first bytes of each font format that cannot be used, and the message for it.
const UNUSABLE_FORMATS: [(&[u8], &str); 9] = [
    (b"wOF2", "it is WOFF2, which is packed for the web; use its .ttf or .otf"),
    (b"wOFF", "it is WOFF, which is packed for the web; use its .ttf or .otf"),
    (b"STARTFONT", BITMAP_ADVICE),
    (b"\x01fcp", BITMAP_ADVICE),
    (b"\x36\x04", BITMAP_ADVICE),
    (b"\x72\xb5\x4a\x86", BITMAP_ADVICE),
    // Windows' .fon.
    (b"MZ", BITMAP_ADVICE),
    // Only bitmap fonts come gzipped, as .pcf.gz and .psf.gz.
    (b"\x1f\x8b", BITMAP_ADVICE),
    (b"PK\x03\x04", "it is a zip; unpack it, and use the .ttf or .otf"),
];

/// A word comes before any shorter word that it contains, since the first match wins.
const WEIGHTS: [(&str, f32); 16] = [
    ("thin", 100.0),
    ("extralight", 200.0),
    ("ultralight", 200.0),
    ("semilight", 350.0),
    ("light", 300.0),
    ("regular", 400.0),
    ("normal", 400.0),
    ("book", 400.0),
    ("medium", 500.0),
    ("semibold", 600.0),
    ("demibold", 600.0),
    ("extrabold", 800.0),
    ("ultrabold", 800.0),
    ("bold", 700.0),
    ("black", 900.0),
    ("heavy", 900.0),
];

/// One of a family's fonts.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub weight: FontWeight,
    pub width: FontWidth,
    pub style: FontStyle,
}

impl Default for Face {
    fn default() -> Self {
        Self { weight: FontWeight::BOLD, width: FontWidth::NORMAL, style: FontStyle::Normal }
    }
}

impl Face {
    /// Parses words such as "Extra Bold Italic". Returns `None` if any word does not describe a style.
    fn described_by(words: &str) -> Option<Self> {
        let mut face = Self::default();
        let mut rest = words.to_lowercase().replace([' ', '-'], "");
        // Removes `word` from `rest`, and returns whether it was there.
        let mut take = |word: &str| {
            let Some(at) = rest.find(word) else { return false };
            rest.replace_range(at..at + word.len(), "");
            true
        };
        if take("italic") || take("oblique") {
            face.style = FontStyle::Italic;
        }
        if take("condensed") {
            face.width = FontWidth::CONDENSED;
        }
        if let Some((_, weight)) = WEIGHTS.into_iter().find(|(word, _)| take(word)) {
            face.weight = FontWeight::new(weight);
        }
        rest.is_empty().then_some(face)
    }
}

pub(super) fn refuse_unusable_format(bytes: &[u8]) -> Result<()> {
    match UNUSABLE_FORMATS.into_iter().find(|(start, _)| bytes.starts_with(start)) {
        Some((_, advice)) => bail!(advice),
        None => Ok(()),
    }
}

/// Splits `name` into an installed family, as the system spells it, and a style. The longest family name wins,
/// since "Arial Black" may be a family itself.
pub(super) fn find_installed(name: &str, collection: &mut Collection) -> Result<(String, Face)> {
    let ends = name.rmatch_indices([' ', '-']).map(|(at, _)| at);
    let found = [name.len()].into_iter().chain(ends).find_map(|end| {
        let face = Face::described_by(&name[end..])?;
        Some((family_named(&name[..end], collection)?, face))
    });
    found.with_context(|| {
        let meant = did_you_mean(name, collection.family_names());
        format!("there is no such file, and no such family is installed, unless as a bitmap font{meant}")
    })
}

fn family_named(name: &str, collection: &mut Collection) -> Option<String> {
    if let Some(family) = collection.family_by_name(name) {
        return Some(family.name().into());
    }
    let generic = match name.to_lowercase().as_str() {
        "mono" => GenericFamily::Monospace,
        "sans" | "sans serif" => GenericFamily::SansSerif,
        css_name => GenericFamily::parse(css_name)?,
    };
    let family = collection.generic_families(generic).next()?;
    collection.family_name(family).map(String::from)
}
