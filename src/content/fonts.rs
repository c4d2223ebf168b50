//! Finds a font for each character: the user's, the built-in one, and only then those installed.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Result, ensure};
use parley::{
    FontContext, FontFamily, FontFamilyName, FontFeatures, GenericFamily, Layout, LayoutContext,
    OverflowWrap, StyleProperty,
    fontique::{Blob, Collection, CollectionOptions, FontInfoOverride},
};
use skrifa::{FontRef, MetadataProvider, Tag};

use super::{
    files::Files,
    font_choice::{self, BITMAP_ADVICE, Face},
    outline,
};

/// A subset of BIZ UDGothic Bold, made by `tools/make-font.py`.
pub const BUILT_IN: &[u8] = include_bytes!("../../assets/fonts/RainCode-Bold.ttf");
const MAX_FONT_BYTES: u64 = 64 << 20;
/// The family names under which the built-in font and the user's font file are registered.
const BUILT_IN_FAMILY: &str = "matrix-rain built-in";
const FILE_FAMILY: &str = "matrix-rain file";
/// The built-in font has a half-width drawing of each of these katakana, at a private code point that is
/// `ONE_CELL_OFFSET` higher.
const KATAKANA: std::ops::RangeInclusive<char> = 'ァ'..='ヺ';
const ONE_CELL_OFFSET: u32 = 0x10_0000;
/// Text is laid out at this size, since parley rounds some measures to whole units.
pub(super) const EM: f32 = 1000.0;

#[derive(Clone)]
pub struct Fonts {
    context: FontContext,
    layouts: LayoutContext<()>,
    /// The family that the `font` setting names.
    user_family: Option<String>,
    face: Face,
    built_in: Blob<u8>,
    /// The system's fonts may be used, and have not been loaded yet.
    may_load_installed: bool,
    /// Families that were found for characters which the system's usual fallbacks lack.
    extra_fallbacks: Vec<String>,
    /// Characters that no font can draw.
    pub missing: BTreeSet<char>,
}

impl Fonts {
    pub(super) fn new(files: &dyn Files) -> Self {
        let collection = Collection::new(CollectionOptions { system_fonts: false, shared: false });
        let mut fonts = Self {
            context: FontContext { collection, source_cache: Default::default() },
            layouts: LayoutContext::new(),
            user_family: None,
            face: Face::default(),
            built_in: Blob::new(Arc::new(BUILT_IN)),
            may_load_installed: files.has_installed_fonts(),
            extra_fallbacks: Vec::new(),
            missing: BTreeSet::new(),
        };
        fonts.register(fonts.built_in.clone(), BUILT_IN_FAMILY);
        fonts
    }

    /// Puts the user's font first. `setting` is a file, an installed family, or nothing.
    pub(super) fn choose(&mut self, setting: &str, files: &dyn Files) -> Result<()> {
        let family = match setting {
            "" => return Ok(()),
            path if files.is_file(path) => self.add_file(files.read(path, MAX_FONT_BYTES)?)?,
            name => {
                self.load_installed();
                let (family, face) = font_choice::find_installed(name, &mut self.context.collection)?;
                self.face = face;
                family
            }
        };
        let has_glyphs =
            |font: &FontRef| font.charmap().mappings().any(|(_, glyph)| outline::exists(font, glyph));
        if self.with_font(&family, has_glyphs) != Some(true) {
            let has_bitmaps = |font: &FontRef| font.table_data(Tag::new(b"EBDT")).is_some();
            ensure!(self.with_font(&family, has_bitmaps) != Some(true), BITMAP_ADVICE);
            anyhow::bail!("it is damaged, or has no glyph that can be drawn");
        }
        self.user_family = Some(family);
        Ok(())
    }

    /// The character to shape in place of a falling `character`. Katakana fall in their half-width form,
    /// unless the user's font has them.
    pub(super) fn one_cell_form(&mut self, character: char) -> char {
        if !KATAKANA.contains(&character) {
            return character;
        }
        if let Some(family) = self.user_family.clone()
            && self.can_draw(&family, character)
        {
            return character;
        }
        match char::from_u32(u32::from(character) + ONE_CELL_OFFSET) {
            Some(half_width) if self.can_draw(BUILT_IN_FAMILY, half_width) => half_width,
            _ => character,
        }
    }

