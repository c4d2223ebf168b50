//! `matrix-rain bench`: what a frame costs, off screen.

use std::{
    collections::BTreeMap,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use bevy::{
    diagnostic::DiagnosticsStore,
    prelude::*,
    render::{diagnostic::RenderDiagnosticsPlugin, renderer::RenderAdapterInfo},
};
use cpu_time::{ProcessTime, ThreadTime};
use serde_json::json;

use crate::{
    offscreen::Offscreen,
    rain::{RainSystems, glyph::Glyph, streak::Streak},
    settings::Settings,
};

const SETTLING_FRAMES: u32 = 10;
const GPU_TIMED_FRAMES: u32 = 40;

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    /// Prints the figures as JSON
    #[arg(long)]
    json: bool,
    /// How many frames to measure, paced at --fps (60 unless set)
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
}

/// CPU time spent in the simulation.
#[derive(Resource, Default)]
struct Simulation {
    started: Duration,
    total: Duration,
}

pub fn run(options: &Options, settings: Settings, size: UVec2, seed: u64) -> Result<String> {
    let started = Instant::now();
    let interval = Duration::from_secs(1) / if settings.fps == 0 { 60 } else { settings.fps };
    let mut offscreen = Offscreen::new(settings.clone(), size, seed, time_simulation)?;
    offscreen.wait_for_gpu()?;
    let first_frame = milliseconds(started.elapsed());

    draw_paced(&mut offscreen, 0..SETTLING_FRAMES, interval)?;
    offscreen.app.insert_resource(Simulation::default());
    let cpu = ProcessTime::try_now()?;
    let halfway = SETTLING_FRAMES + options.frames;
    for frame in SETTLING_FRAMES..halfway {
        let started = Instant::now();
        offscreen.draw(interval * frame)?;
        // As in a window, the GPU works during the sleep. Some drivers spin while waited on.
        thread::sleep(interval.saturating_sub(started.elapsed()));
        offscreen.wait_for_gpu()?;
    }
    let cpu = milliseconds(cpu.try_elapsed()? / options.frames);
    let simulation = milliseconds(offscreen.app.world().resource::<Simulation>().total / options.frames);
    let mut frame_times = draw_paced(&mut offscreen, halfway..halfway + options.frames, interval)?;
    let memory = memory_stats::memory_stats().context("cannot read this process's memory use")?.physical_mem
        as f64
        / f64::from(1 << 20);
    frame_times.sort();
    let [median, p95, p99] =
        [50, 95, 99].map(|percent| milliseconds(frame_times[(frame_times.len() - 1) * percent / 100]));

    let world = offscreen.app.world_mut();

    let (streaks, glyphs) =
        (world.query::<&Streak>().iter(world).count(), world.query::<&Glyph>().iter(world).count());
    let adapter = world.resource::<RenderAdapterInfo>();
    let adapter = format!("{} ({:?})", adapter.name, adapter.backend);
    drop(offscreen);
    let passes = time_passes(settings, size, seed, interval)?;
    let gpu = (!passes.is_empty()).then(|| passes.values().sum::<f64>());

    if options.json {
        return Ok(serde_json::to_string_pretty(&json!({
            "adapter": adapter, "width": size.x, "height": size.y, "frames": options.frames,
            "streaks": streaks, "glyphs": glyphs,
            "cpu_ms_per_frame": cpu, "simulation_ms_per_frame": simulation,
            "gpu_ms_per_frame": gpu, "gpu_ms_per_pass": passes,
            "frame_ms": { "p50": median, "p95": p95, "p99": p99 },
            "resident_mb": memory, "first_frame_ms": first_frame,
        }))?);
    }
    let each_pass =
        passes.iter().map(|(pass, time)| format!("{pass} {time:.2}")).collect::<Vec<_>>().join(", ");
    let gpu = gpu.map_or("this GPU has no timers".into(), |gpu| format!("{gpu:.2} ms ({each_pass})"));
    Ok(format!(
        "{adapter}, {}x{}, {streaks} streaks, {glyphs} glyphs\n\
         CPU per frame   {cpu:.2} ms (simulation {simulation:.3})\n\
         GPU per frame   {gpu}\n\
         Frame time      {median:.2} ms (95%: {p95:.2}, 99%: {p99:.2})\n\
         Memory          {memory:.0} MB resident\n\
         First frame     {first_frame:.0} ms",
        size.x, size.y
    ))
}

fn time_simulation(app: &mut App) {
    let start = |mut simulation: ResMut<Simulation>| simulation.started = ThreadTime::now().as_duration();
    let stop = |mut simulation: ResMut<Simulation>| {
        let spent = ThreadTime::now().as_duration() - simulation.started;
        simulation.total += spent;
    };
    app.init_resource::<Simulation>()
        .add_systems(Update, (start.before(RainSystems::All), stop.after(RainSystems::All)));
}

/// Returns how long each frame took, from its start until the GPU had finished.
fn draw_paced(
    offscreen: &mut Offscreen,
    frames: std::ops::Range<u32>,
    interval: Duration,
) -> Result<Vec<Duration>> {
    let draw = |frame: u32| {
        let started = Instant::now();
        offscreen.draw(interval * frame)?;
        offscreen.wait_for_gpu()?;
        let taken = started.elapsed();
        thread::sleep(interval.saturating_sub(taken));
        Ok(taken)
    };
    frames.map(draw).collect()
}

/// A run of its own, since timing the GPU costs CPU.
fn time_passes(
    settings: Settings,
    size: UVec2,
    seed: u64,
    interval: Duration,
) -> Result<BTreeMap<String, f64>> {
    let mut offscreen =
        Offscreen::new(settings, size, seed, |app| _ = app.add_plugins(RenderDiagnosticsPlugin))?;
    draw_paced(&mut offscreen, 0..GPU_TIMED_FRAMES, interval)?;
    let passes = offscreen.app.world().resource::<DiagnosticsStore>().iter().filter_map(|diagnostic| {
        let pass = diagnostic.path().as_str().strip_prefix("render/")?.strip_suffix("/elapsed_gpu")?;
        let mut times: Vec<f64> = diagnostic.values().copied().collect();
        times.sort_by(f64::total_cmp);
        Some((pass.into(), *times.get(times.len() / 2)?))
    });
    Ok(passes.collect())
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}
