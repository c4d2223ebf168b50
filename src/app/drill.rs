//! `--lose-gpu-every`: destroys the device after each period of drawing, to imitate a driver reset.

use std::time::{Duration, Instant};

use bevy::{prelude::*, render::renderer::RenderDevice};

use crate::{platform::terminal::complain, render::progress::Progress};

/// Holds how long to draw before the device is destroyed.
pub struct DrillPlugin(pub Duration);

impl Plugin for DrillPlugin {
    fn build(&self, app: &mut App) {
        let period = self.0;
        let destroy = move |device: Res<RenderDevice>,
                            progress: Res<Progress>,
                            mut drawing_since: Local<Option<Instant>>| {
            if progress.complete_frames() == 0 {
                *drawing_since = None;
            } else if drawing_since.get_or_insert_with(Instant::now).elapsed() >= period {
                complain("destroying the GPU device");
                device.wgpu_device().destroy();
                // Unlike a real loss, a destroyed device is reported only when its queue has drained.
                device.poll(wgpu::PollType::wait_indefinitely()).ok();
            }
        };
        app.add_systems(Last, destroy);
    }
}
