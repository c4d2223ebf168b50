//! A device that is lost in mid-frame refuses to present or discard its swap-chain image, and wgpu
//! then panics when the image or its surface is dropped. No upstream issue is known.
//!
//! Tested by `the_same_rain_returns_after_each_loss_of_the_gpu`.

use bevy::{prelude::*, render::view::ExtractedWindows};

pub fn release(render_world: &mut World) {
    for window in render_world.resource_mut::<ExtractedWindows>().values_mut() {
        // It fails, but unlike dropping the image, without a panic.
        window.present();
        if let Some(view) = window.swap_chain_texture_view.take() {
            view.texture().destroy();
        }
    }
}
