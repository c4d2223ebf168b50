//! Checks a request before any work starts, and works out its frames.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use bevy::{color::Srgba, math::UVec2};

use super::format::{Codec, Format, numbered};
use crate::{
    offscreen::{USUAL_FPS, shrink_to_fit},
    rain::{clock::color_phase, message::Programme},
    settings::Settings,
};

const SHORTEST_LOOP: f64 = 2.0;
/// The most that browsers and hardware decoders take in H.264 (level 6), and in VP9.
const MOST_VIDEO_SIDE: u32 = 16_384;
const MOST_VIDEO_PIXELS: u64 = 8192 * 4352;

pub struct Request {
    pub out: PathBuf,
    pub size: UVec2,
    pub seed: u64,
    pub at: Duration,
    pub duration: Option<Duration>,
    pub looped: bool,
    pub alpha: bool,
    pub force: bool,
}

pub struct Plan {
    pub request: Request,
    pub settings: Settings,
    pub format: Format,
    pub fps: u32,
    pub frames: u32,
    /// A whole number of frames.
    seconds: f64,
    pub notices: Vec<&'static str>,
}

impl Plan {
    pub fn new(request: Request, mut settings: Settings) -> Result<Self> {
        let format = Format::of(&request.out)?;
        let is_gif = format == Format::Video(Codec::Gif);
        let fps = match settings.fps {
            0 if is_gif => 25,
            0 => USUAL_FPS,
            fps => fps,
        };
        ensure!(
            !is_gif || fps <= 50,
            "browsers slow down a GIF above 50 frames a second; use --fps 50 or less"
        );
        ensure!(
            format != Format::Still || request.duration.is_none() || request.looped,
            "one .png holds one frame; for --duration, number the frames, as in frames/%05d.png"
        );
        if let Format::Video(codec) = format {
            check_video(codec, &request)?;
        }

        let asked = request
            .duration
            .map_or(if request.looped { 30.0 } else { 10.0 }, |duration| duration.as_secs_f64());
        let frames = (asked * f64::from(fps)).round() as u32;
        ensure!(frames > 0, "--duration {asked} is less than one frame at {fps} frames a second");
        let seconds = f64::from(frames) / f64::from(fps);

        let mut notices = Vec::new();
        if request.looped {
            ensure!(asked >= SHORTEST_LOOP, "a loop needs --duration {SHORTEST_LOOP} or more");
            notices.extend(
                std::mem::take(&mut settings.clock)
                    .then_some("The clock cannot repeat, so the loop leaves it out."),
            );
            notices.extend(
                std::mem::take(&mut settings.particles)
                    .then_some("Particles cannot repeat, so the loop leaves them out."),
            );
            let needed = Programme::new(&settings).seconds();
            ensure!(
                seconds >= needed,
                "this loop is too short for its message; it needs --duration {needed} or more"
            );
        }
        let frames = if format == Format::Still { 1 } else { frames };
        Ok(Self { request, settings, format, fps, frames, seconds, notices })
    }

    pub fn period(&self) -> Option<f64> {
        self.request.looped.then_some(self.seconds)
    }

    pub fn time_of(&self, frame: u32) -> Duration {
        self.request.at + Duration::from_secs(frame.into()) / self.fps
    }

    pub fn color_of(&self, frame: u32) -> Srgba {
        self.settings.color.at(color_phase(self.time_of(frame), self.period()))
    }

    pub fn summary(&self) -> String {
        let Request { out, size, .. } = &self.request;
        let still = format!("{}: {}x{}", out.display(), size.x, size.y);
        match self.format {
            Format::Still => still,
            _ => format!("{still}, {} frames at {} a second", self.frames, self.fps),
        }
    }

    pub fn file_count(&self) -> u32 {
        if self.format == Format::Sequence { self.frames } else { 1 }
    }

    /// Frames are numbered from time 0, so that separate ranges fit together in one folder.
    pub fn path_of(&self, file: u32) -> PathBuf {
        let first = (self.request.at.as_secs_f64() * f64::from(self.fps)).round() as u64;
        let numbered =
            numbered(&self.request.out, first + u64::from(file)).filter(|_| self.format == Format::Sequence);
        numbered.unwrap_or_else(|| self.request.out.clone())
    }
}

fn check_video(codec: Codec, request: &Request) -> Result<()> {
    ensure!(
        !request.alpha || matches!(codec, Codec::Vp9 | Codec::ProRes),
        "this format has no real transparency; for --alpha, use .webm, .mov or .png"
    );
    let size = request.size;
    let shrunk = shrink_to_fit(size, MOST_VIDEO_SIDE, MOST_VIDEO_PIXELS);
    // Color is stored for pairs of pixels.
    let multiple = if codec == Codec::Gif { 1 } else { 2 };
    let fitting = (shrunk / multiple).max(UVec2::ONE) * multiple;
    let needs = if shrunk != size { "a smaller size" } else { "an even width and height" };
    ensure!(fitting == size, "this format needs {needs}; --size {}x{} would do", fitting.x, fitting.y);
    Ok(())
}