    pub fn is_built_in(&self, font: &Blob<u8>) -> bool {
        font.id() == self.built_in.id()
    }

    /// Every character of the user's font, or else of the built-in one.
    pub fn main_font_characters(&mut self) -> BTreeSet<char> {
        let family = self.user_family.clone().unwrap_or(BUILT_IN_FAMILY.into());
        // The built-in font's half-width katakana are at private code points, which are left out.
        let is_listed = |&code: &u32| family != BUILT_IN_FAMILY || code < ONE_CELL_OFFSET;
        let characters = |font: &FontRef| {
            font.charmap()
                .mappings()
                .map(|(code, _)| code)
                .filter(is_listed)
                .filter_map(char::from_u32)
                .collect()
        };
        self.with_font(&family, characters).unwrap_or_default()
    }

    /// Shapes one line, leaving out the characters that no font can draw.
    pub fn shape(&mut self, text: &str, uses_user_font: bool) -> Layout<()> {
        let mut preferred: Vec<String> = Vec::new();
        if uses_user_font && let Some(family) = &self.user_family {
            preferred.push(family.clone());
        }
        preferred.push(BUILT_IN_FAMILY.into());
        let text: String = text.chars().filter_map(without_color).collect();
        let lacking: BTreeSet<char> = text
            .chars()
            .filter(|&c| !c.is_whitespace() && !preferred.iter().any(|family| self.can_draw(family, c)))
            .collect();
        let stack = preferred.into_iter().map(named).collect();
        if lacking.is_empty() {
            self.lay_out(&text, stack)
        } else {
            self.shape_with_installed(text, stack, &lacking)
        }
    }

    /// Shapes a line with the help of installed fonts. `stack` ends with the built-in font, and `lacking`
    /// holds the characters that no font in `stack` has.
    fn shape_with_installed(
        &mut self,
        mut text: String,
        mut stack: Vec<FontFamilyName<'static>>,
        lacking: &BTreeSet<char>,
    ) -> Layout<()> {
        self.load_installed();
        // A word looks wrong with one letter from another font. So if a letter is lacking, the system's font
        // goes before the built-in one for the whole line.
        let lacks_a_letter = lacking.iter().any(|letter| letter.is_lowercase() || letter.is_uppercase());
        let position = if lacks_a_letter { stack.len() - 1 } else { stack.len() };
        stack.insert(position, FontFamilyName::Generic(GenericFamily::SansSerif));
        text.retain(|character| !self.missing.contains(&character));
        let layout = self.lay_out(&text, stack.clone());
        let undrawn: Vec<char> =
            undrawn_in(&layout, &text).into_iter().filter(|character| lacking.contains(character)).collect();
        if undrawn.is_empty() {
            return layout;
        }
        // A search opens every installed family. Restoring the cache afterwards closes them again.
        let cache_before_search = self.context.source_cache.clone();
        self.search_for(undrawn);
        self.context.source_cache = cache_before_search;
        text.retain(|character| !self.missing.contains(&character));
        stack.extend(self.extra_fallbacks.iter().cloned().map(named));
        self.lay_out(&text, stack)
    }

