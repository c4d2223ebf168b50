//! Finds a font for each character: the user's, the built-in one, and only then those installed.

use std::{collections::BTreeSet, path::Path, sync::Arc};

use anyhow::{Context, Result, bail, ensure};
use parley::{
    FontContext, FontFamily, FontFamilyName, FontFeatures, FontWeight, GenericFamily, Layout, LayoutContext,
    OverflowWrap, StyleProperty,
    fontique::{Blob, Collection, CollectionOptions, FontInfoOverride},
};
use skrifa::{FontRef, MetadataProvider};

use super::outline;
use crate::{platform::files::read_limited, settings::spelling::did_you_mean};

/// A subset of BIZ UDGothic Bold, made by `tools/make-font.py`.
pub const BUILT_IN: &[u8] = include_bytes!("../../assets/fonts/RainCode-Bold.ttf");
const MAX_FONT_BYTES: u64 = 64 << 20;
/// The names that the built-in font and a font file go by here.
const BUILT_IN_FAMILY: &str = "matrix-rain built-in";
const FILE_FAMILY: &str = "matrix-rain file";
/// Text is laid out at this size, since parley rounds some measures to whole units.
pub(super) const EM: f32 = 1000.0;

#[derive(Clone)]
pub struct Fonts {
    context: FontContext,
    layouts: LayoutContext<()>,
    /// The family that the `font` setting names.
    own: Option<String>,
    built_in: Blob<u8>,
    has_installed: bool,
    /// Families that were found for characters which the system's usual fallbacks lack.
    found: Vec<String>,
    /// Characters that no font can draw.
    pub missing: BTreeSet<char>,
}

impl Fonts {
    /// `setting` is a file, an installed family, or nothing.
    pub fn new(setting: &str) -> Result<Self> {
        let collection = Collection::new(CollectionOptions { system_fonts: false, shared: false });
        let mut fonts = Self {
            context: FontContext { collection, source_cache: Default::default() },
            layouts: LayoutContext::new(),
            own: None,
            built_in: Blob::new(Arc::new(BUILT_IN)),
            has_installed: false,
            found: Vec::new(),
            missing: BTreeSet::new(),
        };
        fonts.register(fonts.built_in.clone(), BUILT_IN_FAMILY);
        if !setting.is_empty() {
            fonts.own = Some(fonts.open(setting).with_context(|| format!("cannot use the font {setting}"))?);
        }
        Ok(fonts)
    }

    pub fn is_built_in(&self, font: &Blob<u8>) -> bool {
        font.id() == self.built_in.id()
    }

    /// Every character of the user's font, or else of the built-in one.
    pub fn own_characters(&mut self) -> BTreeSet<char> {
        let family = self.own.clone().unwrap_or(BUILT_IN_FAMILY.into());
        let characters =
            |font: &FontRef| font.charmap().mappings().filter_map(|(code, _)| char::from_u32(code)).collect();
        self.with_font(&family, characters).unwrap_or_default()
    }

    /// Shapes one line, leaving out what no font can draw. Unless `uses_own`, it ignores the user's font.
    pub fn shape(&mut self, text: &str, uses_own: bool) -> Layout<()> {
        let own = self.own.clone().filter(|_| uses_own);
        let near: Vec<String> = own.iter().cloned().chain([BUILT_IN_FAMILY.into()]).collect();
        let mut text: String = text.chars().filter_map(in_one_color).collect();
        let foreign: BTreeSet<char> = text
            .chars()
            .filter(|&c| !c.is_whitespace() && !near.iter().any(|family| self.can_draw(family, c)))
            .collect();
        if foreign.is_empty() {
            return self.lay_out(&text, near.into_iter().map(named).collect());
        }

        self.load_installed();
        // A word looks wrong with one letter from another font, so such a line is all in the system's.
        let mut stack: Vec<_> = near.into_iter().map(named).collect();
        let place = if foreign.iter().any(|letter| letter.is_lowercase() || letter.is_uppercase()) {
            stack.len() - 1
        } else {
            stack.len()
        };
        stack.insert(place, FontFamilyName::Generic(GenericFamily::SansSerif));
        text.retain(|character| !self.missing.contains(&character));
        let layout = self.lay_out(&text, stack.clone());
        let undrawn: Vec<char> =
            undrawn_in(&layout, &text).into_iter().filter(|character| foreign.contains(character)).collect();
        if undrawn.is_empty() {
            return layout;
        }
        // A search opens every installed family, and they need not stay open.
        let in_use = self.context.source_cache.clone();
        undrawn.into_iter().for_each(|character| self.search_for(character));
        self.context.source_cache = in_use;
        text.retain(|character| !self.missing.contains(&character));
        stack.extend(self.found.iter().cloned().map(named));
        self.lay_out(&text, stack)
    }

