//! While the GPU is away, Bevy goes on queueing commands for the render world, and applies them all
//! when it returns. One for a camera that has gone meanwhile is a panic. No upstream issue is known.
//!
//! Tested by `monitors_can_come_and_go_while_the_gpu_is_away`.

use bevy::{
    ecs::error::{self, FallbackErrorHandler},
    prelude::*,
    render::RenderApp,
};

pub fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp).insert_resource(FallbackErrorHandler(error::warn));
}
