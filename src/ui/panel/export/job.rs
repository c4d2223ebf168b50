//! The choices on the Export page, and the export that is under way. Both outlive the panel.

use std::{
    io::{self, PipeWriter},
    path::PathBuf,
    process::Command,
};

use anyhow::{Context, Result, ensure};
use bevy::{
    prelude::*,
    window::{PrimaryWindow, RequestRedraw},
};

use crate::{
    control::{background::Background, notice::Notice},
    platform::{self, media::MediaFolder},
    rain::{clock::RainClock, field::Field},
    settings::{Setting, Settings, overrides::Overrides},
    ui::panel::render_child,
    writing::{
        message_cycle::{MessageCycle, PipedLine},
        wall_clock::tells_time,
    },
};

/// An exported picture shows the rain's current time, but at most this many seconds in, since the renderer
/// would take long to reach a later time.
const MAX_PICTURE_SECONDS: f64 = 600.0;

#[derive(Resource)]
pub struct Export {
    pub kind: ExportKind,
    pub size: ExportSize,
    /// The chosen length of a loop.
    pub seconds: u32,
    pub lacks_ffmpeg: bool,
    /// The file that the last successful export wrote.
    pub last_file: Option<PathBuf>,
    job: Option<ExportProcess>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ExportKind {
    Picture,
    Loop,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ExportSize {
    Window,
    Fixed(UVec2),
}

/// An export that is under way.
struct ExportProcess {
    /// From 0 to 1.
    progress: f32,
    /// The renderer's standard input. Closing this pipe stops the renderer, so `None` means cancelled.
    renderer_input: Option<PipeWriter>,
}

impl Default for Export {
    fn default() -> Self {
        let size = ExportSize::Fixed(UVec2::new(1920, 1080));
        Self { kind: ExportKind::Picture, size, seconds: 30, lacks_ffmpeg: false, last_file: None, job: None }
    }
}

impl Export {
    /// The fraction of the export that is done, from 0 to 1. `None` if no export is under way.
    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(|job| job.progress)
    }

    pub fn cancel(&mut self) {
        if let Some(job) = &mut self.job {
            job.renderer_input = None;
        }
    }
}

pub fn start(
    mut export: ResMut<Export>,
    window: Single<&Window, With<PrimaryWindow>>,
    fields: Query<&Field>,
    settings: Res<Settings>,
    piped: Res<PipedLine>,
    clock: Res<RainClock>,
    background: Res<Background>,
    mut notices: MessageWriter<Notice>,
) {
    let message = piped.0.clone().unwrap_or_else(|| settings.message.clone());
    // The `fps` setting was chosen for the screen, so the export does not inherit it.
    let settings = Settings { intro: 0.0, fps: 0.0, message, ..settings.clone() };
    let size = match export.size {
        // Video needs an even width and height.
        ExportSize::Window => (window.physical_size() / 2).max(UVec2::ONE) * 2,
        ExportSize::Fixed(size) => size,
    };
    let seed = fields.iter().map(|field| field.seed).min().unwrap_or(0);
    let notice = match start_job(&export, &settings, &clock, size, seed, &background).context("not exported")
    {
        Ok(job) => {
            export.job = Some(job);
            Notice::news("Exporting…")
        }
        Err(error) => Notice::from_error(&error),
    };
    notices.write(notice);
}

fn start_job(
    export: &Export,
    settings: &Settings,
    clock: &RainClock,
    size: UVec2,
    seed: u64,
    background: &Background,
) -> Result<ExportProcess> {
    let (out, timing) = path_and_timing(export, settings, clock)?;
    let mut options = vec![format!("--size={}x{}", size.x, size.y), format!("--seed={seed}")];
    options.extend(timing);
    let values = Overrides::taken_from(settings, |setting| setting != Setting::preset());
    let (reader, writer) = io::pipe()?;
    let sender = background.clone();
    let on_progress = move |progress: f32| {
        sender.deliver(move |world| record_progress(progress, world));
    };
    background.run(
        move || render_child::run(&values, &out, &options, reader, on_progress).map(|notices| (out, notices)),
        finish,
    );
    Ok(ExportProcess { progress: 0.0, renderer_input: Some(writer) })
}

/// Returns the file to write, and the `render` options that say which frames to draw.
fn path_and_timing(
    export: &Export,
    settings: &Settings,
    clock: &RainClock,
) -> Result<(PathBuf, Vec<String>)> {
    if export.kind == ExportKind::Picture {
        let moment = (clock.elapsed.as_secs_f64() - clock.message_start).clamp(0.0, MAX_PICTURE_SECONDS);
        return Ok((MediaFolder::Pictures.new_path("png")?, vec![format!("--at={moment:.3}")]));
    }
    ensure!(
        !tells_time(settings),
        "text that tells the time cannot repeat; take out its clock, date or countdown"
    );
    let message_seconds = MessageCycle::new(&Settings { clock: false, ..settings.clone() }, None).seconds();
    let seconds = message_seconds.ceil().max(export.seconds.into());
    Ok((MediaFolder::Videos.new_path("mp4")?, vec!["--loop".into(), format!("--duration={seconds}")]))
}

fn record_progress(progress: f32, world: &mut World) {
    let mut export = world.resource_mut::<Export>();
    if let Some(job) = &mut export.job {
        job.progress = progress;
    }
    world.write_message(RequestRedraw);
}

/// Reports how the export ended. `result` holds the file that was written and the renderer's notices.
fn finish(result: Result<(PathBuf, Vec<String>)>, world: &mut World) {
    let mut export = world.resource_mut::<Export>();
    let is_cancelled = export.job.take().is_some_and(|job| job.renderer_input.is_none());
    let notice = match result.context("not exported") {
        Ok((path, notices)) => {
            let mut lines = vec![format!("Saved {}", path.display())];
            lines.extend(notices);
            export.last_file = Some(path);
            Notice::news(lines.join("\n"))
        }
        Err(_) if is_cancelled => Notice::news("The export was cancelled"),
        Err(error) => Notice::from_error(&error),
    };
    world.write_message(notice);
}

pub fn show_folder(export: Res<Export>, background: Res<Background>) {
    let Some(folder) = export.last_file.as_deref().and_then(|file| file.parent()).map(PathBuf::from) else {
        return;
    };
    background.run(
        move || Command::new(platform::FILE_MANAGER).arg(folder).status(),
        |opened, world| {
            if let Err(error) = opened.with_context(|| format!("cannot start {}", platform::FILE_MANAGER)) {
                world.write_message(Notice::from_error(&error));
            }
        },
    );
}
