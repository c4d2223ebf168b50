//! The title. A head falls to each letter's place, stops, and turns into the letter. Afterwards more
//! heads visit random letters, and make them flare again.

use bevy::prelude::*;
use rand::RngExt;

use super::{Cell, CellKind, PlacedText, arrangement::TitleRoom};
use crate::{
    content::{Glyphs, text::Block},
    rain::{clock::RainClock, field::Field, seeded_rng},
    settings::{Settings, text_art::is_art},
};

/// When the first head and the last head land, as shares of an intro.
const FIRST_LANDING: f64 = 0.55;
const LAST_LANDING: f64 = 0.92;
/// How long each head falls, as a share of an intro.
const FALL_SHARE: f64 = 0.35;
/// How long a head falls to a letter that an edit has just added.
const QUICK_FALL_SECONDS: f64 = 0.35;
/// The approximate time between visits. A visit is a head that falls to a letter that is already there.
const VISIT_INTERVAL_SECONDS: f64 = 1.1;
const VISIT_FALL_SECONDS: f64 = 1.6;
/// The heat that a visit gives a letter. The first landing gives 1.
const VISIT_HEAT: f32 = 0.65;
/// A title with fewer letters than this gets fewer visits, or it would blink.
const FEWEST_TO_VISIT: usize = 10;
/// How long a cell behind a head takes to fade.
const TRAIL_SECONDS: f32 = 0.7;
/// How long a letter takes to lose all its heat.
const COOLING_SECONDS: f32 = 1.5;
/// A falling cell's height, in ems.
const STREAK_CELL: f32 = 0.55;
/// The limit on a falling cell's height, in the field's units.
const LARGEST_STREAK_CELL: f32 = 48.0;
/// A trail's cells stay this many ems above the centre of the letter.
const TRAIL_CLEARANCE: f32 = 0.7;

#[derive(Default)]
pub(super) struct Title {
    made_for: TypesetInputs,
    /// The `title` setting when last typeset, to tell an edit from a clock's tick.
    template: Option<String>,
    block: Block,
    em: f32,
    added: Option<AddedLetters>,
}

/// The title is typeset again when any of these changes.
#[derive(Default)]
struct TypesetInputs {
    /// Each line, and whether it tells the time.
    lines: Vec<(String, bool)>,
    room: TitleRoom,
    atlas_edition: u64,
}

/// The letters that the last edit added: those from `first_index` on.
#[derive(Clone, Copy)]
struct AddedLetters {
    first_index: usize,
    /// The clock's seconds at the edit.
    at: f64,
}

impl Title {
    /// Typesets the title if its inputs have changed. Returns its size, or `None` if it has no letters.
    pub fn typeset(
        &mut self,
        lines: &[(String, bool)],
        room: TitleRoom,
        settings: &Settings,
        clock: &RainClock,
        glyphs: &mut Glyphs,
    ) -> Option<Vec2> {
        let is_up_to_date = self.made_for.lines.as_slice() == lines
            && self.made_for.room == room
            && self.made_for.atlas_edition == glyphs.atlas.edition;
        if !is_up_to_date {
            let block = if is_art(&settings.title) {
                glyphs.typeset_art(lines.iter().map(|(line, _)| line.as_str()))
            } else {
                let lines = lines.iter().map(|(line, tells_time)| (line.as_str(), *tells_time));
                glyphs.typeset(lines, room.size, room.largest_em)
            };
            let old_template = self.template.replace(settings.title.clone());
            let is_edited = old_template.is_some_and(|old| old != settings.title);
            // New letters fall in only after an edit: not when a clock ticks, nor while paused.
            if is_edited && !clock.paused {
                let pairs = block.letters.iter().zip(&self.block.letters);
                let unchanged = pairs.take_while(|(new, old)| new.tile == old.tile).count();
                self.added = Some(AddedLetters { first_index: unchanged, at: clock.elapsed.as_secs_f64() });
            }
            self.em = block.em_in(room.size, room.largest_em);
            self.block = block;
            self.made_for =
                TypesetInputs { lines: lines.to_vec(), room, atlas_edition: glyphs.atlas.edition };
        }
        if self.block.letters.is_empty() { None } else { Some(self.block.size * self.em) }
    }

    pub fn draw(
        &self,
        centre: Vec2,
        field: &Field,
        settings: &Settings,
        clock: &RainClock,
        cells: &mut Vec<Cell>,
    ) {
        let text = PlacedText { block: &self.block, centre, em: self.em };
        let now = clock.elapsed.as_secs_f64();
        let visit_heats = draw_visits(&text, field, settings, clock, cells);
        for (index, visit_heat) in visit_heats.into_iter().enumerate() {
            let landing = self.first_landing(index, now, field, settings, clock);
            // The shade darkens during the last third of the head's fall.
            cells.push(text.shade(index, 1.0 + landing.since / landing.fall_seconds * 3.0));
            landing.draw(&text, index, field, settings, cells);
            if landing.since >= 0.0 {
                cells.push(text.letter(index, visit_heat.max(landing.heat()), true));
            }
        }
    }

