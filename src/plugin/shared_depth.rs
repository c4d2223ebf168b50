//! The rain's camera has no MSAA, and an app's own `Camera2d` has it by default. Bevy gives all the 2D cameras of
//! one target the same depth texture, so one of the two would get the wrong sample count, which ends the app.
//! See `prepare_core_2d_depth_textures` in bevy_core_pipeline's `core_2d/mod.rs`.
//!
//! Tested by `a_games_camera_draws_over_the_rain_in_the_same_target`.

use bevy::{
    core_pipeline::core_2d::prepare_core_2d_depth_textures,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::{TextureDescriptor, TextureDimension},
        renderer::RenderDevice,
        texture::TextureCache,
        view::ViewDepthTexture,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp).add_systems(
        Render,
        match_sample_counts.in_set(RenderSystems::PrepareResources).after(prepare_core_2d_depth_textures),
    );
}

fn match_sample_counts(
    mut views: Query<(&mut ViewDepthTexture, &Msaa), With<Camera2d>>,
    mut cache: ResMut<TextureCache>,
    device: Res<RenderDevice>,
) {
    for (mut depth, msaa) in &mut views {
        if depth.texture.sample_count() == msaa.samples() {
            continue;
        }
        let descriptor = TextureDescriptor {
            label: Some("own_depth_texture"),
            size: depth.texture.size(),
            mip_level_count: 1,
            sample_count: msaa.samples(),
            dimension: TextureDimension::D2,
            format: depth.texture.format(),
            usage: depth.texture.usage(),
            view_formats: &[],
        };
        *depth = ViewDepthTexture::new(cache.get(&device, descriptor), Some(0.0));
    }
}
