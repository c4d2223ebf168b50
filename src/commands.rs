//! Runs the command that was asked for.

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, ensure};
use bevy::{app::App, log::LogPlugin};

use crate::{
    artwork::Artwork,
    bench,
    cli::{Cli, Command, ConfigCommand, RenderArgs, SaverCommand, documents},
    export::{self, Request},
    info,
    live::{self, Start},
    outcome::complain,
    saver,
    settings::{manual, save},
};

pub fn run(cli: Cli) -> Result<()> {
    // Quiet unless RUST_LOG asks: whatever a user can act on is reported in our own words.
    App::new().add_plugins(LogPlugin { filter: "off".into(), ..LogPlugin::default() });
    if io::stderr().is_terminal() {
        cli.settings_surprise().inspect(|surprise| complain(surprise));
    }
    let text = match &cli.command {
        None if !cli.is_saver() => return live::app(&cli, Start::Rain),
        None | Some(Command::Screensaver { command: None }) => return live::screensaver(&cli),
        Some(Command::Settings { then_quit }) => {
            return live::app(&cli, Start::Panel { then_quit: *then_quit });
        }
        &Some(Command::Render(RenderArgs { ref out, at, duration, looped, alpha, force })) => {
            let (size, seed) = (cli.size_or_1080p(), cli.seed_or_random());
            let request = Request { out: out.clone(), size, seed, at, duration, looped, alpha, force };
            return export::render(request, cli.scripted_settings()?);
        }
        &Some(Command::Bench { json, frames }) => {
            let report =
                bench::run(cli.scripted_settings()?, cli.size_or_1080p(), cli.seed.unwrap_or(1), frames)?;
            if json { report.to_json()? } else { report.to_string() }
        }
        Some(Command::Config { command }) => config(&cli, *command)?,
        Some(Command::Screensaver { command: Some(SaverCommand::Install) }) => {
            let flags = cli.layers().flags_in_force().join(" ");
            ensure!(
                flags.is_empty(),
                "the screensaver uses your saved settings, not {flags}; save them with `matrix-rain settings`"
            );
            saver::install(cli.named_settings_path()?.as_deref())?
        }
        Some(Command::Screensaver { command: Some(SaverCommand::Uninstall) }) => saver::uninstall()?,
        Some(Command::Info) => info::report(&cli),
        Some(Command::Generate { document }) => documents::generate(*document)?,
        Some(Command::Nothing) => return Ok(()),
    };
    match writeln!(io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}

fn config(cli: &Cli, command: ConfigCommand) -> Result<String> {
    let path = cli.settings_path()?;
    Ok(match command {
        ConfigCommand::Path => path.display().to_string(),
        ConfigCommand::Show => {
            let settings = cli.layers_with_file()?.resolve();
            Artwork::default().updated(&settings)?;
            manual::commented_file(&settings)
        }
        ConfigCommand::Reset => match save::reset(&path)? {
            Some(backup) => {
                format!("Settings are back to the defaults. The old file is now {}", backup.display())
            }
            None => format!("Settings are already the defaults: there is no {}", path.display()),
        },
    })
}
