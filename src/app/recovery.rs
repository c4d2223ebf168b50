//! Carries on in a fresh process after sleep, docking or a driver reset.
//!
//! Bevy can make a new device in place (bevy#21753), but DX12 refuses one while the dead one exists,
//! and wgpu, Bevy and Hanabi each panic somewhere on a dead device. So this plugin acts inside wgpu's own
//! report of the failure, before any of them runs on, and restarts from a checkpoint that it keeps ready.

use std::{
    process,
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use bevy::{prelude::*, render::renderer::RenderDevice, time::common_conditions::on_real_timer};

use super::{Mode, handover::Handover};
use crate::{
    config::layers::Layers,
    control::Request,
    platform::{self, terminal::report_fatal},
    power::gpu::{self, Needs, OpenGpu},
    rain::clock::RainClock,
    settings::choices::Gpu,
};

/// Recovery is given up after this many failures with no healthy period between them.
const MOST_FAILURES: u32 = 10;
/// A process that has run for this long starts the count of failures again.
const HEALTHY_PERIOD: Duration = Duration::from_secs(30);
/// The wait between tries, so that a driver that is still down is not hammered.
const RETRY_WAIT: Duration = Duration::from_millis(700);
/// How long a GPU may stay away, as it does while its driver is updated.
const LONGEST_OUTAGE: Duration = Duration::from_secs(60);
/// The longest time between checkpoints, and so the furthest that a restart sets the rain back.
const CHECKPOINT_INTERVAL: Duration = Duration::from_millis(500);
/// How often a saver that waits for the GPU checks whether the user has come back.
const INPUT_POLL: Duration = Duration::from_millis(50);

#[derive(Resource, Clone)]
pub struct RecoveryPlugin {
    /// How many failures in a row came before this process started.
    failures: u32,
    has_hardware: bool,
    started: Instant,
    /// Emptied when the app ends, since errors during its shutdown need no recovery.
    checkpoint: Arc<Mutex<Option<Handover>>>,
}

impl RecoveryPlugin {
    pub fn new(earlier: Option<&Handover>, has_hardware: bool) -> Self {
        let failures = earlier.map_or(0, |handover| handover.failures);
        Self { failures, has_hardware, started: Instant::now(), checkpoint: default() }
    }

    fn set_checkpoint(&self, handover: Option<Handover>) {
        if let Ok(mut checkpoint) = self.checkpoint.lock() {
            *checkpoint = handover;
        }
    }

    fn take_checkpoint(&self) -> Option<Handover> {
        self.checkpoint.lock().ok()?.take()
    }

    /// Restarts the program from the checkpoint, or exits with an error. Returns only if the app is ending
    /// anyway.
    fn recover(&self, cause: &str) {
        let Some(mut handover) = self.take_checkpoint() else { return };
        warn!("the GPU failed: {cause}");
        handover.failures = if self.started.elapsed() < HEALTHY_PERIOD { self.failures + 1 } else { 1 };
        let restart = || {
            ensure!(
                handover.failures <= MOST_FAILURES,
                "the GPU keeps failing; update its driver, or try the other --gpu. Its last error was: {cause}"
            );
            if handover.failures > 1 {
                thread::sleep(RETRY_WAIT.saturating_sub(self.started.elapsed()));
            }
            platform::restart(&serde_json::to_vec(&handover)?)
                .context("the GPU failed, and starting again did too")
        };
        let Err(error) = restart();
        report_fatal(&format!("{error:#}"));
        process::exit(1);
    }
}

impl Plugin for RecoveryPlugin {
    fn build(&self, app: &mut App) {
        let is_due = on_real_timer(CHECKPOINT_INTERVAL)
            .or_eager(on_message::<Request>)
            .or_eager(resource_changed::<Layers>)
            .or_eager(is_paused);
        let disarm = |recovery: Res<Self>| recovery.set_checkpoint(None);
        app.insert_resource(self.clone())
            .add_systems(Startup, (save_checkpoint, take_over_errors))
            .add_systems(
                Last,
                (save_checkpoint.run_if(is_due), disarm.run_if(on_message::<AppExit>)).chain(),
            );
    }
}

/// A paused app saves a checkpoint in every frame. It sleeps, so its next frame may come too late.
fn is_paused(clock: Res<RainClock>) -> bool {
    clock.paused
}

fn save_checkpoint(world: &mut World) {
    let recovery = world.resource::<RecoveryPlugin>().clone();
    recovery.set_checkpoint(Some(Handover::capture(world, recovery.failures, recovery.has_hardware)));
}

/// Replaces Bevy's own handlers (`DeviceErrorHandler` in bevy_render's `error_handler.rs`), which only store
/// a failure for Bevy to act on in the next frame.
fn take_over_errors(device: Res<RenderDevice>, recovery: Res<RecoveryPlugin>) {
    let on_loss = recovery.clone();
    let on_error = recovery.clone();
    device
        .wgpu_device()
        .set_device_lost_callback(move |_, cause| on_loss.recover(&format!("the device was lost {cause}")));
    device.wgpu_device().on_uncaptured_error(Arc::new(move |error| on_error.recover(&error.to_string())));
}

/// Opens the GPU. After a failure, it first waits for the GPU to come back.
/// Returns `None` if the user dismisses the saver during that wait.
pub fn open_gpu(mode: Mode, preference: Gpu, earlier: Option<&Handover>) -> Result<Option<OpenGpu>> {
    let needs = Needs { preference, presents: true, allows_software: true };
    let Some(earlier) = earlier else { return gpu::open(needs).map(Some) };
    let started = Instant::now();
    let input_at_start = platform::input_state();
    while started.elapsed() < LONGEST_OUTAGE {
        // Wait for a lost GPU even though a software renderer is there, since software would keep every core
        // busy for the rest of the run.
        if let Ok(gpu) = gpu::open(Needs { allows_software: !earlier.had_hardware, ..needs }) {
            return Ok(Some(gpu));
        }
        for _ in 0..RETRY_WAIT.div_duration_f32(INPUT_POLL) as u32 {
            thread::sleep(INPUT_POLL);
            if mode == Mode::Saver && platform::input_state() != input_at_start {
                return Ok(None);
            }
        }
    }
    gpu::open(needs).map(Some).context("the GPU went away and has not come back")
}
