//! A view is a camera that shows a rectangle of a field: a window, a thumbnail or an export.

use bevy::{
    camera::{Hdr, visibility::RenderLayers},
    prelude::*,
    render::camera::CameraRenderGraph,
};

use super::{GlowQuality, ScenePasses, ViewSystems};
use crate::{
    rain::{field::Field, opening::Opening},
    settings::{Settings, choices::Quality},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, choose_routes.in_set(ViewSystems));
}

/// A camera that draws the rain. Spawn it with a `RenderTarget`.
#[derive(Component, Clone, Copy, PartialEq)]
#[require(
    Camera2d,
    Hdr,
    // A view renders before the app's other cameras, which may draw over it or show its image.
    Camera { order: -1, ..default() },
    RenderLayers::none(),
    CameraRenderGraph::new(ScenePasses),
    Msaa::Off,
    Route
)]
pub struct View {
    /// The field to show. If this entity has no `Field`, the view is black.
    pub field: Entity,
    /// The rectangle to show, in physical pixels from the field's top left.
    pub area: URect,
}

impl View {
    pub fn whole(field: Entity, size: UVec2) -> Self {
        Self { field, area: URect::from_corners(UVec2::ZERO, size) }
    }
}

/// The effects that a view needs, which decide the passes that its glyphs go through.
#[derive(Component, Clone, Copy, Default, PartialEq, Eq)]
pub struct Route {
    /// Bevy's bloom gives the glow.
    pub bloom: bool,
    /// The glyph shader gives the glow.
    pub halo: bool,
    /// Scanlines, curvature or a vignette is on.
    pub tube: bool,
    /// Depth of field is on.
    pub blur: bool,
    pub particles: bool,
    /// An intro or an outro is darkening the whole frame.
    veiled: bool,
}

impl Route {
    /// Whether glyphs are drawn straight into the surface, with no HDR scene and no `finish` pass.
    pub fn is_direct(self) -> bool {
        !(self.bloom || self.tube || self.particles || self.veiled)
    }
}

pub(super) fn choose_routes(
    mut views: Query<(&View, &mut Route)>,
    fields: Query<(), With<Field>>,
    settings: Res<Settings>,
    tier: Res<GlowQuality>,
    opening: Res<Opening>,
) {
    let glows = settings.glow > 0.0;
    let is_low_quality = settings.quality == Quality::Low || *tier == GlowQuality::Halo;
    let wanted = Route {
        bloom: glows && !is_low_quality,
        halo: glows && is_low_quality,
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
