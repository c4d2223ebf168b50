//! Packs the rain that a view sees into two lists: its columns, and their cells from back to front.

use std::ops::Range;

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    Transparent, WarmingUp,
    camera::{Projector, blur_at},
    cells::Cells,
    fade_times::{self, Claims, Digits, ShowFadeTimes},
    instance::{Column, Instance},
    occlusion,
};
use crate::{
    content::{Content, Glyphs, atlas::BLANK_TILE},
    rain::{
        clock::{Moment, RainClock},
        field::{Field, StreakOf},
        glyph::{Glyph, Head},
        opening::Opening,
        params::{FOCAL_LENGTH, Params},
        streak::{FAR, Streak},
        trail::Trail,
        zoom::{Depth, Opacity},
    },
    settings::{Settings, choices::ColorBy, palette::Palette},
    writing::{Cell, CellKind, Writing},
};

/// A glyph's extra glow falls by a factor of e in this much fall, or in this many rows if that is sooner.
const COOLING_SECONDS: f32 = 0.35;
const COOLING_ROWS: f32 = 2.5;
const SOFT_TOP_ROWS: f32 = 5.0;
/// Streaks nearer than this are drawn over the particles.
const PARTICLE_DEPTH: f32 = 14.0;
/// The displayed brightness that a picture leaves the rain, which is 40% of its light.
const RAIN_AROUND_PICTURE: f32 = 0.66;
/// In an outro, a streak's top fades over this many rows.
const LEAVING_ROWS: i32 = 8;
/// What a head shows in place of a blank.
const FIRST_GLYPH: u16 = BLANK_TILE + 1;

type StreakParts<'a> = (&'a Streak, &'a Depth, &'a Opacity, &'a Trail);

#[derive(SystemParam)]
pub struct Rain<'w, 's> {
    pub fields: Query<'w, 's, (&'static Field, &'static Params, &'static Writing)>,
    streaks: Query<'w, 's, (&'static StreakOf, StreakParts<'static>)>,
    heads: Query<'w, 's, (), With<Head>>,
    warming_up: Option<Res<'w, WarmingUp>>,
    cells: Res<'w, Cells>,
    pub settings: Res<'w, Settings>,
    pub content: Res<'w, Content>,
    pub clock: Res<'w, RainClock>,
    pub opening: Res<'w, Opening>,
    pub transparent: Option<Res<'w, Transparent>>,
    fade_times: Res<'w, ShowFadeTimes>,
    digits: Res<'w, Digits>,
}

pub struct Lists<'a> {
    pub columns: &'a mut Vec<Column>,
    pub instances: &'a mut Vec<Instance>,
}

/// Where the parts of a field's instances start and end, from back to front.
#[derive(Clone, Copy)]
pub struct Sections {
    pub start: u32,
    /// From here they go over the particles.
    pub near: u32,
    pub writing: u32,
    /// From here they go over the picture.
    pub letters: u32,
    pub end: u32,
}

impl Lists<'_> {
    /// Adds a cell that lies on the view itself, where the camera does not move it.
    pub fn overlay(&mut self, cell: &Cell, glyphs: &Glyphs) {
        let (kind, tile, heat) = match cell.kind {
            CellKind::Shade => (Instance::SHADE, BLANK_TILE, 0.0),
            CellKind::Letter { tile, heat, is_title } => {
                (if is_title { Instance::TITLE } else { Instance::LETTER }, tile, heat)
            }
            CellKind::Rain { glyph, is_head: false } => (Instance::RAIN, tile_of(Glyph(glyph), glyphs), 0.0),
            CellKind::Rain { glyph, is_head: true } => {
                (Instance::HEAD, tile_of(Glyph(glyph), glyphs).max(FIRST_GLYPH), 0.0)
            }
        };
        let (column, origin) = (self.columns.len() as u32, cell.centre.into());
        // With no head near it, it has no afterglow.
        self.columns.push(Column {
            origin,
            cell: cell.size,
            dimming: 1.0,
            opacity: 1.0,
            fallen: 10.0,
            cooling: 1.0,
            ..default()
        });
        self.instances.push(Instance {
            column,
            row: 0,
            tile,
            fade: Instance::fade_of(cell.brightness),
            heat: (heat * 255.0) as u8,
            kind,
        });
    }

    fn count(&self) -> u32 {
        self.instances.len() as u32
    }
}

