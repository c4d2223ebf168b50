//! Bevy's bloom, on a small camera of its own: at full size its last pass alone would cost more
//! than all the rest of a frame.

use std::time::Duration;

use bevy::{
    camera::{CameraOutputMode, RenderTarget},
    post_process::bloom::{Bloom, BloomCompositeMode, BloomPrefilter},
    prelude::*,
    render::camera::CameraRenderGraph,
};

use super::{
    GlowPasses, ViewSystems,
    view::{Route, View, choose_routes},
};
use crate::{rain::field::Field, settings::Settings};

/// The side of a glow texel at `glow-size` 1. It is in the field's units, so the glow scales with the glyphs.
const TEXEL: f32 = 4.0;
/// The share of the bloom that goes on to each wider mip. More would be a haze over the whole screen.
const WIDER_MIP_SHARE: f32 = 0.09;
/// The least height of the bloom's first mip, in texels. Any less gives a single mip, and then
/// `compute_blend_factor` in bevy_post_process's `bloom/mod.rs` divides by zero.
const LEAST_HEIGHT: u32 = 8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<GlowQuality>()
        .add_systems(Update, update_glow_cameras.after(choose_routes).in_set(ViewSystems));
}

/// The quality of the glow, which the governor lowers on a slow GPU.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GlowQuality {
    #[default]
    Full,
    /// Bloom at half the resolution, with fewer passes.
    Cheap,
    /// No bloom, as with `quality = "low"`.
    Halo,
}

/// While reuse is allowed, a frame keeps the last glow if that is younger than `LONGEST`. At 60
/// frames a second that halves the glow's passes, which cost more than all the rest of a frame.
#[derive(Resource, Default)]
pub struct GlowReuse {
    pub is_allowed: bool,
}

impl GlowReuse {
    pub(super) const LONGEST: Duration = Duration::from_millis(25);
}

/// Marks a glow camera, and names the view whose glow it draws.
#[derive(Component)]
#[relationship(relationship_target = GlowCamera)]
#[require(
    Camera {
        // The glow renders before the view's own camera, whatever that camera's order is.
        order: isize::MIN,
        output_mode: CameraOutputMode::Skip,
        clear_color: ClearColorConfig::None,
        ..default()
    },
    CameraRenderGraph::new(GlowPasses),
    Projection,
    Msaa::Off
)]
pub struct GlowOf(Entity);

/// On a view that has bloom, names its glow camera.
#[derive(Component)]
#[relationship_target(relationship = GlowOf, linked_spawn)]
pub struct GlowCamera(Entity);

impl GlowCamera {
    pub fn entity(&self) -> Entity {
        self.0
    }
}

/// Spawns, resizes and despawns glow cameras, so that each active view with bloom has one.
fn update_glow_cameras(
    mut commands: Commands,
    views: Query<(Entity, &View, &Route, &Camera, Option<&GlowCamera>)>,
    fields: Query<&Field>,
    targets: Query<&RenderTarget>,
    settings: Res<Settings>,
    tier: Res<GlowQuality>,
) {
    let mut used_sizes = Vec::new();
    for (entity, view, route, camera, glow) in &views {
        let field = match fields.get(view.field) {
            Ok(field) if route.bloom && camera.is_active => field,
            _ => {
                if glow.is_some() {
                    commands.entity(entity).despawn_related::<GlowCamera>();
                }
                continue;
            }
        };
        let texel = texel_size(field, &settings);
        let mut size =
            (view.area.size().as_vec2() / texel).round().as_uvec2().max(UVec2::new(1, LEAST_HEIGHT));
        // Each glow camera needs a size of its own. `prepare_view_targets` in bevy_render's `view/mod.rs`
        // gives the same textures to cameras that have no target and are equal in size.
        while used_sizes.contains(&size) {
            size.x += 1;
        }
        used_sizes.push(size);
        let has_size = |glow: &GlowCamera| match targets.get(glow.0) {
            Ok(RenderTarget::None { size: old_size }) => *old_size == size,
            _ => false,
        };
        let mut glow = match glow {
            Some(glow) if has_size(glow) && !tier.is_changed() => continue,
            Some(glow) => commands.entity(glow.0),
            None => commands.spawn(GlowOf(entity)),
        };
        // A new projection makes `camera_system` in bevy_render's `camera.rs` measure the target again.
        glow.insert((RenderTarget::None { size }, Projection::default(), bloom(size, *tier)));
    }
}

/// The side of a glow texel, in physical pixels.
pub(super) fn texel_size(field: &Field, settings: &Settings) -> f32 {
    TEXEL * field.scale * settings.glow_size
}

fn bloom(size: UVec2, tier: GlowQuality) -> Bloom {
    // `resolution` is the first mip's share of the glow camera's height. Bevy draws two passes for each
    // halving of that mip, so these shares keep it just under 128 and 64 texels high at 1080p.
    let (resolution, intensity, scale) = match tier {
        GlowQuality::Full => (0.47, 0.5, 0.45),
        GlowQuality::Cheap | GlowQuality::Halo => (0.233, 0.22, 0.6),
    };
    Bloom {
        intensity,
        // With the steepest curve, this boost gives every wider mip the same small share of the mip before.
        low_frequency_boost: (WIDER_MIP_SHARE - intensity) / (1.0 - intensity),
        low_frequency_boost_curvature: 0.99,
        high_pass_frequency: 1.0,
        prefilter: BloomPrefilter::default(),
        composite_mode: BloomCompositeMode::EnergyConserving,
        // Bevy takes this as the first mip's height, so with a fixed value a very wide view would overflow
        // the limit on a texture's width (bevy#16182).
        max_mip_dimension: ((size.y as f32 * resolution) as u32).max(LEAST_HEIGHT),
        scale: Vec2::splat(scale),
    }
}
