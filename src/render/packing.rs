//! Packs the rain that a view sees into two lists: its columns, and their cells from back to front.

use std::ops::Range;

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    TransparentBackground, WarmingUp,
    camera::{Projector, blur_at},
    cells::Cells,
    fade_times::{self, Digits, OccupiedLabelSpace, ShowFadeTimes},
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

/// A glyph's afterglow drops by a factor of e in this many seconds of falling, or in [`COOLING_ROWS`] rows
/// if that is sooner.
const COOLING_SECONDS: f32 = 0.35;
const COOLING_ROWS: f32 = 2.5;
/// A streak that is born in view fades in over this many rows at its top.
const SOFT_TOP_ROWS: f32 = 5.0;
/// Streaks nearer than this are drawn over the particles.
const PARTICLE_DEPTH: f32 = 14.0;
/// The rain's displayed brightness while a picture shows. It is 40% of the rain's usual light.
const RAIN_AROUND_PICTURE: f32 = 0.66;
/// In an outro, a streak's top fades over this many rows.
const LEAVING_ROWS: i32 = 8;
/// The tile that a head shows in place of a blank.
const FIRST_GLYPH: u16 = BLANK_TILE + 1;

type StreakParts<'a> = (&'a Streak, &'a Depth, &'a Opacity, &'a Trail);

struct SortedStreak<'a> {
    /// Rises from back to front.
    sort_key: u64,
    parts: StreakParts<'a>,
}

/// All that packing and the uniforms read from the main world.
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
    pub transparent: Option<Res<'w, TransparentBackground>>,
    fade_times: Res<'w, ShowFadeTimes>,
    digits: Res<'w, Digits>,
}

/// The frame's lists that packing appends to.
pub struct Lists<'a> {
    pub columns: &'a mut Vec<Column>,
    pub instances: &'a mut Vec<Instance>,
}