    /// The landing that writes the letter at `index`.
    fn first_landing(
        &self,
        index: usize,
        now: f64,
        field: &Field,
        settings: &Settings,
        clock: &RainClock,
    ) -> Landing {
        let intro = f64::from(settings.intro);
        let share: f64 = seeded_rng(!field.seed, index as i64).random();
        let (lands_at, fall_seconds) = match self.added {
            Some(added) if index >= added.first_index && added.at > clock.intro_start + intro => {
                (added.at + QUICK_FALL_SECONDS * (1.0 + share), QUICK_FALL_SECONDS)
            }
            _ if intro > 0.0 => {
                (clock.intro_start + intro * FIRST_LANDING.lerp(LAST_LANDING, share), intro * FALL_SHARE)
            }
            // Without an intro, the letter has always been there.
            _ => (f64::MIN, 1.0),
        };
        // The limit keeps the seconds finite as an `f32`.
        let since = (now - lands_at).min(1e6) as f32;
        Landing { since, fall_seconds: fall_seconds as f32, seed: !(index as u64) }
    }
}

/// Draws the heads that are visiting letters. Returns the heat that visits give each letter.
fn draw_visits(
    text: &PlacedText,
    field: &Field,
    settings: &Settings,
    clock: &RainClock,
    cells: &mut Vec<Cell>,
) -> Vec<f32> {
    let now = clock.elapsed.as_secs_f64();
    let intro = f64::from(settings.intro);
    let first_visit = if intro > 0.0 { clock.intro_start + intro + VISIT_FALL_SECONDS } else { f64::MIN };
    // A loop holds a whole number of visits, and their seeds repeat with the loop.
    let mut interval = VISIT_INTERVAL_SECONDS;
    let mut visits_per_loop = None;
    if let Some(period) = clock.period {
        let visits = (period / VISIT_INTERVAL_SECONDS).round().max(1.0);
        interval = period / visits;
        visits_per_loop = Some(visits as i64);
    }

    let letter_count = text.block.letters.len();
    let mut heats = vec![0f32; letter_count];
    // Earlier visits may still be cooling, and later visits may already be falling.
    let latest = (now / interval) as i64;
    for number in latest - 3..=latest + 2 {
        let lands_at = number as f64 * interval;
        if lands_at < first_visit {
            continue;
        }
        let seed = visits_per_loop.map_or(number, |visits| number.rem_euclid(visits));
        let index = seeded_rng(field.seed, seed).random_range(0..letter_count.max(FEWEST_TO_VISIT));
        let Some(heat) = heats.get_mut(index) else { continue };
        let landing = Landing {
            since: (now - lands_at) as f32,
            fall_seconds: VISIT_FALL_SECONDS as f32,
            seed: seed as u64,
        };
        *heat = heat.max(VISIT_HEAT * landing.heat());
        landing.draw(text, index, field, settings, cells);
    }
    heats
}

/// A head that falls from the top of the view and stops at a letter.
#[derive(Clone, Copy)]
struct Landing {
    /// Seconds since the head stopped. Negative while it is still falling.
    since: f32,
    fall_seconds: f32,
    seed: u64,
}

impl Landing {
    /// The letter's heat: 1 as the head lands, and then down to 0.
    fn heat(self) -> f32 {
        if self.since < 0.0 { 0.0 } else { (1.0 - self.since / COOLING_SECONDS).max(0.0).powi(2) }
    }

    /// Draws the head and its trail above the letter at `index`.
    fn draw(
        self,
        text: &PlacedText,
        index: usize,
        field: &Field,
        settings: &Settings,
        cells: &mut Vec<Cell>,
    ) {
        if !(-self.fall_seconds..TRAIL_SECONDS).contains(&self.since) {
            return;
        }
        let letter = text.position_of(index);
        let size = (text.em * STREAK_CELL).min(LARGEST_STREAK_CELL);
        let glyph_count = settings.glyphs.choices() as u16;
        let rows = ((letter.y + field.half_extent().y) / size).ceil().max(1.0);
        let row_seconds = self.fall_seconds / rows;
        for rows_above in 1..=rows as i64 {
            let age = self.since + rows_above as f32 * row_seconds;
            let height = rows_above as f32 * size;
            let is_head = age < row_seconds;
            // Only the head may overlap the letter.
            if (0.0..TRAIL_SECONDS).contains(&age) && (is_head || height > text.em * TRAIL_CLEARANCE) {
                let glyph = seeded_rng(self.seed, rows_above).random_range(0..glyph_count);
                cells.push(Cell {
                    centre: letter - Vec2::Y * height,
                    size,
                    brightness: 1.0 - age / TRAIL_SECONDS,
                    kind: CellKind::Rain { glyph, is_head },
                });
            }
        }
    }
}
