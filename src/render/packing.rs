//! Packs the rain that a view sees into one list, back to front.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    camera::{Projected, project},
    fade_times::{self, ShowFadeTimes},
    instance::Instance,
    view::View,
};
use crate::{
    content::{Content, atlas::Atlas},
    rain::{
        fade::Fade,
        field::{Field, Streaks},
        glyph::{Glyph, Head},
        message::{CellKind, MessageCell, MessageCells},
        params::Params,
        streak::Streak,
        trail::Trail,
        zoom::{Depth, Opacity},
    },
    settings::{Settings, choices::Layout},
};

/// How much a fully bright cell darkens the displayed value of what is behind it.
const BACKING: f32 = 0.85;
/// The same for the shade behind a letter, which overlaps its neighbours'.
const SHADE: f32 = 0.4;
/// The depth that is in focus, and the widest blur, in cells, in front of it and behind.
const FOCUS_DEPTH: f32 = 42.0;
const NEAR_BLUR: f32 = 0.4;
const FAR_BLUR: f32 = 0.45;
/// What is left of the rain where the picture is black.
const PICTURE_FLOOR: f32 = 0.22;

type StreakParts<'a> = (&'a Streak, &'a Depth, &'a Opacity, &'a Trail);

#[derive(SystemParam)]
pub(super) struct Rain<'w, 's> {
    pub fields:
        Query<'w, 's, (&'static Field, &'static Params, Option<&'static Streaks>, &'static MessageCells)>,
    streaks: Query<'w, 's, StreakParts<'static>>,
    glyphs: Query<'w, 's, (&'static Glyph, &'static Fade, Has<Head>)>,
    pub settings: Res<'w, Settings>,
    content: Res<'w, Content>,
    fade_times: Res<'w, ShowFadeTimes>,
}

impl Rain<'_, '_> {
    pub fn pack(&self, view: &View, out: &mut Vec<Instance>) {
        let Ok((field, params, members, message)) = self.fields.get(view.field) else { return };
        let packer = Packer::new(view, field, &self.settings, &self.content.atlas);
        let mut labels = Vec::new();
        for streak in self.back_to_front(members, params, view, &packer) {
            self.pack_streak(streak, field, params, &packer, out, &mut labels);
        }
        out.extend(message.0.iter().map(|mark| packer.mark(mark)));
        out.append(&mut labels);
    }

    fn back_to_front(
        &self,
        members: Option<&Streaks>,
        params: &Params,
        view: &View,
        packer: &Packer,
    ) -> impl Iterator<Item = StreakParts<'_>> {
        let mut streaks: Vec<_> = (self.streaks.iter_many(members.into_iter().flat_map(Streaks::iter)))
            .filter(|(streak, depth, ..)| {
                let top = project(streak.origin, **depth, params);
                let Instance { centre: [x, _], cell, .. } = packer.cell(top.centre, top.height, 0.0);
                (-cell..view.area.width() as f32 + cell).contains(&x)
            })
            .collect();
        streaks.sort_by(|(_, a, ..), (_, b, ..)| b.0.total_cmp(&a.0));
        streaks.into_iter()
    }

    fn pack_streak(
        &self,
        (streak, &depth, opacity, trail): StreakParts,
        field: &Field,
        params: &Params,
        packer: &Packer,
        out: &mut Vec<Instance>,
        labels: &mut Vec<Instance>,
    ) {
        let (dimming, blur) = (depth.dimming(), blur_at(depth, &self.settings));
        let is_labelled = self.fade_times.0 && fade_times::is_near(depth);
        for (row, (glyph, fade, is_head)) in (trail.first_row()..).zip(self.glyphs.iter_many(&trail.glyphs)) {
            let Projected { centre, height } = project(streak.position_of(row, params), depth, params);
            let mut light = if is_head { dimming.sqrt() } else { dimming };
            if let Some(picture) = &self.content.picture {
                // Distance matters less here, or it would drown the picture.
                light = (PICTURE_FLOOR * light)
                    .lerp(light.lerp(1.0, 0.8), picture.light_at(centre, field.half_extent()));
            }
            let strength = fade.brightness * opacity.0;
            let flags = if is_head { Instance::ROUNDED } else { 0 };
            let cell = Instance {
                blur,
                backing: BACKING * strength,
                flags,
                ..packer.cell(centre, height, light * strength)
            };
            out.push(packer.rain(cell, glyph.0, is_head));
            if is_labelled {
                fade_times::label(&cell, fade.brightness * self.settings.fade, packer.atlas, labels);
            }
        }
    }
}

/// Turns places in a field into instances in one view.
struct Packer<'a> {
    atlas: &'a Atlas,
    /// For each of the `glyphs` setting's characters.
    tiles: Vec<u16>,
    /// The field's centre, in the view's pixels.
    origin: Vec2,
    scale: f32,
    brightness: f32,
    mirrored: u16,
}

impl<'a> Packer<'a> {
    fn new(view: &View, field: &Field, settings: &Settings, atlas: &'a Atlas) -> Self {
        Self {
            atlas,
            tiles: settings.glyphs.characters().iter().filter_map(|&c| atlas.tile_of(c)).collect(),
            origin: field.size / 2.0 - view.area.min.as_vec2(),
            scale: field.scale,
            brightness: settings.brightness / 100.0,
            mirrored: if settings.mirror { Instance::MIRRORED } else { 0 },
        }
    }

    fn cell(&self, centre: Vec2, height: f32, brightness: f32) -> Instance {
        Instance {
            centre: (centre * self.scale + self.origin).to_array(),
            cell: height * self.scale,
            brightness: brightness * self.brightness,
            ..default()
        }
    }

    fn rain(&self, cell: Instance, glyph: u16, is_head: bool) -> Instance {
        let tile = self.tiles.get(usize::from(glyph)).copied().unwrap_or_default();
        Instance { headness: is_head.into(), tile, flags: cell.flags | self.mirrored, ..cell }
    }

    fn mark(&self, mark: &MessageCell) -> Instance {
        let lit = Instance { flags: Instance::ROUNDED, ..self.cell(mark.centre, mark.cell, mark.brightness) };
        match mark.kind {
            CellKind::Shade => {
                Instance { cell: lit.cell * 1.6, brightness: 0.0, backing: SHADE * mark.brightness, ..lit }
            }
            CellKind::Letter(letter) => {
                Instance { headness: 0.7, tile: self.atlas.tile_of(letter).unwrap_or_default(), ..lit }
            }
            CellKind::Rain { glyph, is_head } => self.rain(lit, glyph, is_head),
        }
    }
}

fn blur_at(Depth(depth): Depth, settings: &Settings) -> f32 {
    if settings.layout == Layout::Flat {
        return 0.0;
    }
    let near = (1.0 - depth / FOCUS_DEPTH).max(0.0).powi(2) * NEAR_BLUR;
    let far = ((depth - FOCUS_DEPTH) / FOCUS_DEPTH).clamp(0.0, 1.0).powi(2) * FAR_BLUR;
    (near + far) * settings.depth_of_field / 100.0
}
