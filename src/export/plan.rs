//! Checks a job before any work starts, and works out its frames.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, bail, ensure};
use bevy::math::UVec2;

use super::{
    alpha,
    format::{Codec, Format, numbered},
};
use crate::{
    rain::streak::Ramp,
    settings::{Settings, frame_rate::FrameRate, paint::Solid},
    surface::offscreen::{USUAL_FPS, shrink_to_fit},
    writing::{message_cycle::MessageCycle, wall_clock::tells_time},
};

const USUAL_GIF_FPS: u32 = 25;
/// In seconds.
const SHORTEST_LOOP: f64 = 2.0;
/// With fewer frames, a stinger might have none that is wholly opaque.
const FEWEST_STINGER_FRAMES: u32 = 10;
/// The most that browsers and hardware decoders take in H.264 (level 6), and in VP9.
const MAX_VIDEO_SIDE: u32 = 16_384;
const MAX_VIDEO_PIXELS: u64 = 8192 * 4352;

pub struct ExportJob {
    pub out: PathBuf,
    pub size: UVec2,
    pub seed: u64,
    pub at: Duration,
    pub duration: Option<Duration>,
    pub looped: bool,
    pub outro: Option<Duration>,
    pub stinger: bool,
    pub alpha: bool,
    pub force: bool,
    /// Another program reads the export's notices and progress, and stops it by closing its standard input.
    pub supervised: bool,
}

pub struct Plan {
    pub job: ExportJob,
    pub settings: Settings,
    pub format: Format,
    pub fps: FrameRate,
    /// Frames are counted from time 0, so that separate ranges fit together.
    pub first_frame: u64,
    pub frames: u32,
    /// The duration, rounded to a whole number of frames.
    seconds: f64,
    pub outro: Option<Ramp>,
    /// The background that the user set. With alpha, `settings` has plain black or white in its place.
    pub background: Solid,
    pub notices: Vec<&'static str>,
}

impl Plan {
    pub fn new(mut job: ExportJob, mut settings: Settings) -> Result<Self> {
        let format = Format::of(&job.out)?;
        job.alpha |= job.stinger;
        check_contradictions(&job, &settings, format)?;
        let is_gif = format == Format::Video(Codec::Gif);
        let fps = FrameRate::from_setting(settings.fps, if is_gif { USUAL_GIF_FPS } else { USUAL_FPS });
        ensure!(
            !is_gif || fps.per_second() <= 50.0,
            "browsers slow down a GIF above 50 frames a second; use --fps 50 or less"
        );
        ensure!(
            format != Format::Still || job.duration.is_none() || job.looped,
            "one .png holds one frame; for --duration, number the frames, as in frames/%05d.png"
        );
        if let Format::Video(codec) = format {
            check_video(codec, &job)?;
        }

        let duration = job.duration.unwrap_or(default_duration(&job));
        let asked = duration.as_secs_f64();
        let first_frame = fps.nearest_frame(job.at);
        // Both ends are rounded, so that ranges which meet share no frame and miss none. A loop's
        // length must not depend on where it starts.
        let frames = if job.looped {
            fps.nearest_frame(duration)
        } else {
            fps.nearest_frame(job.at + duration) - first_frame
        } as u32;
        ensure!(frames > 0, "--duration {asked} is less than one frame at {fps} frames a second");
        let seconds = f64::from(frames) / fps.per_second();

        let first_second = fps.time_of(first_frame).as_secs_f64();
        let last_second = fps.time_of(first_frame + u64::from(frames) - 1).as_secs_f64();
        let mut outro = job.outro.map(|outro| outro.as_secs_f64()).filter(|&outro| outro > 0.0);
        if job.stinger {
            ensure!(
                frames >= FEWEST_STINGER_FRAMES,
                "a stinger needs {FEWEST_STINGER_FRAMES} frames or more; raise --duration or --fps"
            );
            settings.intro = last_second as f32 / 2.0;
            outro = Some(last_second / 2.0);
        } else if let Some(outro) = outro {
            let intro_left = (f64::from(settings.intro) - first_second).max(0.0);
            // Rounded to the millisecond, since the intro is only an `f32`.
            let needed = ((outro + intro_left) * 1000.0).round() / 1000.0;
            ensure!(
                needed <= asked,
                "the outro would begin before the rain has arrived; it needs --duration {needed} or more"
            );
        } else if format == Format::Still && job.at.is_zero() {
            // A still at the very start of an intro would be black.
            settings.intro = 0.0;
        }
        let outro = outro.map(|seconds| Ramp { start: last_second - seconds, seconds });

        let background = settings.background;
        if job.alpha {
            settings.background = alpha::ground_for(settings.background);
        }
        // Rounding to whole frames may have made a loop a little shorter than was asked, which is not an error.
        let notices = if job.looped { adapt_to_loop(&mut settings, seconds.max(asked))? } else { Vec::new() };
        let frames = if format == Format::Still { 1 } else { frames };
        Ok(Self { job, settings, format, fps, first_frame, frames, seconds, outro, background, notices })
    }

