//! Assembles the modes that rain on a screen: the app and the screensaver.

use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use bevy::prelude::*;

use crate::{
    artwork::with_content_of,
    cli::Cli,
    display::{DisplayMode, DisplayPlugin, Role, WindowedSize},
    engine,
    input::{Action, InputPlugin},
    outcome::{Failure, Notice, complain},
    platform,
    render::{drill::DrillPlugin, gpu::Output, particles, recovery},
    saver,
    settings::Settings,
    tuning::{self, reload::SettingsPath},
    ui::{self, panel::QuitWithPanel},
    workarounds,
};

/// The largest texture that most GPUs can make.
const MOST_WINDOW_SIDE: u32 = 16_384;

pub enum Start {
    Rain,
    Panel { then_quit: bool },
}

pub fn app(cli: &Cli, start: Start) -> Result<()> {
    ensure!(
        cli.size.is_none_or(|size| size.max_element() <= MOST_WINDOW_SIDE),
        "a window can be at most {MOST_WINDOW_SIDE} pixels a side"
    );
    let has_terminal = io::stderr().is_terminal();
    if has_terminal {
        // A fault in the file is named before any lack of a display.
        cli.layers_with_file()?;
    }
    let mut app = living_app(cli, !has_terminal)?;
    let windowed = app.world().resource::<Settings>().windowed
        || cli.size.is_some()
        || matches!(start, Start::Panel { .. });
    app.insert_resource(DisplayMode::new(windowed))
        .insert_resource(WindowedSize(cli.size))
        .add_plugins(DisplayPlugin { role: Role::App, seed: cli.seed_or_random() })
        .add_plugins((InputPlugin, tuning::hotkeys::plugin, particles::plugin, ui::plugin));
    if let Start::Panel { then_quit } = start {
        app.world_mut().write_message(Action::OpenPanel);
        if then_quit {
            app.insert_resource(QuitWithPanel);
        }
    }
    run(app)
}

pub fn screensaver(cli: &Cli) -> Result<()> {
    let host = cli.host_window()?.map(saver::Host::attach).transpose()?;
    let mut app = living_app(cli, true)?;
    if app.world().resource::<Settings>().particles {
        app.add_plugins(particles::plugin);
    }
    match host {
        Some(host) => saver::hosted::embed(&mut app, host, cli.seed_or_random())?,
        None => {
            _ = app.add_plugins((
                DisplayPlugin { role: Role::Screensaver, seed: cli.seed_or_random() },
                saver::dismiss::plugin,
                saver::foreground::plugin,
            ))
        }
    }
    run(app)
}

/// If `forgiving`, the rain runs without whatever in the settings file cannot be used.
fn living_app(cli: &Cli, forgiving: bool) -> Result<App> {
    platform::check_display()?;
    let (layers, problem) = match cli.layers_with_file() {
        Err(cause) if forgiving => (cli.layers(), Some(cause)),
        layers => (layers?, None),
    };
    let mut app = match engine::app(layers.resolve(), Output::Screen) {
        // Tuning asks for the file's content again in the first frame, and reports the refusal.
        Err(_) if forgiving => {
            engine::app(with_content_of(cli.layers().resolve(), layers.resolve()), Output::Screen)
        }
        app => app,
    }?;
    app.insert_resource(layers)
        .add_plugins((tuning::plugin, tuning::reload::plugin))
        .add_plugins((recovery::plugin, workarounds::recovery_plugin));
    if let Ok(path) = cli.settings_path() {
        app.insert_resource(SettingsPath(path));
    }
    if let Some(interval) = cli.lose_gpu_every {
        app.add_plugins(DrillPlugin(interval));
    }
    if let Some(cause) = problem {
        if !cli.is_saver() {
            complain(format_args!("{cause:#}"));
        }
        app.world_mut().write_message(Notice::problem(&cause));
    }
    Ok(app)
}

fn run(mut app: App) -> Result<()> {
    let failure = app.world().resource::<Failure>().clone();
    app.run();
    failure.check()
}
