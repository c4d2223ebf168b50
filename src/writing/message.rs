//! Draws one line of the message during its turn. A sweep of heads falls through the line and leaves
//! its letters, and a second sweep washes them away.

use bevy::prelude::*;
use rand::{RngExt, seq::IndexedRandom};

use super::{
    Cell, CellKind, PlacedText,
    arrangement::{Areas, free_areas, safe_area},
    message_cycle::{SWEEP_SECONDS, Turn},
};
use crate::{
    content::{Glyphs, text::Block},
    rain::{field::Field, seeded_rng},
    settings::Settings,
};

/// In the field's units.
const LARGEST_EM: f32 = 96.0;
/// A message is smaller beside a title, so that the two do not read as one text.
const LARGEST_EM_BESIDE_TITLE: f32 = 68.0;
/// The share of the view's width and height that the text may cover.
const FILL: Vec2 = Vec2::new(0.7, 0.5);
/// How far the text keeps from the title and the picture, in the field's units.
const CLEARANCE: Vec2 = Vec2::new(80.0, 24.0);
/// A free area is large enough if the text's em there is at least this share of its em in the best area.
const LARGE_ENOUGH: f32 = 0.8;
/// How far the text drifts in a turn, as a share of the view.
const DRIFT: f32 = 0.03;
/// The height of a sweeping streak's cells, in ems.
const STREAK_CELL: f32 = 0.7;
/// The distance between sweeping streaks, in cells.
const STREAK_SPACING: f32 = 0.95;
const STREAK_BRIGHTNESS: f32 = 0.8;
/// How many rows above the text a head starts, and how many below the text it ends.
const RUN_UP: i32 = 4;
/// The three parts of a sweep: the spread of the heads' starts, their fall, and the fade behind them.
const STAGGER_SECONDS: f32 = 1.2;
const FALL_SECONDS: f32 = 1.5;
const FADE_SECONDS: f32 = SWEEP_SECONDS - STAGGER_SECONDS - FALL_SECONDS;

/// A line, typeset and placed for its turn.
pub(super) struct PlacedLine {
    made_for: PlacementInputs,
    block: Block,
    em: f32,
    /// The line's centre drifts from `start` to `end` during the turn.
    start: Vec2,
    end: Vec2,
}

/// A line is placed again when any of these changes.
#[derive(PartialEq)]
struct PlacementInputs {
    text: String,
    turn_number: i64,
    /// In whole units of the field.
    free_areas: Vec<IRect>,
    atlas_edition: u64,
}

/// A line, typeset to fit one free area.
#[derive(Clone, Default)]
struct Fit {
    area: Rect,
    block: Block,
    em: f32,
}

/// Adds the cells of `turn`, clear of the `taken` areas. `placed` keeps the placement between frames.
pub(super) fn draw(
    placed: &mut Option<PlacedLine>,
    turn: &Turn,
    field: &Field,
    taken: Areas,
    settings: &Settings,
    glyphs: &mut Glyphs,
    cells: &mut Vec<Cell>,
) {
    let inputs = PlacementInputs {
        text: turn.text.clone(),
        turn_number: turn.number,
        free_areas: usable_areas(field, taken).iter().map(Rect::as_irect).collect(),
        atlas_edition: glyphs.atlas.edition,
    };
    let largest_em = if taken.title.is_some() { LARGEST_EM_BESIDE_TITLE } else { LARGEST_EM };
    let line = match placed {
        Some(line) if line.made_for == inputs => line,
        _ => placed.insert(place(inputs, largest_em, turn, field, glyphs)),
    };
    let centre = line.start.lerp(line.end, turn.age / turn.length);
    let text = PlacedText { block: &line.block, centre, em: line.em };
    let sweeps = Sweeps::new(&text, turn, field);
    let is_holding = (SWEEP_SECONDS..turn.length - SWEEP_SECONDS).contains(&turn.age);
    if !is_holding {
        sweeps.draw_streaks(settings.glyphs.choices() as u16, cells);
    }
    sweeps.draw_letters(&text, cells);
}

/// The areas in which a message may stand. There is always at least one.
fn usable_areas(field: &Field, taken: Areas) -> Vec<Rect> {
    let with_clearance = |area: Rect| Rect::from_corners(area.min - CLEARANCE, area.max + CLEARANCE);
    let avoided = [taken.title, taken.picture].into_iter().flatten().map(with_clearance);
    let mut areas = free_areas(safe_area(field), avoided);
    areas.retain(|area| area.size().min_element() > LARGEST_EM / 2.0);
    // A picture that fills the view leaves no room, so the text goes over the picture.
    if areas.is_empty() {
        areas.push(safe_area(field));
    }
    areas
}

