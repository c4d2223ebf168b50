//! When a driver reports a window's surface as lost, Bevy logs that every frame and never makes
//! another, so the picture freezes: see `prepare_windows` in bevy_render's `view/window/mod.rs`.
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

/// Bevy does not say why a window got no image, and the other causes pass by themselves.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) fn plugin(app: &mut App) {
    let drop_dead = drop_dead_surfaces
        .in_set(RenderSystems::PrepareViews)
        .after(prepare_windows)
        .before(prepare_view_attachments);
    app.sub_app_mut(RenderApp).add_systems(Render, drop_dead);
}

/// They can only be dropped all together. Bevy makes new ones in the next frame.
fn drop_dead_surfaces(
    cameras: Query<&ExtractedCamera>,
    mut windows: ResMut<ExtractedWindows>,
    mut surfaces: ResMut<WindowSurfaces>,
    mut starved_since: Local<Option<Instant>>,
) {
    let is_starved = cameras.iter().any(|camera| match &camera.target {
        Some(NormalizedRenderTarget::Window(window)) => {
            windows.get(&window.entity()).is_some_and(|window| window.swap_chain_texture.is_none())
        }
        _ => false,
    });
    if !is_starved {
        *starved_since = None;
    } else if starved_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
        for window in windows.values_mut() {
            (window.swap_chain_texture_view, window.swap_chain_texture) = (None, None);
        }
        (*surfaces, *starved_since) = default();
    }
}
