//! When a driver reports a window's surface as lost, Bevy logs that every frame and never makes
//! a new one, so the picture freezes: see `prepare_windows` in bevy_render's `view/window/mod.rs`.
//!
//! Tested by `rain_returns_after_a_lost_surface`.

use std::time::{Duration, Instant};

use bevy::{
    camera::NormalizedRenderTarget,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        camera::ExtractedCamera,
        view::{ExtractedWindows, WindowSurfaces, prepare_view_attachments, prepare_windows},
    },
};

/// How long a window may get no swap-chain image before its surface counts as lost. Bevy does not say
/// why there was no image, and the other causes pass by themselves.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) fn plugin(app: &mut App) {
    let before_drawing = drop_lost_surfaces
        .in_set(RenderSystems::PrepareViews)
        .after(prepare_windows)
        .before(prepare_view_attachments);
    app.sub_app_mut(RenderApp).add_systems(Render, before_drawing);
}

/// Drops every window's surface, since `WindowSurfaces` cannot drop just one. Bevy makes new ones in the
/// next frame.
fn drop_lost_surfaces(
    cameras: Query<&ExtractedCamera>,
    mut windows: ResMut<ExtractedWindows>,
    mut surfaces: ResMut<WindowSurfaces>,
    mut no_image_since: Local<Option<Instant>>,
) {
    let lacks_image = cameras.iter().any(|camera| match &camera.target {
        Some(NormalizedRenderTarget::Window(window)) => {
            windows.get(&window.entity()).is_some_and(|window| window.swap_chain_texture.is_none())
        }
        _ => false,
    });
    if !lacks_image {
        *no_image_since = None;
    } else if no_image_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
        for window in windows.values_mut() {
            window.swap_chain_texture_view = None;
            window.swap_chain_texture = None;
        }
        *surfaces = default();
        *no_image_since = None;
    }
}
