//! One turn of a line: heads fall through it and leave letters, and later ones wash them away.

use bevy::prelude::*;
use rand::{RngExt, seq::IndexedRandom};

use super::{
    Cell, CellKind, PlacedText,
    arrangement::{free_areas, safe_area},
    message_cycle::{SWEEP_SECONDS, Turn},
};
use crate::{
    content::{Glyphs, text::Block},
    rain::{field::Field, seeded_rng},
    settings::Settings,
};

const LARGEST_EM: f32 = 96.0;
/// The share of the view that the text may cover.
const FILL: Vec2 = Vec2::new(0.7, 0.5);
/// How far it keeps from the title and the picture.
const CLEARANCE: Vec2 = Vec2::new(80.0, 24.0);
/// Beside a title it is smaller, so that the two do not read as one.
const EM_BESIDE_TITLE: f32 = 68.0;
/// A free area will do where it can be this share of the largest that it could be, and wraps least.
const LARGE_ENOUGH: f32 = 0.8;
/// How far it drifts in a turn, as a share of the view.
const DRIFT: f32 = 0.03;
/// The writing streaks' cells, in ems, and their spacing in cells.
const STREAK_CELL: f32 = 0.7;
const STREAK_PITCH: f32 = 0.95;
/// Rows that a head falls above the text and below it.
const RUN_UP: i32 = 4;
/// Of a sweep: the spread of the heads' starts, their fall, and the fade behind them.
const STAGGER_SECONDS: f32 = 1.2;
const FALL_SECONDS: f32 = 1.5;
const FADE_SECONDS: f32 = SWEEP_SECONDS - STAGGER_SECONDS - FALL_SECONDS;

/// A line, typeset for its turn.
pub(super) struct Placed {
    /// The text, the turn, the free areas to the nearest unit, and the atlas's edition.
    made_for: (String, i64, Vec<IRect>, u64),
    block: Block,
    em: f32,
    /// Its centre at the start of the turn and at the end.
    path: [Vec2; 2],
}

pub(super) fn draw(
    placed: &mut Option<Placed>,
    turn: &Turn,
    field: &Field,
    taken: [Option<Rect>; 2],
    settings: &Settings,
    glyphs: &mut Glyphs,
    cells: &mut Vec<Cell>,
) {
    let mut areas = free_areas(
        safe_area(field),
        taken
            .into_iter()
            .flatten()
            .map(|area| Rect::from_corners(area.min - CLEARANCE, area.max + CLEARANCE)),
    );
    // A picture that fills the view leaves no room, so then the text goes over it.
    areas.retain(|area| area.size().min_element() > LARGEST_EM / 2.0);
    if areas.is_empty() {
        areas.push(safe_area(field));
    }
    let made_for =
        (turn.text.clone(), turn.number, areas.iter().map(Rect::as_irect).collect(), glyphs.atlas.edition);
    let Placed { block, em, path, .. } = match placed {
        Some(placed) if placed.made_for == made_for => placed,
        _ => placed.insert(place(
            made_for,
            if taken[0].is_some() { EM_BESIDE_TITLE } else { LARGEST_EM },
            turn,
            field,
            glyphs,
        )),
    };
    let text = PlacedText { block, centre: path[0].lerp(path[1], turn.age / turn.length), em: *em };
    sweep(&text, turn, field, settings.glyphs.choices() as u16, cells);
}

fn place(
    made_for: (String, i64, Vec<IRect>, u64),
    largest_em: f32,
    turn: &Turn,
    field: &Field,
    glyphs: &mut Glyphs,
) -> Placed {
    let extent = field.half_extent() * 2.0;
    let fit = |area: &IRect| {
        let room = (area.size().as_vec2()).min(extent * FILL);
        let block = glyphs.typeset([(turn.text.as_str(), turn.tells_time)], room, largest_em);
        (block.em_in(room, largest_em), block, area.as_rect())
    };
    let mut fits: Vec<_> = made_for.2.iter().map(fit).collect();
    let largest = fits.iter().map(|(em, ..)| *em).fold(0.0, f32::max);
    fits.retain(|(em, ..)| *em >= LARGE_ENOUGH * largest);
    let lines = |(_, block, _): &(f32, Block, Rect)| block.size.y;
    let fewest = fits.iter().map(lines).fold(f32::MAX, f32::min);
    fits.retain(|fit| lines(fit) == fewest);
    let mut rng = seeded_rng(field.seed.reverse_bits(), turn.number);
    let (em, block, area) = fits.choose(&mut rng).cloned().unwrap_or_default();
    let room = ((area.size() - block.size * em) / 2.0).max(Vec2::ZERO);
    let start = room * Vec2::new(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0));
    let end = (start - start.signum() * extent * DRIFT).clamp(-room, room);
    Placed { made_for, block, em, path: [start, end].map(|offset| area.center() + offset) }
}

fn sweep(text: &PlacedText, turn: &Turn, field: &Field, glyph_count: u16, cells: &mut Vec<Cell>) {
    let size = text.em * STREAK_CELL;
    let pitch = Vec2::new(size * STREAK_PITCH, size);
    let grid = (text.block.size * text.em / pitch).ceil().as_ivec2().max(IVec2::ONE);
    let corner = text.centre - grid.as_vec2() * pitch / 2.0;
    let step = FALL_SECONDS / (grid.y + 2 * RUN_UP) as f32;
    // How long ago the writing head and the washing one passed a place in the grid.
    let since = |column: i32, row: i32| {
        let mut rng = seeded_rng(field.seed ^ turn.number as u64, column.into());
        [0.0, turn.length - SWEEP_SECONDS].map(|start| {
            turn.age - start - rng.random_range(0.0..STAGGER_SECONDS) - (row + RUN_UP) as f32 * step
        })
    };
    let fading = |since: f32| (1.0 - since / FADE_SECONDS).min(1.0);

    let is_holding = (SWEEP_SECONDS..turn.length - SWEEP_SECONDS).contains(&turn.age);
    for (column, row) in (0..grid.x)
        .flat_map(|column| (-RUN_UP..grid.y + RUN_UP).map(move |row| (column, row)))
        .filter(|_| !is_holding)
    {
        let [written, washed] = since(column, row);
        let since = if washed >= 0.0 { washed } else { written };
        // Heads swell towards the text and die away after it. Behind the writing ones, letters stay.
        let beyond = (-row).max(row + 1 - grid.y).max(0);
        if since >= 0.0 && (beyond > 0 || washed >= 0.0 || since < step) {
            let glyph =
                seeded_rng(turn.number as u64 ^ column as u64, row.into()).random_range(0..glyph_count);
            cells.push(Cell {
                centre: corner + (IVec2::new(column, row).as_vec2() + 0.5) * pitch,
                size,
                brightness: 0.8 * (1.0 - beyond as f32 / (RUN_UP + 1) as f32) * fading(since),
                kind: CellKind::Rain { glyph, is_head: since < step },
            });
        }
    }
    for index in 0..text.block.letters.len() {
        let place = ((text.position_of(index) - corner) / pitch).as_ivec2().clamp(IVec2::ZERO, grid - 1);
        let [written, washed] = since(place.x, place.y);
        cells.push(text.shade(index, (written / FADE_SECONDS + 0.5).min(fading(washed))));
        if written >= 0.0 && washed < 0.0 {
            cells.push(text.letter(index, fading(written).max(0.0), false));
        }
    }
}
