//! The title. A head falls to each letter's place, stops, and becomes it. Later ones keep it alight.

use bevy::prelude::*;
use rand::RngExt;

use super::{Cell, CellKind, PlacedText};
use crate::{
    content::{Glyphs, text::Block},
    rain::{clock::RainClock, field::Field, seeded_rng},
    settings::{Settings, text_art::is_art},
};

/// As shares of an intro: when the first head and the last one land, and how long each falls.
const LANDINGS: (f64, f64) = (0.55, 0.92);
const FALL_SHARE: f64 = 0.35;
/// How long a head falls to a letter that has just been added.
const QUICK_FALL_SECONDS: f64 = 0.35;
/// About how often a head falls to a letter that is already there, and how long it takes.
const VISIT_SECONDS: f64 = 1.1;
const VISIT_FALL_SECONDS: f64 = 1.6;
const VISIT_HEAT: f32 = 0.65;
/// A title with fewer letters than this has fewer visits, or it would blink.
const FEWEST_TO_VISIT: usize = 10;
const TRAIL_SECONDS: f32 = 0.7;
const COOLING_SECONDS: f32 = 0.5;
/// A falling cell's height in ems, and at the most.
const STREAK_CELL: f32 = 0.55;
const LARGEST_STREAK_CELL: f32 = 48.0;

#[derive(Default)]
pub(super) struct Title {
    /// The lines, the room, the largest em and the atlas's edition.
    made_for: (Vec<(String, bool)>, Vec2, f32, u64),
    /// The `title` setting when last typeset, to tell an edit from a clock's tick.
    template: Option<String>,
    block: Block,
    em: f32,
    /// The letters from this index on were added at this second.
    added: Option<(usize, f64)>,
}

impl Title {
    /// Returns its size, if it has any letters.
    pub fn typeset(
        &mut self,
        lines: &[(String, bool)],
        (room, largest): (Vec2, f32),
        settings: &Settings,
        clock: &RainClock,
        glyphs: &mut Glyphs,
    ) -> Option<Vec2> {
        if (&self.made_for.0[..], self.made_for.1, self.made_for.2, self.made_for.3)
            != (lines, room, largest, glyphs.atlas.edition)
        {
            let block = if is_art(&settings.title) {
                glyphs.typeset_art(lines.iter().map(|(line, _)| line.as_str()))
            } else {
                glyphs.typeset(
                    lines.iter().map(|(line, tells_time)| (line.as_str(), *tells_time)),
                    room,
                    largest,
                )
            };
            // New letters fall in only after an edit: not when a clock ticks, nor while paused.
            if self.template.replace(settings.title.clone()).is_some_and(|old| old != settings.title)
                && !clock.paused
            {
                let kept = block
                    .letters
                    .iter()
                    .zip(&self.block.letters)
                    .take_while(|(new, old)| new.tile == old.tile)
                    .count();
                self.added = Some((kept, clock.elapsed.as_secs_f64()));
            }
            (self.em, self.block) = (block.em_in(room, largest), block);
            self.made_for = (lines.to_vec(), room, largest, glyphs.atlas.edition);
        }
        (!self.block.letters.is_empty()).then(|| self.block.size * self.em)
    }

    pub fn draw(
        &self,
        centre: Vec2,
        field: &Field,
        settings: &Settings,
        clock: &RainClock,
        cells: &mut Vec<Cell>,
    ) {
        let (text, count) =
            (PlacedText { block: &self.block, centre, em: self.em }, self.block.letters.len());
        let (now, intro) = (clock.elapsed.as_secs_f64(), f64::from(settings.intro));
        let streak = |index: usize, landing: Landing, cells: &mut Vec<Cell>| {
            let size = (self.em * STREAK_CELL).min(LARGEST_STREAK_CELL);
            landing.draw(
                text.position_of(index),
                size,
                self.em,
                field,
                settings.glyphs.choices() as u16,
                cells,
            );
        };

        let mut heats = vec![0f32; count];
        // Visits are numbered within a loop, so that they repeat with it.
        let per_loop = clock.period.map(|period| (period / VISIT_SECONDS).round().max(1.0));
        let interval = clock.period.zip(per_loop).map_or(VISIT_SECONDS, |(period, visits)| period / visits);
        let first_visit = if intro > 0.0 { clock.intro_start + intro + VISIT_FALL_SECONDS } else { f64::MIN };
        for number in ((now / interval) as i64 - 3..=(now / interval) as i64 + 2)
            .filter(|&number| number as f64 * interval >= first_visit)
        {
            let seed = per_loop.map_or(number, |visits| number.rem_euclid(visits as i64));
            let index = seeded_rng(field.seed, seed).random_range(0..count.max(FEWEST_TO_VISIT));
            let Some(heat) = heats.get_mut(index) else { continue };
            let landing = Landing {
                since: (now - number as f64 * interval) as f32,
                fall: VISIT_FALL_SECONDS as f32,
                seed: seed as u64,
            };
            *heat = heat.max(VISIT_HEAT * landing.heat());
            streak(index, landing, cells);
        }

        for (index, heat) in heats.into_iter().enumerate() {
            let share: f64 = seeded_rng(!field.seed, index as i64).random();
            let (lands, fall) =
                match self.added.filter(|&(first, at)| index >= first && at > clock.intro_start + intro) {
                    Some((_, at)) => (at + QUICK_FALL_SECONDS * (1.0 + share), QUICK_FALL_SECONDS),
                    None if intro > 0.0 => {
                        (clock.intro_start + intro * LANDINGS.0.lerp(LANDINGS.1, share), intro * FALL_SHARE)
                    }
                    None => (f64::MIN, 1.0),
                };
            let landing =
                Landing { since: (now - lands).min(1e6) as f32, fall: fall as f32, seed: !(index as u64) };
            cells.push(text.shade(index, 1.0 + landing.since / landing.fall * 3.0));
            streak(index, landing, cells);
            if landing.since >= 0.0 {
                cells.push(text.letter(index, heat.max(landing.heat()), true));
            }
        }
    }
}

/// A head that falls from the top of the view and stops at a letter.
#[derive(Clone, Copy)]
struct Landing {
    /// Seconds since it stopped, which are negative while it falls, and how long it falls.
    since: f32,
    fall: f32,
    seed: u64,
}

impl Landing {
    fn heat(self) -> f32 {
        if self.since < 0.0 { 0.0 } else { (1.0 - self.since / (3.0 * COOLING_SECONDS)).max(0.0).powi(2) }
    }

    fn draw(self, letter: Vec2, size: f32, em: f32, field: &Field, glyph_count: u16, cells: &mut Vec<Cell>) {
        if !(-self.fall..TRAIL_SECONDS).contains(&self.since) {
            return;
        }
        let rows = ((letter.y + field.half_extent().y) / size).ceil().max(1.0);
        let step = self.fall / rows;
        for above in 1..=rows as i64 {
            let age = self.since + above as f32 * step;
            // Only the head itself goes over the letter.
            if (0.0..TRAIL_SECONDS).contains(&age) && (age < step || above as f32 * size > em * 0.7) {
                let kind = CellKind::Rain {
                    glyph: seeded_rng(self.seed, above).random_range(0..glyph_count),
                    is_head: age < step,
                };
                cells.push(Cell {
                    centre: letter - Vec2::Y * (above as f32 * size),
                    size,
                    brightness: 1.0 - age / TRAIL_SECONDS,
                    kind,
                });
            }
        }
    }
}
