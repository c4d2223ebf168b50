//! Bevy goes on with a frame whose device was lost while it fetched the windows' images, and wgpu
//! panics at the first buffer that is filled as it is made. No upstream issue is known.
//!
//! Tested by `endless_loss_of_the_gpu_ends_with_a_message`.

use std::sync::mpsc;

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::{BufferDescriptor, BufferUsages, MapMode},
        renderer::RenderDevice,
        view::ExtractedWindows,
    },
};

pub fn plugin(app: &mut App) {
    let rest_of_frame = (RenderSystems::Queue, RenderSystems::Prepare, RenderSystems::Render);
    app.sub_app_mut(RenderApp).configure_sets(Render, rest_of_frame.run_if(can_finish));
}

fn can_finish(windows: Res<ExtractedWindows>, device: Res<RenderDevice>) -> bool {
    windows.values().all(|window| window.swap_chain_texture.is_some()) || !is_lost(&device)
}

/// There is no way to ask, but only a lost device refuses this at once.
fn is_lost(device: &RenderDevice) -> bool {
    let probe = device.create_buffer(&BufferDescriptor {
        label: Some("loss_probe"),
        size: wgpu::MAP_ALIGNMENT,
        usage: BufferUsages::MAP_WRITE,
        mapped_at_creation: false,
    });
    let (sender, answer) = mpsc::channel();
    probe.map_async(MapMode::Write, .., move |result| _ = sender.send(result));
    matches!(answer.try_recv(), Ok(Err(_)))
}
