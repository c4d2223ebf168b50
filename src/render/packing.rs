//! Packs the rain that a view sees into two lists: its columns, and their cells from back to front.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    camera::{Projector, blur_at},
    cells::Cells,
    fade_times::{self, ShowFadeTimes},
    instance::{Column, Instance},
};
use crate::{
    content::{Content, atlas::BLANK_TILE},
    rain::{
        clock::{Moment, RainClock},
        field::{Field, Streaks},
        glyph::{Glyph, Head},
        message::{CellKind, MessageCells},
        params::Params,
        streak::{FAR, Streak},
        trail::Trail,
        zoom::{Depth, Opacity},
    },
    settings::{Settings, choices::ColorBy, palette::Palette},
};

/// A glyph's extra glow falls by a factor of e in this much fall, or in this many rows if that is sooner.
const COOLING_SECONDS: f32 = 0.35;
const COOLING_ROWS: f32 = 2.5;
const SOFT_TOP_ROWS: f32 = 5.0;
/// Streaks nearer than this are drawn over the particles.
pub(super) const PARTICLE_DEPTH: f32 = 14.0;

type StreakParts<'a> = (&'a Streak, &'a Depth, &'a Opacity, &'a Trail);

#[derive(SystemParam)]
pub(super) struct Rain<'w, 's> {
    pub fields:
        Query<'w, 's, (&'static Field, &'static Params, Option<&'static Streaks>, &'static MessageCells)>,
    streaks: Query<'w, 's, StreakParts<'static>>,
    heads: Query<'w, 's, (), With<Head>>,
    cells: Res<'w, Cells>,
    pub settings: Res<'w, Settings>,
    pub content: Res<'w, Content>,
    pub clock: Res<'w, RainClock>,
    fade_times: Res<'w, ShowFadeTimes>,
}

pub(super) struct Lists<'a> {
    pub columns: &'a mut Vec<Column>,
    pub instances: &'a mut Vec<Instance>,
}

impl Lists<'_> {
    /// Adds a cell that lies on the picture itself, where the camera does not move it.
    pub fn overlay(&mut self, centre: Vec2, cell: f32, brightness: f32, kind: u8, tile: u16) {
        let column = self.columns.len() as u32;
        self.columns.push(Column {
            origin: centre.into(),
            cell,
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
            fade: Instance::fade_of(brightness),
            picture: u8::MAX,
            kind,
        });
    }
}

impl Rain<'_, '_> {
    /// Returns the index of the first instance that goes over the particles.
    pub fn pack(&self, field: Entity, lists: &mut Lists) -> usize {
        let Ok((field, params, members, message)) = self.fields.get(field) else {
            return lists.instances.len();
        };
        let (now, projector) = (self.clock.now(), Projector::new(params, &self.clock));
        let mut streaks: Vec<_> =
            self.streaks.iter_many(members.into_iter().flat_map(Streaks::iter)).collect();
        // The seed settles a tie, so that the order is the same in every process.
        streaks.sort_unstable_by(|a, b| b.1.0.total_cmp(&a.1.0).then(a.0.seed.cmp(&b.0.seed)));

        let mut before_near = lists.instances.len();
        for &parts @ (streak, &depth, _, trail) in &streaks {
            let first = lists.instances.len();
            self.pack_cells(trail, lists);
            lists.columns.push(self.column(parts, params, &now));
            if let Some(picture) = &self.content.picture {
                for (row, instance) in (trail.first_row()..).zip(&mut lists.instances[first..]) {
                    let centre = projector.project(streak.position_of(row, params), depth).centre;
                    instance.picture = (picture.light_at(centre, field.half_extent()) * 255.0) as u8;
                }
            }
            if depth.0 >= PARTICLE_DEPTH {
                before_near = lists.instances.len();
            }
        }
        self.pack_message(message, lists);
        if self.fade_times.0 {
            for (streak, &depth, _, trail) in
                streaks.into_iter().filter(|parts| fade_times::is_near(*parts.1))
            {
                for (row, &glyph) in (trail.first_row()..).zip(&trail.glyphs) {
                    let seconds =
                        f32::from(self.cells.get(glyph).1) / f32::from(u16::MAX) * self.settings.fade;
                    let glyph = projector.project(streak.position_of(row, params), depth);
                    fade_times::label(glyph, seconds, field, &self.content.atlas, lists);
                }
            }
        }
        before_near
    }

    fn pack_cells(&self, trail: &Trail, lists: &mut Lists) {
        let column = lists.columns.len() as u32;
        lists.instances.extend((trail.first_row()..trail.end_row).zip(&trail.glyphs).map(|(row, &glyph)| {
            let (tile, fade) = self.cells.get(glyph);
            Instance { column, row: row as i16, tile, fade, picture: u8::MAX, kind: Instance::RAIN }
        }));
        if trail.glyphs.back().is_some_and(|&last| self.heads.contains(last))
            && let Some(head) = lists.instances.last_mut()
        {
            head.kind = Instance::HEAD;
            if head.tile == BLANK_TILE {
                head.tile = self.cells.tile_of(Glyph(0));
            }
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

    fn pack_message(&self, message: &MessageCells, lists: &mut Lists) {
        for cell in &message.0 {
            let (kind, tile, size) = match cell.kind {
                CellKind::Shade => (Instance::SHADE, BLANK_TILE, 1.6),
                CellKind::Letter(letter) => {
                    (Instance::LETTER, self.content.atlas.tile_of(letter).unwrap_or_default(), 1.0)
                }
                CellKind::Rain { glyph, is_head } => (
                    if is_head { Instance::HEAD } else { Instance::RAIN },
                    self.cells.tile_of(Glyph(glyph)),
                    1.0,
                ),
            };
            lists.overlay(cell.centre, cell.cell * size, cell.brightness, kind, tile);
        }
    }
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
