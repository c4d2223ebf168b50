//! Hanabi's compute pass is private and in no set of its own, so it cannot be switched off. After
//! the GPU is lost it goes on using the old device, and panics. This takes the pass out of the
//! render graph as it is added, and runs it only on a condition. No upstream issue is known.
//!
//! Tested by `the_same_rain_returns_after_each_loss_of_the_gpu`.

use bevy::{
    core_pipeline::schedule::camera_driver,
    prelude::*,
    render::{RenderApp, renderer::RenderGraphSystems},
};
use bevy_hanabi::HanabiPlugin;

pub fn add_hanabi<M>(app: &mut App, condition: impl SystemCondition<M>) {
    let swap_graph = |app: &mut App, graph: Schedule| {
        let mut schedules = app.sub_app_mut(RenderApp).world_mut().resource_mut::<Schedules>();
        schedules.insert(graph).expect("the render plugin made a graph")
    };
    let graph = swap_graph(app, Schedule::new(RenderGraph));
    app.add_plugins(HanabiPlugin);
    let mut hanabis_pass = swap_graph(app, graph);

    let run_pass = move |world: &mut World| hanabis_pass.run(world);
    let gated = run_pass.run_if(condition).in_set(RenderGraphSystems::Render).before(camera_driver);
    app.sub_app_mut(RenderApp).add_systems(RenderGraph, gated);
}
