//! Opens the GPU again after sleep, docking or a driver reset. Bevy would quit (bevy#21753).

use std::time::{Duration, Instant};

use anyhow::anyhow;
use bevy::{
    prelude::*,
    render::{
        error_handler::{RenderError, RenderErrorHandler, RenderErrorPolicy},
        renderer::RenderDevice,
    },
};

use super::{gpu, progress::Progress};
use crate::{outcome::Failure, settings::Settings};

/// Recovery is given up after this many failures with no healthy spell between them.
const MOST_FAILURES: u32 = 10;
const HEALTHY_SPELL: Duration = Duration::from_secs(30);
/// The wait before each further try, so that a driver that is still down is not hammered.
const RETRY_WAIT: Duration = Duration::from_millis(700);

pub fn plugin(app: &mut App) {
    app.insert_resource(RenderErrorHandler(reopen_gpu)).add_systems(Last, notice_loss);
}

/// Present once the GPU has failed.
#[derive(Resource)]
pub struct Recovery {
    failures: u32,
    last_try: Instant,
}

/// wgpu reports a lost device only when polled, and with no frame to submit nothing else polls it.
fn notice_loss(device: Res<RenderDevice>, progress: Res<Progress>) {
    if progress.complete_frames() == 0 {
        _ = device.poll(wgpu::PollType::Poll);
    }
}

fn reopen_gpu(error: &RenderError, world: &mut World, _: &mut World) -> RenderErrorPolicy {
    world.resource::<Progress>().restart();
    let mut failures = 1;
    if let Some(earlier) =
        world.get_resource::<Recovery>().filter(|earlier| earlier.last_try.elapsed() < HEALTHY_SPELL)
    {
        failures += earlier.failures;
        if earlier.last_try.elapsed() < RETRY_WAIT {
            // No frame is drawn meanwhile, so nothing else holds the loop back.
            std::thread::sleep(Duration::from_millis(50));
            return RenderErrorPolicy::StopRendering;
        }
    }
    if failures > MOST_FAILURES {
        let cause = anyhow!(
            "the GPU keeps failing ({:?} {}); update its driver, or try the other --gpu",
            error.ty,
            error.description
        );
        Failure::end(world, cause);
        return RenderErrorPolicy::StopRendering;
    }
    world.insert_resource(Recovery { failures, last_try: Instant::now() });
    gpu::open(world.resource::<Settings>().gpu)
        .map_or(RenderErrorPolicy::StopRendering, RenderErrorPolicy::Recover)
}

/// Destroys the device after each `interval` of drawing, to rehearse a driver reset.
pub fn drill(interval: Duration) -> impl Plugin {
    move |app: &mut App| {
        let destroy =
            move |device: Res<RenderDevice>, progress: Res<Progress>, mut since: Local<Option<Instant>>| {
                if progress.complete_frames() == 0 {
                    *since = None;
                } else if since.get_or_insert_with(Instant::now).elapsed() >= interval {
                    eprintln!("matrix-rain: destroying the GPU device");
                    device.wgpu_device().destroy();
                    *since = None;
                }
            };
        app.add_systems(Last, destroy);
    }
}
