//! Halves the HDR scene's memory traffic, which is most of what a large view costs a GPU.

use bevy::{
    prelude::*,
    render::{Render, RenderApp, RenderSystems, render_resource::TextureFormat, view::ExtractedView},
};

use super::extract::FrameData;

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp).add_systems(Render, pack_scenes.in_set(RenderSystems::CreateViews));
}

/// Four bytes a pixel have no alpha, and are off by a level or two. That is lost in a glow, but would show
/// in a plain background or in colors that have to be exact, so those keep Bevy's eight.
fn pack_scenes(frame: Res<FrameData>, mut scenes: Query<&mut ExtractedView>) {
    for view in frame.views.iter().filter(|view| view.route.bloom && view.background == LinearRgba::BLACK) {
        if let Ok(mut scene) = scenes.get_mut(view.camera) {
            scene.target_format = TextureFormat::Rg11b10Ufloat;
        }
    }
}
