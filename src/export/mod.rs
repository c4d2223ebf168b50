//! `matrix-rain render`: stills, numbered frames and video. Also the benchmark.

mod alpha;
pub mod bench;
mod ffmpeg;
pub mod format;
mod interrupt;
mod plan;
mod staging;
mod stinger;

use std::{
    fs,
    io::{self, IsTerminal},
    sync::mpsc,
    thread,
};

use anyhow::{Context, Result};
use image::{DynamicImage, RgbaImage};
use indicatif::{ProgressBar, ProgressStyle};

pub use plan::Job;

use crate::{
    app,
    content::Content,
    platform::{
        files::png_bytes,
        terminal::{complain, tell},
    },
    rain::{clock::RainClock, opening::Outro},
    render::Transparent,
    settings::Settings,
    surface::offscreen::Offscreen,
};
use format::Format;
use plan::Plan;
use staging::Staging;

/// Returns what is to be printed.
pub fn render(job: Job, settings: Settings) -> Result<String> {
    let plan = Plan::new(job, settings)?;
    if let Format::Video(codec) = plan.format {
        ffmpeg::check(codec)?;
    }
    Staging::check(&plan)?;
    let Job { size, seed, .. } = plan.job;
    let mut offscreen = app::offscreen(plan.settings.clone(), size, seed, |app| {
        app.world_mut().resource_mut::<RainClock>().period = plan.period();
        plan.outro.inspect(|&outro| _ = app.insert_resource(Outro(outro)));
        if plan.job.alpha {
            app.insert_resource(Transparent);
        }
    })?;
    offscreen
        .app
        .world_mut()
        .resource_mut::<Content>()
        .warnings(&plan.settings)
        .into_iter()
        .for_each(complain);
    for notice in &plan.notices {
        tell(notice);
    }
    tell(format_args!("Seed {seed}"));
    // Reaching a late start can take a while, and until a file exists Ctrl+C may simply kill.
    offscreen.run_up_to(plan.time_of(0))?;
    offscreen.draw(plan.time_of(0))?;

    interrupt::catch()?;
    let staging = Staging::new(&plan)?;
    let written = thread::scope(|scope| {
        // One frame waits while another is encoded and a third is drawn, so memory stays flat.
        let (sender, frames) = mpsc::sync_channel(1);
        let writer = scope.spawn(|| write_frames(&plan, &staging, frames));
        let drawn = draw_frames(&plan, &mut offscreen, sender);
        let written = writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        drawn.and(written)
    });
    // An interrupt also stops ffmpeg, and is the truer cause.
    interrupt::check()?;
    written.with_context(|| format!("{} was not written", plan.job.out.display()))?;
    staging.publish(&plan)?.inspect(|leftovers| tell(leftovers));
    if io::stderr().is_terminal() {
        tell(format_args!("Wrote {}", plan.summary()));
    }
    Ok(plan.cut().unwrap_or_default())
}

/// The first frame has been drawn already.
fn draw_frames(plan: &Plan, offscreen: &mut Offscreen, writer: mpsc::SyncSender<RgbaImage>) -> Result<()> {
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
        if writer.send(offscreen.canvas.collect()?).is_err() {
            // The writer has the reason.
            break;
        }
        bar.inc(1);
    }
    Ok(())
}

fn write_frames(plan: &Plan, staging: &Staging, frames: mpsc::Receiver<RgbaImage>) -> Result<()> {
    let frames = frames.into_iter().zip(0..).map(|(mut frame, index)| {
        if plan.job.alpha {
            alpha::lift(&mut frame, plan.settings.background);
        }
        if plan.job.stinger {
            stinger::cover(&mut frame, index as f32 / (plan.frames - 1) as f32, plan.background);
        }
        frame
    });
    match plan.format {
        Format::Video(codec) => ffmpeg::encode(plan, codec, &staging.path_of(0), frames),
        Format::Still | Format::Sequence => frames.zip(0..).try_for_each(|(frame, index)| {
            let frame = DynamicImage::from(frame);
            let frame = if plan.job.alpha { frame } else { frame.into_rgb8().into() };
            Ok(fs::write(staging.path_of(index), png_bytes(&frame)?)?)
        }),
    }
}
