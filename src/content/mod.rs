//! What the settings name outside themselves: fonts, the shapes of glyphs and text, and the picture.

pub mod atlas;
mod distance_field;
pub mod fonts;
mod outline;
pub mod picture;
pub mod text;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bevy::{math::Vec2, prelude::Resource};
use unicode_normalization::char::is_combining_mark;

use crate::settings::{
    Settings,
    countdown::Countdown,
    glyph_set::{GlyphSet, MAX_GLYPHS},
    text::COUNTDOWN,
};
use atlas::{Atlas, BLANK_TILE, MAX_TILES};
use fonts::Fonts;
use picture::Picture;
use text::Block;

/// Half-width glyphs are widened by this much as they fall, which also makes their uprights bold.
const RAIN_WIDENING: f64 = 1.58;
/// A font with fewer than this many of the usual 133 glyphs is made for something else.
const FEW_GLYPHS: usize = 50;
const LETTERS_KEPT: usize = 200;
const MOST_NAMED_CHARACTERS: usize = 8;

#[derive(Resource, Clone)]
pub struct Content {
    pub glyphs: Glyphs,
    pub picture: Option<Arc<Picture>>,
}

/// All that is drawn from fonts.
#[derive(Clone)]
pub struct Glyphs {
    made_for: (GlyphSet, String),
    fonts: Fonts,
    pub atlas: Atlas,
    /// The tile for each of the simulation's choices of glyph.
    pub rain: Vec<u16>,
    /// The user's font has few ordinary letters, so its digits cannot be trusted either.
    is_font_special: bool,
    /// Changes when earlier blocks of text no longer hold.
    pub edition: u64,
}

