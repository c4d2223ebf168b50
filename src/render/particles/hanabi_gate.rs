//! Hanabi's compute pass (`simulate` in bevy_hanabi's `render/mod.rs`) is private and in no set of
//! its own, so it costs a pass in every frame even with no particles. This takes it out of the render
//! graph as it is added, and runs it only on a condition.

use bevy::{
    core_pipeline::schedule::camera_driver,
    prelude::*,
    render::{RenderApp, renderer::RenderGraphSystems},
};
use bevy_hanabi::HanabiPlugin;

use crate::render::detach::add_detached;

pub fn add_hanabi<M>(app: &mut App, condition: impl SystemCondition<M>) {
    let run_pass = add_detached(app, HanabiPlugin, RenderGraph);
    let gated = run_pass.run_if(condition).in_set(RenderGraphSystems::Render).before(camera_driver);
    app.sub_app_mut(RenderApp).add_systems(RenderGraph, gated);
}
