//! Opens the GPU again after sleep, docking or a driver reset. Bevy would quit (bevy#21753).

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bevy::{
    prelude::*,
    render::{
        error_handler::{RenderError, RenderErrorHandler, RenderErrorPolicy},
        renderer::RenderAdapterInfo,
        settings::RenderCreation,
    },
};
use wgpu::DeviceType;

use super::{gpu, progress::Progress};
use crate::{outcome::Failure, settings::Settings, workarounds::held_images};

/// Recovery is given up after this many losses with no healthy spell between them.
const MOST_LOSSES: u32 = 10;
const HEALTHY_SPELL: Duration = Duration::from_secs(30);
/// The wait between tries, so that a driver that is still down is not hammered.
const RETRY_WAIT: Duration = Duration::from_millis(700);
/// How long a GPU may stay away, as it does while its driver is updated.
const LONGEST_OUTAGE: Duration = Duration::from_secs(60);

pub fn plugin(app: &mut App) {
    app.insert_resource(RenderErrorHandler(handle_loss));
}

/// Present once the GPU has failed.
#[derive(Resource, Default)]
pub struct Recovery {
    losses: u32,
    last_try: Option<Instant>,
    down_since: Option<Instant>,
}

/// Bevy calls this every frame until the answer is to recover.
fn handle_loss(_: &RenderError, world: &mut World, render_world: &mut World) -> RenderErrorPolicy {
    held_images::release(render_world);
    world.resource::<Progress>().restart();
    world.init_resource::<Recovery>();
    match world.resource_scope(|world, mut recovery: Mut<Recovery>| recovery.reopen(world)) {
        Ok(Some(gpu)) => return RenderErrorPolicy::Recover(gpu),
        // No frame is drawn meanwhile, so nothing else holds the loop back.
        Ok(None) => std::thread::sleep(Duration::from_millis(50)),
        Err(cause) => Failure::end(world, cause),
    }
    RenderErrorPolicy::StopRendering
}

impl Recovery {
    /// `None` means not yet.
    fn reopen(&mut self, world: &World) -> Result<Option<RenderCreation>> {
        let since_last_try = self.last_try.map_or(Duration::MAX, |tried| tried.elapsed());
        let Some(down_since) = self.down_since else {
            self.losses = if since_last_try < HEALTHY_SPELL { self.losses + 1 } else { 1 };
            self.down_since = Some(Instant::now());
            // The errors that a loss causes come a frame later, and must not count against a new device.
            return Ok(None);
        };
        if since_last_try < RETRY_WAIT {
            return Ok(None);
        }
        ensure!(
            self.losses <= MOST_LOSSES,
            "the GPU keeps failing; update its driver, or try the other --gpu. RUST_LOG=warn shows its errors"
        );
        self.last_try = Some(Instant::now());
        let is_patient = down_since.elapsed() < LONGEST_OUTAGE;

        // A software renderer is always there to take over, and would keep every core busy for good.
        let had_hardware = world.resource::<RenderAdapterInfo>().device_type != DeviceType::Cpu;
        let reopened = match gpu::choose(world.resource::<Settings>().gpu, gpu::Output::Screen) {
            Ok((_, adapter))
                if is_patient && had_hardware && adapter.get_info().device_type == DeviceType::Cpu =>
            {
                return Ok(None);
            }
            chosen => chosen.and_then(gpu::open),
        };
        match reopened {
            Ok(gpu) => {
                self.down_since = None;
                Ok(Some(gpu))
            }
            Err(_) if is_patient => Ok(None),
            Err(cause) => Err(cause.context("the GPU went away and has not come back")),
        }
    }
}
