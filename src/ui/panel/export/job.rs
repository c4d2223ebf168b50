//! The export that is chosen, and the one that is under way. It outlives the panel.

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
    platform::{self, media::Library},
    rain::{clock::RainClock, field::Field},
    settings::{Setting, Settings, overrides::Overrides},
    ui::panel::render_child,
    writing::{
        message_cycle::{MessageCycle, PipedLine},
        wall_clock::tells_time,
    },
};

/// A picture is of the present moment, up to this. A later one would take long to reach.
const LATEST_MOMENT: f64 = 600.0;

#[derive(Resource)]
pub struct Export {
    pub kind: Kind,
    pub size: Size,
    pub seconds: u32,
    pub lacks_ffmpeg: bool,
    /// The last file that was made.
    pub made: Option<PathBuf>,
    running: Option<Running>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Picture,
    Loop,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Window,
    Fixed(UVec2),
}

struct Running {
    done: f32,
    /// Dropping it stops the renderer.
    lifeline: Option<PipeWriter>,
}

impl Default for Export {
    fn default() -> Self {
        let size = Size::Fixed(UVec2::new(1920, 1080));
        Self { kind: Kind::Picture, size, seconds: 30, lacks_ffmpeg: false, made: None, running: None }
    }
}

impl Export {
    /// From 0 to 1, while one is under way.
    pub fn progress(&self) -> Option<f32> {
        self.running.as_ref().map(|running| running.done)
    }

    pub fn cancel(&mut self) {
        self.running.iter_mut().for_each(|running| running.lifeline = None);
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
    // The screen's frame rate is chosen for the screen.
    let settings = Settings { intro: 0.0, fps: 0.0, message, ..settings.clone() };
    let size = match export.size {
        // Video needs even sides.
        Size::Window => (window.physical_size() / 2).max(UVec2::ONE) * 2,
        Size::Fixed(size) => size,
    };
    let seed = fields.iter().map(|field| field.seed).min().unwrap_or(0);
    let mut begin = || -> Result<()> {
        let (out, timing) = plan(&export, &settings, &clock)?;
        let options =
            [vec![format!("--size={}x{}", size.x, size.y), format!("--seed={seed}")], timing].concat();
        let values = Overrides::taken_from(&settings, |setting| setting != Setting::preset());
        let ((input, lifeline), courier) = (io::pipe()?, background.clone());
        let on_progress = move |done| _ = courier.deliver(move |world| note_progress(done, world));
        background.run(
            move || {
                render_child::run(&values, &out, &options, input, on_progress).map(|notices| (out, notices))
            },
            finish,
        );
        export.running = Some(Running { done: 0.0, lifeline: Some(lifeline) });
        Ok(())
    };
    notices.write(
        begin()
            .context("not exported")
            .map_or_else(|error| Notice::from_error(&error), |()| Notice::news("Exporting…")),
    );
}

/// The file, and the options that say which frames.
fn plan(export: &Export, settings: &Settings, clock: &RainClock) -> Result<(PathBuf, Vec<String>)> {
    if export.kind == Kind::Picture {
        let moment = (clock.elapsed.as_secs_f64() - clock.message_start).clamp(0.0, LATEST_MOMENT);
        return Ok((Library::Pictures.new_path("png")?, vec![format!("--at={moment:.3}")]));
    }
    ensure!(
        !tells_time(settings),
        "text that tells the time cannot repeat; take out its clock, date or countdown"
    );
    let needed = MessageCycle::new(&Settings { clock: false, ..settings.clone() }, None).seconds();
    let seconds = needed.ceil().max(export.seconds.into());
    Ok((Library::Videos.new_path("mp4")?, vec!["--loop".into(), format!("--duration={seconds}")]))
}

fn note_progress(done: f32, world: &mut World) {
    world.resource_mut::<Export>().running.iter_mut().for_each(|running| running.done = done);
    world.write_message(RequestRedraw);
}

fn finish(made: Result<(PathBuf, Vec<String>)>, world: &mut World) {
    let mut export = world.resource_mut::<Export>();
    let is_cancelled = export.running.take().is_some_and(|running| running.lifeline.is_none());
    let notice = match made.context("not exported") {
        Ok((path, notices)) => {
            let saved = format!("Saved {}", export.made.insert(path).display());
            Notice::news([vec![saved], notices].concat().join("\n"))
        }
        Err(_) if is_cancelled => Notice::news("The export was cancelled"),
        Err(error) => Notice::from_error(&error),
    };
    world.write_message(notice);
}

pub fn show_folder(export: Res<Export>, background: Res<Background>) {
    let Some(folder) = export.made.as_deref().and_then(|made| made.parent()).map(PathBuf::from) else {
        return;
    };
    background.run(
        move || Command::new(platform::FILE_MANAGER).arg(folder).status(),
        |opened, world| {
            let problem = opened.with_context(|| format!("cannot start {}", platform::FILE_MANAGER)).err();
            world.write_message_batch(problem.as_ref().map(Notice::from_error));
        },
    );
}
