//! `matrix-rain bench`: what a frame costs, off screen.

mod report;

use std::{
    collections::BTreeMap,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use bevy::{
    diagnostic::DiagnosticsStore,
    prelude::*,
    render::{
        diagnostic::RenderDiagnosticsPlugin,
        renderer::{RenderAdapterInfo, RenderDevice},
    },
};
use cpu_time::ProcessTime;

use crate::{
    app::{self, Mode, OffscreenRain},
    rain::{RainSystems, glyph::Glyph, streak::Streak},
    settings::frame_rate::FrameRate,
    surface::{
        offscreen::{Offscreen, USUAL_FPS},
        wallpaper,
    },
};
use report::Report;

const SETTLING_FRAMES: u32 = 10;
const GPU_TIMED_FRAMES: u32 = 40;

/// Time spent in the simulation.
#[derive(Resource, Default)]
struct SimulationTime {
    started: Option<Instant>,
    total: Duration,
}

pub fn run(mode: Mode, rain: OffscreenRain, frames: u32) -> Result<Report> {
    let started = Instant::now();
    let mut rig = Rig::new(mode, rain.clone(), time_simulation)?;
    rig.offscreen.draw(Duration::ZERO)?;
    rig.wait_for_gpu()?;
    let first_frame = started.elapsed();

    rig.draw(SETTLING_FRAMES, Wait::AtOnce)?;
    rig.offscreen.app.insert_resource(SimulationTime::default());
    let cpu = ProcessTime::try_now()?;
    rig.draw(frames, Wait::AfterSleep)?;
    let cpu = cpu.try_elapsed()? / frames;
    let simulation = rig.offscreen.app.world().resource::<SimulationTime>().total / frames;
    let mut frame_times = rig.draw(frames, Wait::AtOnce)?;
    frame_times.sort();

    let world = rig.offscreen.app.world_mut();
    let adapter = world.resource::<RenderAdapterInfo>();
    let report = Report {
        adapter: format!("{} ({:?})", adapter.name, adapter.backend),
        size: rain.size,
        streaks: world.query::<&Streak>().iter(world).count(),
        glyphs: world.query::<&Glyph>().iter(world).count(),
        cpu,
        simulation,
        frame_times,
        pass_milliseconds: BTreeMap::new(),
        resident_bytes: memory_stats::memory_stats()
            .context("cannot read this process's memory use")?
            .physical_mem,
        first_frame,
    };
    drop(rig);
    Ok(Report { pass_milliseconds: time_passes(mode, rain)?, ..report })
}

/// Draws frames at the pace of a display.
struct Rig {
    offscreen: Offscreen,
    interval: Duration,
    frames_drawn: u32,
}

/// When in a frame the GPU is waited for.
#[derive(Clone, Copy, PartialEq)]
enum Wait {
    /// Straight after drawing, with no sleep, which shows how long a frame takes.
    AtOnce,
    /// After sleeping until the next frame is due, as in a window.
    /// Some drivers spin while waited on, which would count as our CPU time.
    AfterSleep,
}

impl Rig {
    fn new(mode: Mode, rain: OffscreenRain, configure: fn(&mut App)) -> Result<Self> {
        let usual = if mode == Mode::Wallpaper { wallpaper::FPS } else { USUAL_FPS };
        let interval = FrameRate::from_setting(rain.settings.fps, usual).time_of(1);
        Ok(Self { offscreen: app::rehearse(mode, rain, configure)?, interval, frames_drawn: 0 })
    }

    /// Blocks in the driver, since an export's polling would blur the times.
    fn wait_for_gpu(&self) -> Result<()> {
        self.offscreen.app.world().resource::<RenderDevice>().poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    /// Returns each frame's time.
    fn draw(&mut self, frames: u32, wait: Wait) -> Result<Vec<Duration>> {
        let mut frame_times = Vec::new();
        for _ in 0..frames {
            let started = Instant::now();
            self.offscreen.draw(self.interval * self.frames_drawn)?;
            self.frames_drawn += 1;
            if wait == Wait::AfterSleep {
                thread::sleep(self.interval.saturating_sub(started.elapsed()));
            }
            self.wait_for_gpu()?;
            frame_times.push(started.elapsed());
        }
        Ok(frame_times)
    }
}

fn time_simulation(app: &mut App) {
    let start = |mut simulation: ResMut<SimulationTime>| simulation.started = Some(Instant::now());
    let stop = |mut simulation: ResMut<SimulationTime>| {
        let spent = simulation.started.map_or(Duration::ZERO, |started| started.elapsed());
        simulation.total += spent;
    };
    app.init_resource::<SimulationTime>()
        .add_systems(Update, (start.before(RainSystems::All), stop.after(RainSystems::All)));
}

/// Returns the median GPU time of each pass, in milliseconds. This takes a separate run, since timing the GPU
/// costs CPU time and needs full frames.
fn time_passes(mode: Mode, rain: OffscreenRain) -> Result<BTreeMap<String, f64>> {
    let mut rig = Rig::new(mode, OffscreenRain { saves_power: false, ..rain }, |app| {
        app.add_plugins(RenderDiagnosticsPlugin);
    })?;
    rig.draw(GPU_TIMED_FRAMES, Wait::AtOnce)?;
    let passes = rig.offscreen.app.world().resource::<DiagnosticsStore>().iter().filter_map(|diagnostic| {
        let pass = diagnostic.path().as_str().strip_prefix("render/")?.strip_suffix("/elapsed_gpu")?;
        let mut times: Vec<f64> = diagnostic.values().copied().collect();
        times.sort_by(f64::total_cmp);
        Some((pass.into(), *times.get(times.len() / 2)?))
    });
    Ok(passes.collect())
}
