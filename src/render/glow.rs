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

/// The side of a glow texel in the field's units, so the halo keeps step with the glyphs.
const TEXEL: f32 = 4.0;
/// The share of the bloom that goes on to each wider mip. More would be a haze over the whole screen.
const AURA: f32 = 0.09;
/// Any less gives a single mip, and Bevy's blend factor divides by zero.
const LEAST_HEIGHT: u32 = 8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<GlowTier>()
        .add_systems(Update, follow_views.after(choose_routes).in_set(ViewSystems));
}

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GlowTier {
    #[default]
    Full,
    Cheap,
    /// No bloom, as with `quality = "low"`.
    Halo,
}

/// While this is allowed, a frame keeps the last glow if that is younger than [`Self::LONGEST`]. At 60 frames
/// a second that halves the glow's passes, which cost more than all the rest.
#[derive(Resource, Default)]
pub struct GlowReuse {
    pub is_allowed: bool,
}

impl GlowReuse {
    pub(super) const LONGEST: Duration = Duration::from_millis(25);
}

#[derive(Component)]
#[relationship(relationship_target = GlowCamera)]
#[require(
    Camera {
        // Before the view's own camera, whatever order that has been given.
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

#[derive(Component)]
#[relationship_target(relationship = GlowOf, linked_spawn)]
pub struct GlowCamera(Entity);

impl GlowCamera {
    pub fn entity(&self) -> Entity {
        self.0
    }
}

fn follow_views(
    mut commands: Commands,
    views: Query<(Entity, &View, &Route, &Camera, Option<&GlowCamera>)>,
    fields: Query<&Field>,
    targets: Query<&RenderTarget>,
    settings: Res<Settings>,
    tier: Res<GlowTier>,
) {
    let mut sizes = Vec::new();
    for (entity, view, route, camera, glow) in &views {
        let Some(field) = fields.get(view.field).ok().filter(|_| route.bloom && camera.is_active) else {
            glow.inspect(|_| _ = commands.entity(entity).despawn_related::<GlowCamera>());
            continue;
        };
        let texel = texel_size(field, &settings);
        let mut size =
            (view.area.size().as_vec2() / texel).round().as_uvec2().max(UVec2::new(1, LEAST_HEIGHT));
        // Cameras with no target share their textures if they are of one size: see Bevy's `prepare_view_targets`.
        while sizes.contains(&size) {
            size.x += 1;
        }
        sizes.push(size);
        let has_size = |glow: &GlowCamera| matches!(targets.get(glow.0), Ok(RenderTarget::None { size: old }) if *old == size);
        let mut glow = match glow {
            Some(glow) if has_size(glow) && !tier.is_changed() => continue,
            Some(glow) => commands.entity(glow.0),
            None => commands.spawn(GlowOf(entity)),
        };
        // A new projection makes Bevy measure the target again.
        glow.insert((RenderTarget::None { size }, Projection::default(), bloom(size, *tier)));
    }
}

/// In pixels.
pub(super) fn texel_size(field: &Field, settings: &Settings) -> f32 {
    TEXEL * field.scale * settings.glow_size
}

fn bloom(size: UVec2, tier: GlowTier) -> Bloom {
    // Bevy draws two passes for each halving of this height, so at 1080p these stay under 128 and 64.
    let (resolution, intensity, scale) = match tier {
        GlowTier::Full => (0.47, 0.5, 0.45),
        GlowTier::Cheap | GlowTier::Halo => (0.233, 0.22, 0.6),
    };
    Bloom {
        intensity,
        // With the steepest curve, this gives every wider mip the same small share of the one before.
        low_frequency_boost: (AURA - intensity) / (1.0 - intensity),
        low_frequency_boost_curvature: 0.99,
        high_pass_frequency: 1.0,
        prefilter: BloomPrefilter::default(),
        composite_mode: BloomCompositeMode::EnergyConserving,
        // This is the first mip's height, so a fixed one would overflow on very wide views (bevy#16182).
        max_mip_dimension: ((size.y as f32 * resolution) as u32).max(LEAST_HEIGHT),
        scale: Vec2::splat(scale),
    }
}
