//! `matrix-rain render`: stills, numbered frames and video. Also the benchmark.

mod alpha;
pub mod bench;
mod ffmpeg;
pub mod format;
mod interrupt;
mod plan;
mod staging;
mod stinger;
mod workers;

use std::{
    fs,
    io::{self, IsTerminal, Write},
    thread::{self, Scope},
};

use anyhow::{Context, Result};
use image::RgbaImage;
use indicatif::{ProgressBar, ProgressStyle};

pub use plan::ExportJob;

use crate::{
    app::{DiskFiles, OffscreenRain},
    content::loader::Loader,
    platform::{
        media::png_bytes,
        terminal::{complain, tell},
    },
    rain::{clock::RainClock, opening::Outro},
    render::TransparentBackground,
    settings::Settings,
    surface::offscreen::{Frame, Offscreen},
};
use ffmpeg::Encoder;
use format::Format;
use plan::Plan;
use staging::Staging;
use workers::Feeder;

/// More workers would only take cores from ffmpeg.
const MAX_VIDEO_WORKERS: usize = 3;

/// Carries out the export. Returns the text for standard output: a stinger's cut point, or nothing.
pub fn render(job: ExportJob, settings: Settings, saves_power: bool) -> Result<String> {
    let plan = Plan::new(job, settings)?;
    if plan.job.supervised {
        interrupt::catch_end_of_input();
    }
    let encoder = match plan.format {
        Format::Video(codec) => Some(ffmpeg::find_encoder(codec)?),
        Format::Still | Format::Sequence => None,
    };
    Staging::check(&plan)?;
    let ExportJob { size, seed, .. } = plan.job;
    let rain = OffscreenRain {
        settings: plan.settings.clone(),
        size,
        seed,
        files: DiskFiles::Sandboxed,
        saves_power,
    };
    let mut offscreen = rain.start(|app| {
        app.world_mut().resource_mut::<RainClock>().period = plan.period();
        if let Some(outro) = plan.outro {
            app.insert_resource(Outro(outro));
        }
        if plan.job.alpha {
            app.insert_resource(TransparentBackground);
        }
    })?;
    for warning in offscreen.app.world().resource::<Loader>().warnings(&plan.settings) {
        complain(warning.text);
    }
    for notice in &plan.notices {
        tell(notice);
        if plan.job.supervised {
            writeln!(io::stdout(), "{notice}").ok();
        }
    }
    tell(format_args!("Seed {seed}"));
    // Reaching a late start can take a while. No file exists yet, so Ctrl+C is still left to kill the process.
    offscreen.run_up_to(plan.time_of(0))?;
    offscreen.draw(plan.time_of(0))?;

    interrupt::catch()?;
    let staging = Staging::new(&plan)?;
    let written = write_frames(&plan, encoder, &staging, &mut offscreen);
    // An interrupt also stops ffmpeg, so it is reported in place of the failure that it caused.
    interrupt::check()?;
    written.with_context(|| format!("{} was not written", plan.job.out.display()))?;
    if let Some(leftovers) = staging.publish(&plan)? {
        tell(leftovers);
    }
    if io::stderr().is_terminal() {
        tell(format_args!("Wrote {}", plan.summary()));
    }
    Ok(plan.cut_point().unwrap_or_default())
}

/// A frame's index within the export, and the frame.
type NumberedFrame = (u32, Frame);

/// Draws the frames and writes them into `staging`: as video if there is an `encoder`, or else as PNG files.
fn write_frames(
    plan: &Plan,
    encoder: Option<Encoder>,
    staging: &Staging,
    offscreen: &mut Offscreen,
) -> Result<()> {
    let worker_count = workers::count_for(plan.job.size);
    thread::scope(|scope| match encoder {
        Some(encoder) => {
            let (feeder, frames) =
                workers::start(scope, worker_count.min(MAX_VIDEO_WORKERS), |frame| picture_of(frame, plan));
            let out = staging.path_of(0);
            let write = move || ffmpeg::encode(plan, encoder, &out, frames);
            draw_while_writing(scope, write, plan, offscreen, feeder)
        }
        None => {
            let (feeder, mut results) =
                workers::start(scope, worker_count, |frame| write_png(frame, plan, staging));
            let stop_at_first_error = move || results.try_for_each(|result| result);
            draw_while_writing(scope, stop_at_first_error, plan, offscreen, feeder)
        }
    })
}

/// Draws every frame, while another thread runs `write`.
fn draw_while_writing<'scope, Out>(
    scope: &'scope Scope<'scope, '_>,
    write: impl FnOnce() -> Result<()> + Send + 'scope,
    plan: &Plan,
    offscreen: &mut Offscreen,
    feeder: Feeder<NumberedFrame, Out>,
) -> Result<()> {
    let writer = scope.spawn(write);
    let drawn = draw_frames(plan, offscreen, feeder);
    let written = writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    drawn.and(written)
}

/// Feeds every frame to the workers. The caller has already drawn the first frame.
fn draw_frames<Out>(
    plan: &Plan,
    offscreen: &mut Offscreen,
    feeder: Feeder<NumberedFrame, Out>,
) -> Result<()> {
    // The bar hides itself in a pipe.
    let style = ProgressStyle::with_template("{wide_bar:.green} {pos}/{len} frames, {eta} left")?;
    let bar = ProgressBar::new(plan.frames.into())
        .with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear);
    offscreen.canvas.read_back();
    // The next frame is drawn before the previous one is collected, so that the GPU is kept busy.
    for next in 1..=plan.frames {
        interrupt::check()?;
        if next < plan.frames {
            offscreen.draw(plan.time_of(next))?;
            offscreen.canvas.read_back();
        }
        let frame = offscreen.canvas.collect()?;
        if !feeder.feed((next - 1, frame)) {
            // The writer has stopped, and returns the error.
            break;
        }
        bar.inc(1);
        if plan.job.supervised {
            writeln!(io::stdout(), "{}", next as f32 / plan.frames as f32).ok();
        }
    }
    Ok(())
}

fn picture_of((index, frame): NumberedFrame, plan: &Plan) -> RgbaImage {
    let mut picture = frame.into_rgba();
    if plan.job.alpha {
        alpha::remove_ground(&mut picture, plan.settings.background);
    }
    if plan.job.stinger {
        stinger::cover(&mut picture, index as f32 / (plan.frames - 1) as f32, plan.background);
    }
    picture
}

fn write_png((index, frame): NumberedFrame, plan: &Plan, staging: &Staging) -> Result<()> {
    let picture =
        if plan.job.alpha { picture_of((index, frame), plan).into() } else { frame.into_rgb().into() };
    Ok(fs::write(staging.path_of(index), png_bytes(&picture)?)?)
}