    /// For a loop, its length in seconds.
    pub fn period(&self) -> Option<f64> {
        self.job.looped.then_some(self.seconds)
    }

    pub fn time_of(&self, frame: u32) -> Duration {
        if self.format == Format::Still {
            self.job.at
        } else {
            self.fps.time_of(self.first_frame + u64::from(frame))
        }
    }

    /// For a stinger, a line that tells when to cut: the moment at which nothing shows through.
    pub fn cut_point(&self) -> Option<String> {
        let frame = self.frames / 2;
        self.job.stinger.then(|| format!("Cut at {} ms (frame {frame})", self.time_of(frame).as_millis()))
    }

    pub fn summary(&self) -> String {
        let ExportJob { out, size, .. } = &self.job;
        let still = format!("{}: {}x{}", out.display(), size.x, size.y);
        match self.format {
            Format::Still => still,
            _ => format!("{still}, {} frames at {} a second", self.frames, self.fps),
        }
    }

    pub fn file_count(&self) -> u32 {
        if self.format == Format::Sequence { self.frames } else { 1 }
    }

    pub fn path_of(&self, file: u32) -> PathBuf {
        if self.format == Format::Sequence
            && let Some(path) = numbered(&self.job.out, self.first_frame + u64::from(file))
        {
            return path;
        }
        self.job.out.clone()
    }
}

fn default_duration(job: &ExportJob) -> Duration {
    if job.looped {
        Duration::from_secs(30)
    } else if job.stinger {
        Duration::from_secs(2)
    } else {
        Duration::from_secs(10)
    }
}

/// Checks that a loop is long enough, and switches off what cannot repeat. Returns a notice for each of those.
fn adapt_to_loop(settings: &mut Settings, loop_seconds: f64) -> Result<Vec<&'static str>> {
    ensure!(loop_seconds >= SHORTEST_LOOP, "a loop needs --duration {SHORTEST_LOOP} or more");
    let mut notices = Vec::new();
    if settings.clock {
        settings.clock = false;
        notices.push("The clock cannot repeat, so the loop leaves it out.");
    }
    if settings.particles {
        settings.particles = false;
        notices.push("Particles cannot repeat, so the loop leaves them out.");
    }
    let needed = MessageCycle::new(settings, None).seconds();
    ensure!(
        loop_seconds >= needed,
        "this loop is too short for its message; it needs --duration {} or more",
        needed.ceil()
    );
    Ok(notices)
}

fn check_contradictions(job: &ExportJob, settings: &Settings, format: Format) -> Result<()> {
    let has_intro = settings.intro > 0.0;
    let has_outro = job.outro.is_some_and(|outro| !outro.is_zero());
    let contradictions = [
        (job.looped && has_intro, "a loop has no start for an intro; leave out --loop, or add --intro 0"),
        (job.looped && has_outro, "a loop has no end for an outro; leave out --loop or --outro"),
        (job.looped && job.stinger, "a stinger plays once; leave out --loop or --stinger"),
        (
            job.looped && tells_time(settings),
            "text that tells the time cannot repeat; leave out --loop, or the clock, date or countdown",
        ),
        (job.stinger && has_intro, "a stinger has its own opening; leave out --stinger, or add --intro 0"),
        (job.stinger && has_outro, "a stinger has its own ending; leave out --stinger or --outro"),
        (
            job.stinger && !job.at.is_zero(),
            "a stinger is made whole, from its start; leave out --stinger or --at",
        ),
        (
            format == Format::Still && (job.stinger || has_outro),
            "one .png holds one frame; for --stinger or --outro, write a video or frames/%05d.png",
        ),
    ];
    for (applies, reason) in contradictions {
        if applies {
            bail!(reason);
        }
    }
    Ok(())
}

fn check_video(codec: Codec, job: &ExportJob) -> Result<()> {
    ensure!(
        !job.alpha || matches!(codec, Codec::Vp9 | Codec::ProRes),
        "this format has no real transparency; for --alpha or --stinger, use .webm, .mov or .png"
    );
    let size = job.size;
    let shrunk = shrink_to_fit(size, MAX_VIDEO_SIDE, MAX_VIDEO_PIXELS);
    // Video stores color for pairs of pixels, so its sides must be even. A GIF does not.
    let multiple = if codec == Codec::Gif { 1 } else { 2 };
    let fitting = (shrunk / multiple).max(UVec2::ONE) * multiple;
    let needs = if shrunk != size { "a smaller size" } else { "an even width and height" };
    ensure!(fitting == size, "this format needs {needs}; --size {}x{} would do", fitting.x, fitting.y);
    Ok(())
}