impl Rain<'_, '_> {
    pub fn pack(&self, entity: Entity, lists: &mut Lists) -> Sections {
        let start = lists.count();
        let Ok((field, params, writing)) = self.fields.get(entity) else {
            return Sections { start, near: start, writing: start, letters: start, end: start };
        };
        // Depths are not negative, so their bits sort as they do. The seed settles a tie alike in every process.
        let back_to_front = |(streak, depth, ..): StreakParts| {
            u64::from(!depth.0.max(0.0).to_bits()) << 32 | streak.seed >> 32
        };
        let own = self.streaks.iter().filter(|(of, _)| of.0 == entity && self.warming_up.is_none());
        let mut streaks = Vec::with_capacity(params.target());
        streaks.extend(own.map(|(_, parts)| (back_to_front(parts), parts)));
        streaks.sort_unstable_by_key(|(key, _)| *key);

        let (now, projector) = (self.clock.now(), Projector::new(params, &self.clock));
        let (mut near_column, mut cover) = (lists.columns.len() as u32, 0.0);
        let yielding = writing
            .picture
            .map_or(1.0, |sheet| 1f32.lerp(RAIN_AROUND_PICTURE, sheet.written * sheet.brightness));
        for &(_, parts @ (streak, depth, _, trail)) in &streaks {
            let column = self.column(parts, params, &now);
            self.pack_cells(trail, self.opening.rows_of(streak, column.distance, params), lists);
            lists.columns.push(Column { dimming: column.dimming * yielding, ..column });
            cover += trail.glyphs.len() as f32 * (column.cell * FOCAL_LENGTH / column.distance).powi(2);
            if depth.0 >= PARTICLE_DEPTH {
                near_column = lists.columns.len() as u32;
            }
        }
        occlusion::drop_hidden(lists, start as usize, cover, field, &projector);
        let near = start
            + lists.instances[start as usize..].partition_point(|cell| cell.column < near_column) as u32;
        let first_written = lists.count();
        let (under, over) = writing.cells.split_at(writing.under_picture);
        under.iter().for_each(|cell| lists.overlay(cell, &self.content.glyphs));
        let letters = lists.count();
        over.iter().for_each(|cell| lists.overlay(cell, &self.content.glyphs));

        let mut claims = Claims::default();
        for (_, (streak, &depth, _, trail)) in streaks
            .into_iter()
            .rev()
            .take_while(|(_, parts)| self.fade_times.0 && fade_times::is_near(*parts.1))
        {
            for (row, &glyph) in (trail.first_row()..).zip(&trail.glyphs) {
                let seconds = f32::from(self.cells.get(glyph).1) / f32::from(u16::MAX) * self.settings.fade;
                let label = self.digits.label(
                    projector.project(streak.position_of(row, params), depth),
                    seconds,
                    field,
                    &mut claims,
                );
                label.iter().for_each(|cell| lists.overlay(cell, &self.content.glyphs));
            }
        }
        Sections { start, near, writing: first_written, letters, end: lists.count() }
    }

    /// In an intro or an outro only some `rows` show, and the last of them leads.
    fn pack_cells(&self, trail: &Trail, rows: Option<Range<i32>>, lists: &mut Lists) {
        let (column, first) = (lists.columns.len() as u32, lists.instances.len());
        let rows = rows.unwrap_or(i32::MIN..i32::MAX);
        let start = rows.start.clamp(trail.first_row(), trail.end_row);
        let shown = trail.glyphs.range((start - trail.first_row()) as usize..);
        let (tiles, cells) = (&self.content.glyphs, &*self.cells);
        lists.instances.extend((start..rows.end.min(trail.end_row)).zip(shown).map(|(row, &glyph)| {
            let (glyph, fade) = cells.get(glyph);
            Instance {
                column,
                row: row as i16,
                tile: tile_of(glyph, tiles),
                fade,
                heat: 0,
                kind: Instance::RAIN,
            }
        }));
        let leaving = (start.saturating_sub(rows.start)..LEAVING_ROWS).zip(&mut lists.instances[first..]);
        leaving
            .for_each(|(depth, cell)| cell.fade = cell.fade / (LEAVING_ROWS as u16 + 1) * (depth + 1) as u16);
        let has_head =
            rows.end < trail.end_row || trail.glyphs.back().is_some_and(|&last| self.heads.contains(last));
        if let Some(head) = lists.instances[first..].last_mut().filter(|_| has_head) {
            (head.kind, head.tile) = (Instance::HEAD, head.tile.max(FIRST_GLYPH));
        }
    }

    fn column(&self, (streak, &depth, opacity, _): StreakParts, params: &Params, now: &Moment) -> Column {
        Column {
            origin: streak.origin.into(),
            distance: params.distance(depth.0),
            cell: params.cell,
            dimming: depth.dimming(params),
            opacity: opacity.0,
            blur: blur_at(depth, params, self.settings.depth_of_field / 100.0),
            tint: tint_of(streak, depth, &self.settings),
            fallen: streak.rows_fallen_by(now.fall),
            cooling: (streak.step / COOLING_SECONDS).max(1.0 / COOLING_ROWS),
            soft_rows: if streak.is_born_in_view { SOFT_TOP_ROWS } else { 0.0 },
            seed: streak.seed as u32,
        }
    }
}

fn tile_of(Glyph(choice): Glyph, glyphs: &Glyphs) -> u16 {
    glyphs.rain.get(usize::from(choice)).copied().unwrap_or(BLANK_TILE)
}

/// A streak's place along the palette, from 0 to 1, where that does not vary from cell to cell.
pub(super) fn tint_of(streak: &Streak, depth: Depth, settings: &Settings) -> f32 {
    /// Few streaks are nearer than this, so the first color reaches to here.
    const NEAR: f32 = 12.0;
    let pick = (streak.seed >> 40) as u32;
    match (settings.color_by, &settings.color) {
        (ColorBy::Depth, _) => ((depth.0 - NEAR) / (FAR - NEAR)).clamp(0.0, 1.0),
        (_, Palette::List(colors)) => (pick % colors.len() as u32) as f32 / (colors.len() - 1) as f32,
        _ => pick as f32 / (1 << 24) as f32,
    }
}
