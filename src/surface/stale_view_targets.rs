//! A camera that stops drawing keeps its `ViewTarget`, which holds a swap-chain image. DX12 then
//! cannot resize the swap chain, and minimising quits the app (bevy#23399, bevy#25740).
//!
//! Tested by `dx12_survives_window_changes`.

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        camera::ExtractedCamera,
        view::{ViewTarget, create_surfaces},
    },
};

pub(super) fn plugin(app: &mut App) {
    let early_enough = drop_stale_targets.in_set(RenderSystems::PrepareViews).before(create_surfaces);
    app.sub_app_mut(RenderApp).add_systems(Render, early_enough);
}

fn drop_stale_targets(
    mut commands: Commands,
    stale: Query<Entity, (With<ViewTarget>, Without<ExtractedCamera>)>,
) {
    for camera in &stale {
        commands.entity(camera).remove::<ViewTarget>();
    }
}
