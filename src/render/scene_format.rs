//! Halves the HDR scene's memory traffic, which is most of what a large view costs a GPU.

use bevy::{
    prelude::*,
    render::{Render, RenderApp, RenderSystems, render_resource::TextureFormat, view::ExtractedView},
};

use super::extract::FrameData;

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp).add_systems(Render, use_compact_format.in_set(RenderSystems::CreateViews));
}

/// The four-byte format has no alpha, and its colors are off by a level or two. A glow on black hides that
/// error. A colored background or a view with no bloom would show it, so those keep Bevy's eight bytes a
/// pixel.
fn use_compact_format(frame: Res<FrameData>, mut scenes: Query<&mut ExtractedView>) {
    for view in &frame.views {
        let is_glow_on_black = view.route.bloom && view.background == LinearRgba::BLACK;
        if is_glow_on_black && let Ok(mut scene) = scenes.get_mut(view.camera) {
            scene.target_format = TextureFormat::Rg11b10Ufloat;
        }
    }
}
