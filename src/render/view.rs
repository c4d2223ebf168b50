//! A view is a camera that shows a rectangle of a field: a window, a thumbnail or an export.

use bevy::{
    camera::{Hdr, visibility::RenderLayers},
    prelude::*,
    render::camera::CameraRenderGraph,
};

use super::{GlowTier, ScenePasses, ViewSystems};
use crate::{
    rain::{field::Field, opening::Opening},
    settings::{Settings, choices::Quality},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, choose_routes.in_set(ViewSystems));
}

/// Spawn it with a `RenderTarget`.
#[derive(Component, Clone, Copy, PartialEq)]
#[require(
    Camera2d,
    Hdr,
    // Before the app's other cameras, which may draw over it or show its image.
    Camera { order: -1, ..default() },
    RenderLayers::none(),
    CameraRenderGraph::new(ScenePasses),
    Msaa::Off,
    Route
)]
pub struct View {
    /// Without a live field, the view is black.
    pub field: Entity,
    /// In the field's physical pixels, from its top left.
    pub area: URect,
}

impl View {
    pub fn whole(field: Entity, size: UVec2) -> Self {
        Self { field, area: URect::from_corners(UVec2::ZERO, size) }
    }
}

/// How glyphs reach the screen.
#[derive(Component, Clone, Copy, Default, PartialEq, Eq)]
pub struct Route {
    /// Bevy's bloom gives the glow.
    pub bloom: bool,
    /// The glyph shader gives the glow.
    pub halo: bool,
    pub tube: bool,
    pub blur: bool,
    pub particles: bool,
    /// An intro or an outro is darkening the whole picture.
    veiled: bool,
}

impl Route {
    pub fn is_direct(self) -> bool {
        !(self.bloom || self.tube || self.particles || self.veiled)
    }
}

pub(super) fn choose_routes(
    mut views: Query<(&View, &mut Route)>,
    fields: Query<(), With<Field>>,
    settings: Res<Settings>,
    tier: Res<GlowTier>,
    opening: Res<Opening>,
) {
    let (glows, is_low) = (settings.glow > 0.0, settings.quality == Quality::Low || *tier == GlowTier::Halo);
    let wanted = Route {
        bloom: glows && !is_low,
        halo: glows && is_low,
        tube: settings.scanlines + settings.curvature + settings.vignette > 0.0,
        blur: settings.depth_of_field > 0.0,
        particles: settings.particles,
        veiled: opening.veil() > 0.0,
    };
    for (view, mut route) in &mut views {
        let wanted = if fields.contains(view.field) { wanted } else { Route::default() };
        route.set_if_neq(wanted);
    }
}
