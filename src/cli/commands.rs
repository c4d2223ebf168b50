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
    export::{self, ExportJob, bench},
    install,
    platform::terminal::complain,
};

pub fn run(cli: &Cli) -> Result<ExitCode> {
    // Logging is off unless RUST_LOG is set. Anything that a user can act on is reported in our own words.
    App::new().add_plugins(LogPlugin { filter: "off".into(), level: Level::WARN, ..LogPlugin::default() });
    print_notes(cli);
    if let Some(mode) = cli.mode()? {
        return app::run(Launch {
            mode,
            layers: cli.layers(),
            seed: cli.seed_or_random(),
            size: cli.size,
            reads_pipe: cli.settings.reads_pipe,
            saves_power: !cli.no_power_saving,
            lose_gpu_every: cli.lose_gpu_every,
        });
    }
    match print_lines(&output_of(cli)?) {
        // A broken pipe is not a failure: the reader, such as `head`, has all that it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Tells the user about arguments that may not do what they expect.
fn print_notes(cli: &Cli) {
    if io::stderr().is_terminal()
        && let Some(note) = cli.settings_file_note()
    {
        complain(note);
    }
    let first_note = cli.settings.values.iter().find_map(|(setting, value)| flags::note_on(setting, value));
    if let Some(note) = first_note {
        complain(note);
    }
}

fn print_lines(output: &str) -> io::Result<()> {
    for line in output.trim_end().lines() {
        writeln!(io::stdout(), "{line}")?;
    }
    Ok(())
}

/// Runs a command that needs no display, and returns what it prints.
fn output_of(cli: &Cli) -> Result<String> {
    Ok(match &cli.command {
        Some(Command::Render(render)) => {
            export::render(export_job(render, cli), cli.scripted_settings()?, !cli.no_power_saving)?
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
        Some(Command::Config { command }) => run_config(cli, *command)?,
        Some(Command::Screensaver { command: Some(Setup::Install), after }) => {
            install::install_saver(config_to_install(cli)?, *after)?
        }
        Some(Command::Screensaver { command: Some(Setup::Uninstall), .. }) => install::uninstall_saver()?,
        Some(Command::Screensaver { command: None, after: Some(wait) }) => {
            cli.layers().check_look()?;
            app::watch_for_idleness(*wait, &cli.saver_arguments())?;
            String::new()
        }
        Some(Command::Wallpaper { command: Some(Setup::Install) }) => {
            install::install_wallpaper(config_to_install(cli)?)?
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
        Some(Command::DecodePicture) => {
            picture_sandbox::serve()?;
            String::new()
        }
        Some(Command::Licenses) => documents::LICENSES.into(),
        Some(Command::Info) => info::report(cli),
        Some(Command::Generate { document }) => documents::generate(*document)?,
        Some(Command::Looks) => {
            let folder = Looks::folder_beside(&cli.settings_path()?);
            format!("{}\nYour own go in {}", manual::list_looks(&cli.layers().looks), folder.display())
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

fn export_job(render: &RenderArgs, cli: &Cli) -> ExportJob {
    let RenderArgs { ref out, at, duration, looped, outro, stinger, alpha, force, supervised } = *render;
    let out = out.clone();
    let size = cli.size_or_1080p();
    let seed = cli.seed_or_random();
    ExportJob { out, size, seed, at, duration, looped, outro, stinger, alpha, force, supervised }
}

/// Checks the arguments of an install, and returns the settings file that `--config` names, if any.
fn config_to_install(cli: &Cli) -> Result<Option<&Path>> {
    ensure!(cli.size.is_none() && cli.seed.is_none(), "what is installed takes no --size or --seed");
    cli.refuse_settings(|flags| {
        format!(
            "what is installed uses your saved settings, not {flags}; save them with `matrix-rain settings`"
        )
    })?;
    cli.layers_with_file().context("nothing was installed")?;
    Ok(cli.config.as_deref())
}

/// Runs a `config` subcommand, and returns what it prints.
fn run_config(cli: &Cli, command: ConfigCommand) -> Result<String> {
    let path = cli.settings_path()?;
    Ok(match command {
        ConfigCommand::Path => path.display().to_string(),
        ConfigCommand::Show => {
            let layers = cli.layers_with_file()?;
            let settings = layers.resolve();
            let mut loader = Loader::new(Arc::new(DiskFiles::Sandboxed));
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