/// The indices at which each section of a field's instances starts, from back to front.
#[derive(Clone, Copy)]
pub struct Sections {
    /// The rain behind the particles.
    pub start: u32,
    /// The rain in front of the particles.
    pub near: u32,
    /// The writing under the picture.
    pub writing: u32,
    /// The writing over the picture, and then the fade-time labels.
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
        let column = self.columns.len() as u32;
        self.columns.push(Column {
            origin: cell.centre.into(),
            cell: cell.size,
            dimming: 1.0,
            opacity: 1.0,
            // This puts the column's head far from the cell, so that the cell has no afterglow.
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

    fn instance_count(&self) -> u32 {
        self.instances.len() as u32
    }
}

impl Rain<'_, '_> {
    /// Appends the streaks, the writing and the labels of the field `entity` to `lists`.
    pub fn pack(&self, entity: Entity, lists: &mut Lists) -> Sections {
        let start = lists.instance_count();
        let Ok((field, params, writing)) = self.fields.get(entity) else {
            return Sections { start, near: start, writing: start, letters: start, end: start };
        };
        let streaks = self.streaks_back_to_front(entity, params);
        let now = self.clock.now();
        let projector = Projector::new(params, &self.clock);
        let picture_dimming = writing
            .picture
            .map_or(1.0, |sheet| 1f32.lerp(RAIN_AROUND_PICTURE, sheet.written * sheet.brightness));

        let mut first_near_column = lists.columns.len() as u32;
        let mut cell_area = 0.0;
        for &SortedStreak { parts, .. } in &streaks {
            let (streak, depth, _, trail) = parts;
            let column = self.column(parts, params, &now);
            self.pack_cells(trail, self.opening.rows_of(streak, column.distance, params), lists);
            lists.columns.push(Column { dimming: column.dimming * picture_dimming, ..column });
            cell_area += trail.glyphs.len() as f32 * (column.cell * FOCAL_LENGTH / column.distance).powi(2);
            if depth.0 >= PARTICLE_DEPTH {
                first_near_column = lists.columns.len() as u32;
            }
        }
        occlusion::drop_hidden(lists, start as usize, cell_area, field, &projector);
        let far_count =
            lists.instances[start as usize..].partition_point(|cell| cell.column < first_near_column);
        let near = start + far_count as u32;

        let (under_picture, over_picture) = writing.cells.split_at(writing.under_picture);
        let first_written = lists.instance_count();
        self.pack_overlays(under_picture, lists);
        let letters = lists.instance_count();
        self.pack_overlays(over_picture, lists);
        if self.fade_times.0 {
            self.pack_fade_times(&streaks, field, params, &projector, lists);
        }
        Sections { start, near, writing: first_written, letters, end: lists.instance_count() }
    }

    fn streaks_back_to_front(&self, field: Entity, params: &Params) -> Vec<SortedStreak<'_>> {
        let mut streaks = Vec::with_capacity(params.target());
        if self.warming_up.is_some() {
            return streaks;
        }
        for (streak_of, parts) in self.streaks.iter() {
            if streak_of.0 == field {
                let (streak, &depth, ..) = parts;
                streaks.push(SortedStreak { sort_key: back_to_front_key(streak, depth), parts });
            }
        }
        streaks.sort_unstable_by_key(|streak| streak.sort_key);
        streaks
    }

    fn pack_overlays(&self, cells: &[Cell], lists: &mut Lists) {
        for cell in cells {
            lists.overlay(cell, &self.content.glyphs);
        }
    }

    /// Labels the glyphs of near streaks. The nearest go first, so their labels win where two would overlap.
    fn pack_fade_times(
        &self,
        streaks: &[SortedStreak],
        field: &Field,
        params: &Params,
        projector: &Projector,
        lists: &mut Lists,
    ) {
        let mut occupied = OccupiedLabelSpace::default();
        for sorted in streaks.iter().rev() {
            let (streak, &depth, _, trail) = sorted.parts;
            if !fade_times::is_near(depth) {
                break;
            }
            for (row, &glyph) in (trail.first_row()..).zip(&trail.glyphs) {
                let (_, fade) = self.cells.get(glyph);
                let seconds = f32::from(fade) / f32::from(u16::MAX) * self.settings.fade;
                let projected = projector.project(streak.position_of(row, params), depth);
                let label = self.digits.label(projected, seconds, field, &mut occupied);
                self.pack_overlays(&label, lists);
            }
        }
    }

    /// Appends an instance for each glyph of `trail`. The caller then appends their column.
    /// In an intro or an outro only the given `rows` show, and the last of them is drawn as the head.
    fn pack_cells(&self, trail: &Trail, rows: Option<Range<i32>>, lists: &mut Lists) {
        let column = lists.columns.len() as u32;
        let first = lists.instances.len();
        let rows = rows.unwrap_or(i32::MIN..i32::MAX);
        let start = rows.start.clamp(trail.first_row(), trail.end_row);
        let end = rows.end.min(trail.end_row);
        let shown = trail.glyphs.range((start - trail.first_row()) as usize..);
        let tiles = &self.content.glyphs;
        let cells = &*self.cells;
        lists.instances.extend((start..end).zip(shown).map(|(row, &glyph)| {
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
        // In an outro, fade the rows just below the edge above which the streak has gone.
        let leaving = start.saturating_sub(rows.start)..LEAVING_ROWS;
        for (rows_below_edge, cell) in leaving.zip(&mut lists.instances[first..]) {
            cell.fade = cell.fade / (LEAVING_ROWS as u16 + 1) * (rows_below_edge + 1) as u16;
        }
        let has_head =
            rows.end < trail.end_row || trail.glyphs.back().is_some_and(|&last| self.heads.contains(last));
        if has_head && let Some(head) = lists.instances[first..].last_mut() {
            head.kind = Instance::HEAD;
            head.tile = head.tile.max(FIRST_GLYPH);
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

/// The bits of a float that is not negative sort as its value does, so the inverted bits put far streaks
/// first. The seed breaks a tie in the same way in every process.
fn back_to_front_key(streak: &Streak, depth: Depth) -> u64 {
    let inverted_depth = !depth.0.max(0.0).to_bits();
    (u64::from(inverted_depth) << 32) | (streak.seed >> 32)
}

fn tile_of(Glyph(choice): Glyph, glyphs: &Glyphs) -> u16 {
    glyphs.rain.get(usize::from(choice)).copied().unwrap_or(BLANK_TILE)
}

/// A streak's place along the palette, from 0 to 1, where that does not vary from cell to cell.
pub(super) fn tint_of(streak: &Streak, depth: Depth, settings: &Settings) -> f32 {
    /// Few streaks are nearer than this, so the palette starts at this depth.
    const NEAR: f32 = 12.0;
    // The seed's top 24 bits.
    let pick = (streak.seed >> 40) as u32;
    match (settings.color_by, &settings.color) {
        (ColorBy::Depth, _) => ((depth.0 - NEAR) / (FAR - NEAR)).clamp(0.0, 1.0),
        (_, Palette::List(colors)) => (pick % colors.len() as u32) as f32 / (colors.len() - 1) as f32,
        _ => pick as f32 / (1 << 24) as f32,
    }
}
