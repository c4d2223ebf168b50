//! `--lose-gpu-every`: destroys the device after each spell of drawing, to rehearse a driver reset.

use std::time::{Duration, Instant};

use bevy::{prelude::*, render::renderer::RenderDevice};

use crate::{platform::terminal::complain, render::progress::Progress};

pub struct DrillPlugin(pub Duration);

impl Plugin for DrillPlugin {
    fn build(&self, app: &mut App) {
        let spell = self.0;
        let destroy =
            move |device: Res<RenderDevice>, progress: Res<Progress>, mut since: Local<Option<Instant>>| {
                if progress.complete_frames() == 0 {
                    *since = None;
                } else if since.get_or_insert_with(Instant::now).elapsed() >= spell {
                    complain("destroying the GPU device");
                    device.wgpu_device().destroy();
                    // Unlike a real loss, this one is reported only when the queue has drained.
                    _ = device.poll(wgpu::PollType::wait_indefinitely());
                }
            };
        app.add_systems(Last, destroy);
    }
}
