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

pub use plan::Job;

use crate::{
    app::{DiskFiles, OffscreenRain},
    content::loader::Loader,
    platform::{
        media::png_bytes,
        terminal::{complain, tell},
    },
    rain::{clock::RainClock, opening::Outro},
    render::Transparent,
    settings::Settings,
    surface::offscreen::{Frame, Offscreen},
};
use format::Format;
use plan::Plan;
use staging::Staging;
use workers::Feeder;

/// More would only take cores from ffmpeg.
const MOST_VIDEO_WORKERS: usize = 3;

/// Returns what is to be printed.
pub fn render(job: Job, settings: Settings, saves_power: bool) -> Result<String> {
    let plan = Plan::new(job, settings)?;
    if plan.job.supervised {
        interrupt::catch_end_of_input();
    }
    let encoder = match plan.format {
        Format::Video(codec) => Some(ffmpeg::find_encoder(codec)?),
        Format::Still | Format::Sequence => None,
    };
    Staging::check(&plan)?;
    let Job { size, seed, .. } = plan.job;
    let rain = OffscreenRain {
        settings: plan.settings.clone(),
        size,
        seed,
        files: DiskFiles::Sandboxed,
        saves_power,
    };
    let mut offscreen = rain.start(|app| {
        app.world_mut().resource_mut::<RainClock>().period = plan.period();
        plan.outro.inspect(|&outro| _ = app.insert_resource(Outro(outro)));
        if plan.job.alpha {
            app.insert_resource(Transparent);
        }
    })?;
    for warning in offscreen.app.world().resource::<Loader>().warnings(&plan.settings) {
        complain(warning.text);
    }
    for notice in &plan.notices {
        tell(notice);
        if plan.job.supervised {
            _ = writeln!(io::stdout(), "{notice}");
        }
    }
    tell(format_args!("Seed {seed}"));
    // Reaching a late start can take a while, and until a file exists Ctrl+C may simply kill.
    offscreen.run_up_to(plan.time_of(0))?;
    offscreen.draw(plan.time_of(0))?;

    interrupt::catch()?;
    let staging = Staging::new(&plan)?;
    let (plan, count) = (&plan, workers::count_for(size));
    let written = thread::scope(|scope| match encoder {
        Some(encoder) => {
            let (feeder, frames) =
                workers::start(scope, count.min(MOST_VIDEO_WORKERS), |frame| picture_of(frame, plan));
            let out = staging.path_of(0);
            let write = move || ffmpeg::encode(plan, encoder, &out, frames);
            draw_beside(scope, write, plan, &mut offscreen, feeder)
        }
        None => {
            let (feeder, mut results) =
                workers::start(scope, count, |frame| write_png(frame, plan, &staging));
            draw_beside(scope, move || results.try_for_each(|result| result), plan, &mut offscreen, feeder)
        }
    });
    // An interrupt also stops ffmpeg, and is the truer cause.
    interrupt::check()?;
    written.with_context(|| format!("{} was not written", plan.job.out.display()))?;
    staging.publish(plan)?.inspect(|leftovers| tell(leftovers));
    if io::stderr().is_terminal() {
        tell(format_args!("Wrote {}", plan.summary()));
    }
    Ok(plan.cut().unwrap_or_default())
}

/// A frame and its number.
type Numbered = (u32, Frame);

/// Draws every frame, while another thread runs `write`.
fn draw_beside<'scope, Out>(
    scope: &'scope Scope<'scope, '_>,
    write: impl FnOnce() -> Result<()> + Send + 'scope,
    plan: &Plan,
    offscreen: &mut Offscreen,
    feeder: Feeder<Numbered, Out>,
) -> Result<()> {
    let writer = scope.spawn(write);
    let drawn = draw_frames(plan, offscreen, feeder);
    drawn.and(writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

/// The first frame has been drawn already.
fn draw_frames<Out>(plan: &Plan, offscreen: &mut Offscreen, feeder: Feeder<Numbered, Out>) -> Result<()> {
    // The bar hides itself in a pipe.
    let style = ProgressStyle::with_template("{wide_bar:.green} {pos}/{len} frames, {eta} left")?;
    let bar = ProgressBar::new(plan.frames.into())
        .with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear);
    offscreen.canvas.read_back();
    for next in 1..=plan.frames {
        interrupt::check()?;
        if next < plan.frames {
            offscreen.draw(plan.time_of(next))?;
            offscreen.canvas.read_back();
        }
        if !feeder.feed((next - 1, offscreen.canvas.collect()?)) {
            // The writer has the reason.
            break;
        }
        bar.inc(1);
        if plan.job.supervised {
            _ = writeln!(io::stdout(), "{}", next as f32 / plan.frames as f32);
        }
    }
    Ok(())
}

fn picture_of((index, frame): Numbered, plan: &Plan) -> RgbaImage {
    let mut picture = frame.into_rgba();
    if plan.job.alpha {
        alpha::lift(&mut picture, plan.settings.background);
    }
    if plan.job.stinger {
        stinger::cover(&mut picture, index as f32 / (plan.frames - 1) as f32, plan.background);
    }
    picture
}

fn write_png((index, frame): Numbered, plan: &Plan, staging: &Staging) -> Result<()> {
    let picture =
        if plan.job.alpha { picture_of((index, frame), plan).into() } else { frame.into_rgb().into() };
    Ok(fs::write(staging.path_of(index), png_bytes(&picture)?)?)
}
