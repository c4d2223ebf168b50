//! Runs the command that was asked for.

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
    process::ExitCode,
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use bevy::{
    app::App,
    log::{Level, LogPlugin},
};

use super::{Cli, Command, ConfigCommand, RenderArgs, Setup, documents, flags, info, remote};
use crate::{
    app::{self, DiskFiles, Launch, Mode, OffscreenRain, picture_sandbox},
    config::{looks::Looks, manual, save},
    content::loader::Loader,
    export::{self, Job, bench},
    install,
    platform::terminal::complain,
};

pub fn run(cli: &Cli) -> Result<ExitCode> {
    // Quiet unless RUST_LOG asks: whatever a user can act on is reported in our own words.
    App::new().add_plugins(LogPlugin { filter: "off".into(), level: Level::WARN, ..LogPlugin::default() });
    if io::stderr().is_terminal() {
        cli.settings_surprise().inspect(|surprise| complain(surprise));
    }
    if let Some(note) = cli.settings.values.iter().find_map(|(setting, value)| flags::note_on(setting, value))
    {
        complain(note);
    }
    if let Some(mode) = cli.mode()? {
        let Cli { size, lose_gpu_every, .. } = *cli;
        return app::run(Launch {
            mode,
            layers: cli.layers(),
            seed: cli.seed_or_random(),
            size,
            reads_pipe: cli.settings.reads_pipe,
            saves_power: !cli.no_power_saving,
            lose_gpu_every,
        });
    }
    match output_of(cli)?.trim_end().lines().try_for_each(|line| writeln!(io::stdout(), "{line}")) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Runs a command that needs no display, and returns what it prints.
fn output_of(cli: &Cli) -> Result<String> {
    Ok(match &cli.command {
        Some(Command::Render(render)) => {
            export::render(job_of(render, cli), cli.scripted_settings()?, !cli.no_power_saving)?
        }
        &Some(Command::Bench { json, frames, wallpaper }) => {
            let mode = if wallpaper { Mode::Wallpaper } else { Mode::App };
            let rain = OffscreenRain {
                settings: cli.scripted_settings()?,
                size: cli.size_or_1080p(),
                seed: cli.seed.unwrap_or(1),
                files: DiskFiles::Sandboxed,
                saves_power: !cli.no_power_saving,
            };
            let report = bench::run(mode, rain, frames)?;
            if json { report.to_json()? } else { report.to_string() }
        }
        Some(Command::Config { command }) => config(cli, *command)?,
        Some(Command::Screensaver { command: Some(Setup::Install), after }) => {
            install::install_saver(installed_config(cli)?, *after)?
        }
        Some(Command::Screensaver { command: Some(Setup::Uninstall), .. }) => install::uninstall_saver()?,
        Some(Command::Screensaver { command: None, after: Some(wait) }) => {
            cli.layers().check_look()?;
            app::watch_for_idleness(*wait, &cli.saver_arguments()).map(|()| String::new())?
        }
        Some(Command::Wallpaper { command: Some(Setup::Install) }) => {
            install::install_wallpaper(installed_config(cli)?)?
        }
        Some(Command::Wallpaper { command: Some(Setup::Uninstall) }) => install::uninstall_wallpaper()?,
        Some(Command::Remote(command)) => {
            cli.refuse_settings(|flags| {
                format!(
                    "{flags} is for starting a rain; change a running one as in `matrix-rain set color amber`"
                )
            })?;
            remote::run(command)?
        }
        Some(Command::DecodePicture) => picture_sandbox::serve().map(|()| String::new())?,
        Some(Command::Licenses) => documents::LICENSES.into(),
        Some(Command::Info) => info::report(cli),
        Some(Command::Generate { document }) => documents::generate(*document)?,
        Some(Command::Looks) => {
            let folder = Looks::folder_beside(&cli.settings_path()?);
            format!("{}\nYour own go in {}", manual::list_of(&cli.layers().looks), folder.display())
        }
        None
        | Some(
            Command::Nothing
            | Command::Settings { .. }
            | Command::Screensaver { .. }
            | Command::Wallpaper { .. },
        ) => String::new(),
    })
}

fn job_of(render: &RenderArgs, cli: &Cli) -> Job {
    let RenderArgs { ref out, at, duration, looped, outro, stinger, alpha, force, supervised } = *render;
    let (out, size, seed) = (out.clone(), cli.size_or_1080p(), cli.seed_or_random());
    Job { out, size, seed, at, duration, looped, outro, stinger, alpha, force, supervised }
}

/// The settings file to install with, if one is named.
fn installed_config(cli: &Cli) -> Result<Option<&Path>> {
    ensure!(cli.size.is_none() && cli.seed.is_none(), "what is installed takes no --size or --seed");
    cli.refuse_settings(|flags| {
        format!(
            "what is installed uses your saved settings, not {flags}; save them with `matrix-rain settings`"
        )
    })?;
    cli.layers_with_file().context("nothing was installed")?;
    Ok(cli.config.as_deref())
}

fn config(cli: &Cli, command: ConfigCommand) -> Result<String> {
    let path = cli.settings_path()?;
    Ok(match command {
        ConfigCommand::Path => path.display().to_string(),
        ConfigCommand::Show => {
            let layers = cli.layers_with_file()?;
            let (settings, mut loader) = (layers.resolve(), Loader::new(Arc::new(DiskFiles::Sandboxed)));
            loader.load_all(&settings)?;
            for warning in loader.warnings(&settings) {
                complain(warning.text);
            }
            manual::commented_file(&layers)
        }
        ConfigCommand::Reset => match save::reset(&path)? {
            Some(backup) => {
                format!("Settings are back to the defaults. The old file is now {}", backup.display())
            }
            None => format!("Settings are already the defaults: there is no {}", path.display()),
        },
    })
}