/// Typesets a line, and gives it a random place in one of the free areas that suit it best.
fn place(
    inputs: PlacementInputs,
    largest_em: f32,
    turn: &Turn,
    field: &Field,
    glyphs: &mut Glyphs,
) -> PlacedLine {
    let extent = field.half_extent() * 2.0;
    let fit_in = |area: &IRect| {
        let room = area.size().as_vec2().min(extent * FILL);
        let block = glyphs.typeset([(turn.text.as_str(), turn.tells_time)], room, largest_em);
        let em = block.em_in(room, largest_em);
        Fit { area: area.as_rect(), block, em }
    };
    let mut fits: Vec<Fit> = inputs.free_areas.iter().map(fit_in).collect();
    // Among the areas that are large enough, keep those in which the text wraps least.
    let best_em = fits.iter().map(|fit| fit.em).fold(0.0, f32::max);
    fits.retain(|fit| fit.em >= LARGE_ENOUGH * best_em);
    let least_height = fits.iter().map(|fit| fit.block.size.y).fold(f32::MAX, f32::min);
    fits.retain(|fit| fit.block.size.y == least_height);

    let mut rng = seeded_rng(field.seed.reverse_bits(), turn.number);
    let Fit { area, block, em } = fits.choose(&mut rng).cloned().unwrap_or_default();
    // The text starts at a random offset from the area's centre, and drifts towards the opposite side.
    let slack = ((area.size() - block.size * em) / 2.0).max(Vec2::ZERO);
    let start = slack * Vec2::new(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0));
    let end = (start - start.signum() * extent * DRIFT).clamp(-slack, slack);
    PlacedLine { made_for: inputs, block, em, start: area.center() + start, end: area.center() + end }
}

/// The two sweeps of a turn. In each, one head falls down every column of a grid that covers the text.
struct Sweeps<'a> {
    turn: &'a Turn,
    field_seed: u64,
    /// The number of columns and rows.
    grid: IVec2,
    top_left: Vec2,
    cell_size: f32,
    /// The distance between columns, and between rows.
    spacing: Vec2,
    /// How long a head takes to fall one row.
    row_seconds: f32,
}

/// Seconds since each sweep's head passed a cell. Negative if the head is still to come.
struct SinceHeads {
    written: f32,
    washed: f32,
}

impl<'a> Sweeps<'a> {
    fn new(text: &PlacedText, turn: &'a Turn, field: &Field) -> Self {
        let cell_size = text.em * STREAK_CELL;
        let spacing = Vec2::new(cell_size * STREAK_SPACING, cell_size);
        let grid = (text.block.size * text.em / spacing).ceil().as_ivec2().max(IVec2::ONE);
        let top_left = text.centre - grid.as_vec2() * spacing / 2.0;
        let row_seconds = FALL_SECONDS / (grid.y + 2 * RUN_UP) as f32;
        Self { turn, field_seed: field.seed, grid, top_left, cell_size, spacing, row_seconds }
    }

    fn since_heads(&self, column: i32, row: i32) -> SinceHeads {
        let mut rng = seeded_rng(self.field_seed ^ self.turn.number as u64, column.into());
        let mut since_head = |sweep_start: f32| {
            let delay: f32 = rng.random_range(0.0..STAGGER_SECONDS);
            self.turn.age - sweep_start - delay - (row + RUN_UP) as f32 * self.row_seconds
        };
        let written = since_head(0.0);
        let washed = since_head(self.turn.length - SWEEP_SECONDS);
        SinceHeads { written, washed }
    }

    fn draw_streaks(&self, glyph_count: u16, cells: &mut Vec<Cell>) {
        for column in 0..self.grid.x {
            for row in -RUN_UP..self.grid.y + RUN_UP {
                let SinceHeads { written, washed } = self.since_heads(column, row);
                let is_washed = washed >= 0.0;
                let since = if is_washed { washed } else { written };
                let is_head = since < self.row_seconds;
                let rows_outside_text = (-row).max(row + 1 - self.grid.y).max(0);
                // Inside the text, a writing head leaves letters instead of a trail.
                let is_lit = since >= 0.0 && (rows_outside_text > 0 || is_washed || is_head);
                if !is_lit {
                    continue;
                }
                // Streaks brighten as they approach the text, and dim after they leave it.
                let closeness = 1.0 - rows_outside_text as f32 / (RUN_UP + 1) as f32;
                let mut rng = seeded_rng(self.turn.number as u64 ^ column as u64, row.into());
                cells.push(Cell {
                    centre: self.top_left + (IVec2::new(column, row).as_vec2() + 0.5) * self.spacing,
                    size: self.cell_size,
                    brightness: STREAK_BRIGHTNESS * closeness * fade_after(since),
                    kind: CellKind::Rain { glyph: rng.random_range(0..glyph_count), is_head },
                });
            }
        }
    }

    fn draw_letters(&self, text: &PlacedText, cells: &mut Vec<Cell>) {
        for index in 0..text.block.letters.len() {
            let in_grid = (text.position_of(index) - self.top_left) / self.spacing;
            let nearest = in_grid.as_ivec2().clamp(IVec2::ZERO, self.grid - 1);
            let SinceHeads { written, washed } = self.since_heads(nearest.x, nearest.y);
            cells.push(text.shade(index, (written / FADE_SECONDS + 0.5).min(fade_after(washed))));
            if written >= 0.0 && washed < 0.0 {
                cells.push(text.letter(index, fade_after(written).max(0.0), false));
            }
        }
    }
}

/// The brightness that is left `seconds` after a head has passed: at most 1, and negative once faded.
fn fade_after(seconds: f32) -> f32 {
    (1.0 - seconds / FADE_SECONDS).min(1.0)
}
