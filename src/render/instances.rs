//! Packs the rain that a view sees into one list, back to front.

use bevy::{ecs::system::SystemParam, prelude::*};
use bytemuck::{Pod, Zeroable};

use super::{
    fade_times::{self, ShowFadeTimes},
    view::View,
};
use crate::{
    artwork::Artwork,
    rain::{
        fade::Fade,
        field::{Field, Streaks},
        glyph::Glyph,
        message::{Inscription, MarkKind},
        spawn::Trail,
        streak::{Pose, Streak},
        zoom::{Depth, Presence},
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

/// `Instance` in `shaders/glyph.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    /// In the view's pixels.
    pub centre: [f32; 2],
    pub cell: f32,
    /// In cells.
    pub blur: f32,
    pub brightness: f32,
    /// 0 for the rain's color, 1 for a head's.
    pub headness: f32,
    pub backing: f32,
    pub tile: u16,
    pub flags: u16,
}

impl Instance {
    const MIRRORED: u16 = 1;
    /// The backing is feathered above and below too.
    const ROUNDED: u16 = 2;
}

#[derive(SystemParam)]
pub(super) struct Rain<'w, 's> {
    pub fields: Query<'w, 's, (&'static Field, Option<&'static Streaks>, &'static Inscription)>,
    streaks:
        Query<'w, 's, (&'static Streak, &'static Depth, &'static Pose, &'static Presence, &'static Trail)>,
    glyphs: Query<'w, 's, (&'static Glyph, &'static Fade)>,
    pub settings: Res<'w, Settings>,
    artwork: Res<'w, Artwork>,
    fade_times: Res<'w, ShowFadeTimes>,
}

impl Rain<'_, '_> {
    pub fn pack(&self, view: &View, out: &mut Vec<Instance>) {
        let Ok((field, members, inscription)) = self.fields.get(view.field) else { return };
        let (settings, atlas) = (&*self.settings, &self.artwork.atlas);
        let tiles: Vec<u16> = settings.glyphs.characters().iter().filter_map(|&c| atlas.tile_of(c)).collect();
        let tile_of = |glyph: u16| tiles.get(usize::from(glyph)).copied().unwrap_or_default();
        let origin = field.size / 2.0 - view.area.min.as_vec2();
        let to_pixels = |point: Vec2| (point * field.scale + origin).to_array();
        let mirrored = if settings.mirror { Instance::MIRRORED } else { 0 };
        let overall = settings.brightness / 100.0;
        let (half_extent, picture) = (field.half_extent(), self.artwork.picture.as_deref());

        let mut streaks: Vec<_> = (self.streaks.iter_many(members.into_iter().flat_map(Streaks::iter)))
            .filter(|(_, _, pose, ..)| {
                let (x, reach) = (to_pixels(pose.top)[0], pose.cell * field.scale);
                (-reach..view.area.width() as f32 + reach).contains(&x)
            })
            .map(|parts| (parts.0.farness(), parts))
            .collect();
        streaks.sort_by(|(a, _), (b, _)| b.total_cmp(a));

        let mut labels = Vec::new();
        for (_, (_, &depth, pose, presence, trail)) in streaks {
            let (dimming, blur) = (depth.dimming(), blur_at(depth, settings));
            let head_row = trail.head.map(|_| trail.end_row - 1);
            for (row, (glyph, fade)) in (trail.first_row()..).zip(self.glyphs.iter_many(&trail.glyphs)) {
                let is_head = Some(row) == head_row;
                let centre = pose.centre_of(row);
                let mut light = if is_head { dimming.sqrt() } else { dimming };
                if let Some(picture) = picture {
                    // Distance matters less here, or it would drown the picture.
                    light = (PICTURE_FLOOR * light)
                        .lerp(light.lerp(1.0, 0.8), picture.light_at(centre, half_extent));
                }
                let strength = fade.brightness * presence.0;
                let instance = Instance {
                    centre: to_pixels(centre),
                    cell: pose.cell * field.scale,
                    blur,
                    brightness: light * strength * overall,
                    headness: if is_head { 1.0 } else { 0.0 },
                    backing: BACKING * strength,
                    tile: tile_of(glyph.0),
                    flags: mirrored | if is_head { Instance::ROUNDED } else { 0 },
                };
                out.push(instance);
                if self.fade_times.0 && fade_times::is_near(depth) {
                    fade_times::label(&instance, fade.brightness * settings.fade, atlas, &mut labels);
                }
            }
        }

        out.extend(inscription.0.iter().map(|mark| {
            let (centre, cell) = (to_pixels(mark.centre), mark.cell * field.scale);
            let lit = Instance {
                centre,
                cell,
                brightness: mark.brightness * overall,
                flags: Instance::ROUNDED,
                ..default()
            };
            match mark.kind {
                MarkKind::Shade => {
                    Instance { cell: cell * 1.6, brightness: 0.0, backing: SHADE * mark.brightness, ..lit }
                }
                MarkKind::Letter(letter) => {
                    Instance { headness: 0.7, tile: atlas.tile_of(letter).unwrap_or_default(), ..lit }
                }
                MarkKind::Rain { glyph, is_head } => Instance {
                    headness: is_head.into(),
                    tile: tile_of(glyph),
                    flags: lit.flags | mirrored,
                    ..lit
                },
            }
        }));
        out.append(&mut labels);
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