    fn lay_out(&mut self, text: &str, stack: Vec<FontFamilyName<'static>>) -> Layout<()> {
        let mut builder = self.layouts.ranged_builder(&mut self.context, text, 1.0, false);
        builder.push_default(StyleProperty::FontFamily(FontFamily::List(stack.into())));
        builder.push_default(StyleProperty::FontSize(EM));
        builder.push_default(StyleProperty::FontWeight(FontWeight::BOLD));
        // Digits of one width keep a ticking clock still.
        builder.push_default(StyleProperty::FontFeatures(FontFeatures::Source("\"tnum\"".into())));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::BreakWord));
        let mut layout = builder.build(text);
        layout.break_all_lines(None);
        layout
    }

    /// Returns the family's name.
    fn open(&mut self, setting: &str) -> Result<String> {
        if !Path::new(setting).is_absolute() {
            self.load_installed();
            let collection = &mut self.context.collection;
            let found = collection.family_by_name(setting).map(|family| family.name().to_owned());
            return found.with_context(|| {
                format!(
                    "there is no such file, and no such family is installed{}",
                    did_you_mean(setting, collection.family_names())
                )
            });
        }
        let bytes = read_limited(setting.as_ref(), MAX_FONT_BYTES)?;
        let packing =
            [(b"wOF2", "WOFF2"), (b"wOFF", "WOFF")].into_iter().find(|(magic, _)| bytes.starts_with(*magic));
        if let Some((_, name)) = packing {
            bail!("it is {name}, which is packed for the web; use its .ttf or .otf");
        }
        ensure!(self.register(Blob::from(bytes), FILE_FAMILY), "it is not a TrueType or OpenType font");
        let has_glyphs =
            |font: &FontRef| font.charmap().mappings().any(|(_, glyph)| outline::exists(font, glyph));
        ensure!(
            self.with_font(FILE_FAMILY, has_glyphs) == Some(true),
            "it is damaged, or has no glyph that can be drawn"
        );
        Ok(FILE_FAMILY.into())
    }

    fn register(&mut self, font: Blob<u8>, family: &str) -> bool {
        let renamed = FontInfoOverride { family_name: Some(family), ..Default::default() };
        !self.context.collection.register_fonts(font, Some(renamed)).is_empty()
    }

    /// This is slow, so it waits until some text needs it.
    fn load_installed(&mut self) {
        if !std::mem::replace(&mut self.has_installed, true) {
            self.context.collection.load_system_fonts();
        }
    }

    fn search_for(&mut self, character: char) {
        let mut families: Vec<String> = self.context.collection.family_names().map(String::from).collect();
        families
            .sort_by_cached_key(|name| (!self.found.contains(name), !name.contains("Sans"), name.clone()));
        match families.into_iter().find(|family| self.can_draw(family, character)) {
            Some(family) if !self.found.contains(&family) => self.found.push(family),
            Some(_) => {}
            None => _ = self.missing.insert(character),
        }
    }

    fn can_draw(&mut self, family: &str, character: char) -> bool {
        let has =
            |font: &FontRef| font.charmap().map(character).is_some_and(|glyph| outline::exists(font, glyph));
        self.with_font(family, has) == Some(true)
    }

    fn with_font<T>(&mut self, family: &str, read: impl FnOnce(&FontRef) -> T) -> Option<T> {
        let family = self.context.collection.family_by_name(family)?;
        let font = family.match_font(Default::default(), Default::default(), FontWeight::BOLD, false)?;
        let bytes = font.load(Some(&mut self.context.source_cache))?;
        Some(read(&FontRef::from_index(bytes.data(), font.index()).ok()?))
    }
}

/// Leaves out what only asks for color or a keycap. A flag would be a blob, so it becomes its country's letters.
fn in_one_color(character: char) -> Option<char> {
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
            let clusters = run.clusters().filter(|cluster| {
                !cluster.glyphs().all(|glyph| is_drawn(glyph) || (glyph.id != 0 && glyph.advance == 0.0))
            });
            undrawn.extend(clusters.flat_map(|cluster| text[cluster.text_range()].chars()));
        }
    }
    undrawn
}
