//! Loads the lettering, which is everything that comes from fonts, and collects the warnings about it.

use std::sync::Arc;

use super::{
    Glyphs,
    files::Files,
    fonts::Fonts,
    glyphs::name_characters,
    lane::{FinishedJob, Loaded, Overtaken, Remark},
};
use crate::settings::{
    Settings,
    countdown::Countdown,
    glyph_set::GlyphSet,
    stamps::Stamp,
    text::{COUNTDOWN, placeholder_mistake},
};

#[derive(Clone, PartialEq)]
pub(super) struct LetteringWish {
    pub glyphs: GlyphSet,
    pub font: String,
    /// A font that is asked for again may have changed.
    pub font_stamp: Stamp,
    pub title: String,
    pub message: String,
}

/// Returns the slow work. If only the text has changed, the work builds on a copy of the `shown` glyphs.
pub(super) fn prepare(
    wish: &LetteringWish,
    shown: Option<&FinishedJob<LetteringWish, Glyphs>>,
    files: Arc<dyn Files>,
) -> impl FnOnce(&Overtaken) -> Loaded<Glyphs> + use<> {
    let has_same_font_and_set = |old: &LetteringWish| {
        old.glyphs == wish.glyphs && old.font == wish.font && old.font_stamp == wish.font_stamp
    };
    let reusable =
        shown.filter(|shown| has_same_font_and_set(&shown.wish) && shown.loaded.failures.is_empty());
    let reused = reusable.map(|shown| shown.loaded.value.clone());
    let wish = wish.clone();
    move |_| {
        let mut failures = Vec::new();
        let mut glyphs = reused.unwrap_or_else(|| load_glyphs(&wish, &*files, &mut failures));
        glyphs.prepare_letters(wish.message.lines().chain(wish.title.lines()));
        Loaded { warnings: warnings(&wish, &mut glyphs), value: glyphs, failures }
    }
}

/// A font or a glyph set that cannot be used is replaced by its default, and added to `failures`.
fn load_glyphs(wish: &LetteringWish, files: &dyn Files, failures: &mut Vec<Remark>) -> Glyphs {
    let mut fonts = Fonts::new(files);
    if let Err(cause) = fonts.choose(&wish.font, files) {
        failures.push(Remark::new("font", format!("cannot use the font {}: {cause:#}", wish.font)));
        fonts = Fonts::new(files);
    }
    let glyphs = Glyphs::new(&wish.glyphs, fonts.clone());
    if glyphs.atlas.rain_tiles > 0 {
        return glyphs;
    }
    let characters = name_characters(wish.glyphs.characters());
    let cause = format!("no installed font can draw {characters}; set font to one that can");
    failures.push(Remark::new("glyphs", cause));
    Glyphs::new(&GlyphSet::default(), fonts)
}

fn warnings(wish: &LetteringWish, glyphs: &mut Glyphs) -> Vec<Remark> {
    let mut warnings = Vec::new();
    // A font may well lack a few characters of a whole script or range, so only typed ones get a warning.
    let typed = wish.glyphs.typed_characters();
    for (field, text) in [("glyphs", &typed), ("title", &wish.title), ("message", &wish.message)] {
        let missing = glyphs.missing_from(text);
        if !missing.is_empty() {
            let characters = name_characters(&missing);
            let warning = format!("no installed font can draw {characters}, so the rest is shown without");
            warnings.push(Remark::new(field, warning));
        }
    }
    let has_text = !wish.title.is_empty() || !wish.message.is_empty();
    if glyphs.font_lacks_usual_glyphs && wish.glyphs == GlyphSet::default() && !has_text {
        let advice = "this font has few of the usual glyphs; to rain its own, set glyphs = \"font\"";
        warnings.push(Remark::new("font", advice));
    }
    warnings
}

/// Warnings about settings that are probably not what the user meant. They do not depend on the fonts.
pub(super) fn likely_mistakes(settings: &Settings) -> impl Iterator<Item = Remark> {
    let has_no_end = settings.mentions(COUNTDOWN) && settings.countdown == Countdown::None;
    let slips = [
        ("glyphs", settings.glyphs.likely_mistake()),
        ("title", placeholder_mistake(&settings.title)),
        ("message", placeholder_mistake(&settings.message)),
        (
            "countdown",
            has_no_end.then(|| "{countdown} stays at 0:00 until countdown is set, as to 5m".into()),
        ),
    ];
    slips.into_iter().filter_map(|(field, slip)| Some(Remark::new(field, slip?)))
}