impl Content {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self { glyphs: Glyphs::new(settings)?, picture: load_picture(settings, None)? })
    }

    /// Follows the settings, reusing what still serves. After an error, nothing has changed.
    pub fn update(&mut self, settings: &Settings) -> Result<()> {
        let picture = load_picture(settings, self.picture.as_ref())?;
        if self.glyphs.made_for != (settings.glyphs.clone(), settings.font.clone()) {
            self.glyphs = Glyphs::new(settings)?;
        }
        self.picture = picture;
        Ok(())
    }

    /// Draws the letters of the settings' text ahead of their use.
    pub fn prepare_letters(&mut self, settings: &Settings) {
        let glyphs = &mut self.glyphs;
        // A script may send new text all day, so the letters of earlier text are not kept for long.
        if glyphs.atlas.tiles.len() > usize::from(glyphs.atlas.rain_tiles) + LETTERS_KEPT {
            glyphs.atlas.forget_letters();
        }
        glyphs.typeset(
            settings.message.lines().chain(settings.title.lines()).map(|line| (line, false)),
            Vec2::ONE,
            0.0,
        );
        // This may be a copy, whose original has meanwhile given the same tiles to other letters.
        glyphs.edition = atlas::next_version();
    }

    /// What the user should know about how the settings came out, though the rain goes on.
    pub fn warnings(&mut self, settings: &Settings) -> Vec<String> {
        let glyphs = &mut self.glyphs;
        let text = [settings.message.as_str(), &settings.title].join("\n");
        let does_nothing =
            glyphs.is_font_special && settings.glyphs == GlyphSet::default() && text.trim().is_empty();
        let advice = "this font has few of the usual glyphs; to rain its own, set glyphs = \"font\"";
        let rain: String = settings.glyphs.characters().iter().collect();
        let has_no_end = settings.title.contains(COUNTDOWN) && settings.countdown == Countdown::None;
        let no_end = "{countdown} stays at 0:00 until countdown is set, as to 5m";
        [
            glyphs.left_out(&text, &rain),
            settings.glyphs.likely_slip(),
            does_nothing.then(|| advice.into()),
            has_no_end.then(|| no_end.into()),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

impl Glyphs {
    fn new(settings: &Settings) -> Result<Self> {
        let (mut fonts, mut atlas) = (Fonts::new(&settings.font)?, Atlas::new());
        let own = fonts.own_characters();
        let mut characters = settings.glyphs.characters().to_vec();
        if settings.glyphs.takes_font() {
            let stands_alone = |&character: &char| {
                !(character.is_whitespace() || character.is_control() || is_combining_mark(character))
            };
            let own: Vec<char> = own.iter().copied().filter(stands_alone).collect();
            // A large font is sampled evenly.
            let room = (MAX_GLYPHS - characters.len()).min(own.len());
            characters.extend((0..room).map(|index| own[index * own.len() / room]));
        }
        let mut tile_of = |character: char| {
            let layout = fonts.shape(character.encode_utf8(&mut [0; 4]), true);
            let line = layout.lines().next()?;
            let run = line.runs().next()?;
            let cluster = run.clusters().next()?;
            let glyph = cluster.glyphs().next()?;
            let is_narrow =
                text::is_half_width(&run, glyph.advance, &fonts) || ('ｦ'..='ﾝ').contains(&character);
            atlas.add_rain(&run, glyph.id, if is_narrow { RAIN_WIDENING } else { 1.0 })
        };
        let tiles: Vec<u16> = characters
            .iter()
            .filter_map(|&character| if character == ' ' { Some(BLANK_TILE) } else { tile_of(character) })
            .collect();
        ensure!(
            atlas.rain_tiles > 0,
            "no installed font can draw {}; set font to one that can",
            name_characters(&characters)
        );
        Ok(Self {
            made_for: (settings.glyphs.clone(), settings.font.clone()),
            rain: tiles.into_iter().cycle().take(settings.glyphs.choices()).collect(),
            is_font_special: GlyphSet::default()
                .characters()
                .iter()
                .filter(|character| own.contains(character))
                .count()
                < FEW_GLYPHS,
            edition: atlas.version,
            fonts,
            atlas,
        })
    }

    /// Each line comes with whether it tells the time, and so must be easy to read.
    pub fn typeset<'a>(
        &mut self,
        lines: impl IntoIterator<Item = (&'a str, bool)>,
        room: Vec2,
        largest_em: f32,
    ) -> Block {
        let lines = lines
            .into_iter()
            .map(|(line, tells_time)| self.fonts.shape(line, !(tells_time && self.is_font_special)))
            .collect();
        text::typeset(lines, room, largest_em, &self.fonts, &mut self.atlas)
    }

    /// Text from a pipe can bring new letters for ever, so a full atlas starts over.
    pub fn make_room(&mut self) {
        if self.atlas.tiles.len() > MAX_TILES {
            self.atlas.forget_letters();
            self.edition = self.atlas.version;
        }
    }

    /// Names the characters of `text`, and of the already drawn `rain`, that no font has.
    pub fn left_out(&mut self, text: &str, rain: &str) -> Option<String> {
        text.lines().for_each(|line| _ = self.fonts.shape(line, true));
        let missing: Vec<char> = self
            .fonts
            .missing
            .iter()
            .copied()
            .filter(|&character| text.contains(character) || rain.contains(character))
            .collect();
        (!missing.is_empty()).then(|| {
            format!("no installed font can draw {}, so the rest is shown without", name_characters(&missing))
        })
    }
}

fn load_picture(settings: &Settings, loaded: Option<&Arc<Picture>>) -> Result<Option<Arc<Picture>>> {
    let is_on_light = settings.background.is_light();
    Ok(match (loaded, settings.picture.as_str()) {
        (_, "") => None,
        (Some(loaded), path) if loaded.path == path && loaded.is_on_light == is_on_light => {
            Some(loaded.clone())
        }
        (_, path) => Some(Arc::new(
            Picture::load(path, is_on_light).with_context(|| format!("cannot use the picture {path}"))?,
        )),
    })
}

fn name_characters(characters: &[char]) -> String {
    let name = |&character: &char| format!("{character:?} (U+{:04X})", u32::from(character));
    let names = characters.iter().take(MOST_NAMED_CHARACTERS).map(name).collect::<Vec<_>>().join(", ");
    match characters.len().saturating_sub(MOST_NAMED_CHARACTERS) {
        0 => names,
        more => format!("{names} or {more} more"),
    }
}

/// `wanted`, except that the settings which name content are as in `usable`.
pub fn with_content_of(usable: Settings, wanted: Settings) -> Settings {
    let Settings { glyphs, font, picture, .. } = usable;
    Settings { glyphs, font, picture, ..wanted }
}