    fn lay_out(&mut self, text: &str, stack: Vec<FontFamilyName<'static>>) -> Layout<()> {
        let mut builder = self.layouts.ranged_builder(&mut self.context, text, 1.0, false);
        builder.push_default(StyleProperty::FontFamily(FontFamily::List(stack.into())));
        builder.push_default(StyleProperty::FontSize(EM));
        builder.push_default(StyleProperty::FontWeight(self.face.weight));
        builder.push_default(StyleProperty::FontWidth(self.face.width));
        builder.push_default(StyleProperty::FontStyle(self.face.style));
        // Digits of one width keep a ticking clock still.
        builder.push_default(StyleProperty::FontFeatures(FontFeatures::Source("\"tnum\"".into())));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::BreakWord));
        let mut layout = builder.build(text);
        layout.break_all_lines(None);
        layout
    }

    /// Returns the family's name.
    fn add_file(&mut self, bytes: Vec<u8>) -> Result<String> {
        font_choice::refuse_unusable_format(&bytes)?;
        ensure!(self.register(Blob::from(bytes), FILE_FAMILY), "it is not a TrueType or OpenType font");
        Ok(FILE_FAMILY.into())
    }

    /// Returns whether the data held any font.
    fn register(&mut self, font: Blob<u8>, family: &str) -> bool {
        let renamed = FontInfoOverride { family_name: Some(family), ..Default::default() };
        !self.context.collection.register_fonts(font, Some(renamed)).is_empty()
    }

    /// Loading the system's fonts is slow, so this is called only when some text needs them.
    fn load_installed(&mut self) {
        if self.may_load_installed {
            self.may_load_installed = false;
            self.context.collection.load_system_fonts();
        }
    }

    /// Searches every installed family for `characters`. Adds the families that have any of them to
    /// `extra_fallbacks`, and the characters that no family has to `missing`.
    fn search_for(&mut self, mut characters: Vec<char>) {
        let mut families: Vec<String> = self.context.collection.family_names().map(String::from).collect();
        // Families that are already fallbacks come first, then sans-serif ones.
        families.sort_by_cached_key(|name| {
            (!self.extra_fallbacks.contains(name), !name.contains("Sans"), name.clone())
        });
        for family in families {
            let count_before = characters.len();
            self.with_font(&family, |font| characters.retain(|&character| !can_draw(font, character)));
            if characters.len() < count_before && !self.extra_fallbacks.contains(&family) {
                self.extra_fallbacks.push(family);
            }
            if characters.is_empty() {
                break;
            }
        }
        self.missing.extend(characters);
    }

    fn can_draw(&mut self, family: &str, character: char) -> bool {
        self.with_font(family, |font| can_draw(font, character)) == Some(true)
    }

    fn with_font<T>(&mut self, family: &str, read: impl FnOnce(&FontRef) -> T) -> Option<T> {
        let family = self.context.collection.family_by_name(family)?;
        let font = family.match_font(self.face.width, self.face.style, self.face.weight, false)?;
        let bytes = font.load(Some(&mut self.context.source_cache))?;
        Some(read(&FontRef::from_index(bytes.data(), font.index()).ok()?))
    }
}

fn can_draw(font: &FontRef, character: char) -> bool {
    font.charmap().map(character).is_some_and(|glyph| outline::exists(font, glyph))
}

/// Leaves out the characters that only select an emoji's style or add a keycap. A flag would be a blob in one
/// color, so it becomes its country's letters.
fn without_color(character: char) -> Option<char> {
    match character {
        '\u{fe0e}' | '\u{fe0f}' | '\u{20e3}' => None,
        '🇦'..='🇿' => char::from_u32(u32::from(character) - u32::from('🇦') + u32::from('A')),
        _ => Some(character),
    }
}

fn named(family: String) -> FontFamilyName<'static> {
    FontFamilyName::Named(family.into())
}

/// The characters that came out as a font's box for "missing", or as nothing that we can draw.
fn undrawn_in(layout: &Layout<()>, text: &str) -> BTreeSet<char> {
    let mut undrawn = BTreeSet::new();
    for line in layout.lines() {
        for run in line.runs() {
            let font = FontRef::from_index(run.font().data.data(), run.font().index).ok();
            let is_drawn = |glyph: parley::Glyph| {
                font.as_ref().is_some_and(|font| outline::exists(font, glyph.id.into()))
            };
            let takes_no_space = |glyph: parley::Glyph| glyph.id != 0 && glyph.advance == 0.0;
            for cluster in run.clusters() {
                if !cluster.glyphs().all(|glyph| is_drawn(glyph) || takes_no_space(glyph)) {
                    undrawn.extend(text[cluster.text_range()].chars());
                }
            }
        }
    }
    undrawn
}
