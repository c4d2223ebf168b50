//! One turn of a line: heads fall through it and leave letters, and later ones wash them away.

use bevy::prelude::*;
use rand::RngExt;

use super::{
    CellKind, MessageCell,
    playlist::{SWEEP_SECONDS, Turn},
};
use crate::{
    rain::{field::Field, seeded_rng},
    settings::Settings,
};

/// A column's width and a row's height, in cells.
const PITCH: Vec2 = Vec2::new(0.72, 1.1);
const LARGEST_CELL: f32 = 104.0;
/// The share of the field that the text may cover, and the share it stays within.
const FILL: Vec2 = Vec2::new(0.7, 0.5);
const MARGIN: f32 = 0.92;
/// How far it drifts in a turn, as a share of the field.
const DRIFT: f32 = 0.03;
/// Rows that a head falls above the text and below it.
const RUN_UP: i32 = 4;
/// Of a sweep: the spread of the heads' starts, their fall, and the fade behind them.
const STAGGER_SECONDS: f32 = 1.2;
const FALL_SECONDS: f32 = 1.5;
const FADE_SECONDS: f32 = SWEEP_SECONDS - STAGGER_SECONDS - FALL_SECONDS;

pub fn draw(turn: &Turn, field: &Field, settings: &Settings, cells: &mut Vec<MessageCell>) {
    let extent = field.half_extent() * 2.0;
    let (lines, cell) = typeset(&turn.text, extent);
    let block = UVec2::new(width_of(&lines) as u32, lines.len() as u32);
    let mut rng = seeded_rng(field.seed.reverse_bits(), turn.number);
    let room = (extent * MARGIN - block.as_vec2() * PITCH * cell) / 2.0;
    let start = room * Vec2::new(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0));
    let centre = start - start.signum() * extent * DRIFT * turn.age / turn.length;
    let place = |column: usize, row: i32| {
        centre + (Vec2::new(column as f32, row as f32) - (block.as_vec2() - 1.0) / 2.0) * PITCH * cell
    };

    let rows = -RUN_UP..block.y as i32 + RUN_UP;
    let step = FALL_SECONDS / rows.len() as f32;
    let glyph_count = settings.glyphs.characters().len() as u16;
    for column in 0..block.x as usize {
        let sweeps =
            [0.0, turn.length - SWEEP_SECONDS].map(|start| start + rng.random_range(0.0..STAGGER_SECONDS));
        for row in rows.clone() {
            let [written, washed] = sweeps.map(|start| turn.age - start - (row + RUN_UP) as f32 * step);
            let glyph = rng.random_range(0..glyph_count);
            let letter = usize::try_from(row)
                .ok()
                .and_then(|row| lines.get(row)?.get(column))
                .filter(|letter| **letter != ' ');
            let mut mark = |kind, brightness: f32| {
                if brightness > 0.0 {
                    cells.push(MessageCell { centre: place(column, row), cell, brightness, kind });
                }
            };
            let fading = |since: f32| (1.0 - since / FADE_SECONDS).min(1.0);
            if letter.is_some() {
                mark(CellKind::Shade, (written / FADE_SECONDS + 0.5).min(fading(washed)));
            }
            let since = if washed >= 0.0 { washed } else { written };
            match letter {
                Some(&letter) if written >= 0.0 && washed < 0.0 => mark(CellKind::Letter(letter), 1.0),
                _ if since >= 0.0 => {
                    // Heads swell towards the text and die away after it.
                    let beyond = (-row).max(row + 1 - block.y as i32).max(0) as f32;
                    let swell = 1.0 - beyond / (RUN_UP + 1) as f32;
                    mark(CellKind::Rain { glyph, is_head: since < step }, 0.7 * swell * fading(since));
                }
                _ => {}
            }
        }
    }
    cells.sort_by_key(|mark| mark.kind != CellKind::Shade);
}

/// Wraps and centres `text` at the largest cell that lets it fit.
fn typeset(text: &str, extent: Vec2) -> (Vec<Vec<char>>, f32) {
    let longest_word = text.split(' ').map(|word| word.chars().count()).max().unwrap_or(1).min(16);
    let mut cell = LARGEST_CELL;
    loop {
        let fits = (extent * FILL / (PITCH * cell)).as_uvec2();
        let lines = wrap(text, fits.x.max(1) as usize);
        if (fits.x as usize >= longest_word && lines.len() <= fits.y as usize) || cell < 4.0 {
            let width = width_of(&lines);
            let centred = |line: Vec<char>| [vec![' '; (width - line.len()) / 2], line].concat();
            return (lines.into_iter().map(centred).collect(), cell);
        }
        cell *= 0.85;
    }
}

fn wrap(text: &str, columns: usize) -> Vec<Vec<char>> {
    // Every character takes one cell here, whatever width a terminal would give it.
    let uniform: String = text.chars().map(|c| if c == ' ' { ' ' } else { 'x' }).collect();
    let mut letters = text.chars().filter(|c| *c != ' ');
    (textwrap::wrap(&uniform, columns).iter())
        .map(|line| line.chars().filter_map(|c| if c == ' ' { Some(c) } else { letters.next() }).collect())
        .collect()
}

fn width_of(lines: &[Vec<char>]) -> usize {
    lines.iter().map(Vec::len).max().unwrap_or(0)
}
