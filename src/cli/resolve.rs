//! Combines the parsed arguments with the defaults, the environment and the settings file.

use std::{ffi::OsString, path::PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use bevy::math::UVec2;

use super::{Cli, Command, values};
use crate::{
    app::{Mode, PanelUse},
    config::{file, layers::Layers},
    control::pipe,
    platform::HostWindow,
    settings::Settings,
};

impl Cli {
    /// The mode in which to show the rain on a display. `None` for a command that shows no rain.
    pub fn mode(&self) -> Result<Option<Mode>> {
        Ok(match (&self.command, self.host_window()?) {
            (None | Some(Command::Screensaver { command: None, after: None }), Some(window)) => {
                Some(Mode::Hosted(window))
            }
            (None, None) => Some(Mode::App),
            (Some(Command::Screensaver { command: None, after: None }), None) => Some(Mode::Saver),
            (Some(Command::Wallpaper { command: None }), _) => Some(Mode::Wallpaper),
            (Some(Command::Settings { for_wallpaper: true, .. }), _) => {
                Some(Mode::Settings(PanelUse::Wallpaper))
            }
            (Some(Command::Settings { then_quit: true, .. }), _) => Some(Mode::Settings(PanelUse::Dialog)),
            (Some(Command::Settings { .. }), _) => Some(Mode::Settings(PanelUse::App)),
            _ => None,
        })
    }

    /// The other program's window to draw in, from `--window-id` or `--root`.
    fn host_window(&self) -> Result<Option<HostWindow>> {
        if let Some(id) = self.window_id {
            return Ok(Some(HostWindow::Id(id)));
        }
        if !self.root {
            return Ok(None);
        }
        let Ok(text) = std::env::var("XSCREENSAVER_WINDOW") else {
            return Ok(Some(HostWindow::Root));
        };
        let id = values::window_id(&text).map_err(|cause| anyhow!(cause)).context("XSCREENSAVER_WINDOW")?;
        Ok(Some(HostWindow::Id(id)))
    }

    pub(super) fn size_or_1080p(&self) -> UVec2 {
        self.size.unwrap_or(UVec2::new(1920, 1080))
    }

    /// A random seed has only 32 bits, so that it is short enough to type again.
    pub(super) fn seed_or_random(&self) -> u64 {
        self.seed.unwrap_or_else(|| rand::random::<u32>().into())
    }

    pub(super) fn settings_path(&self) -> Result<PathBuf> {
        self.config.clone().or_else(file::default_path).context(file::NO_FOLDER)
    }

    /// The flags and the looks, without the settings file. It is not an error if there is no settings folder.
    pub fn layers(&self) -> Layers {
        Layers::new(self.settings_path().ok(), self.settings.values.clone())
    }

    pub(super) fn layers_with_file(&self) -> Result<Layers> {
        let mut layers = self.layers();
        layers.reload()?;
        layers.check_look()?;
        Ok(layers)
    }

    /// The arguments of a screensaver that has this run's settings and starts at once.
    pub(super) fn saver_arguments(&self) -> Vec<OsString> {
        let mut arguments = vec![OsString::from("screensaver")];
        for (setting, value) in self.settings.values.iter() {
            arguments.push(format!("--{}={value}", setting.name()).into());
        }
        if self.no_power_saving {
            arguments.push("--no-power-saving".into());
        }
        if let Some(seed) = self.seed {
            arguments.push(format!("--seed={seed}").into());
        }
        if let Some(path) = &self.config {
            arguments.push("--config".into());
            arguments.push(path.into());
        }
        arguments
    }

    /// Fails if any setting was given as a flag, for a command that takes none. `error_for` is handed those
    /// flags, and returns the error's text.
    pub(super) fn refuse_settings(&self, error_for: impl FnOnce(String) -> String) -> Result<()> {
        let flags = Layers::new(None, self.settings.values.clone()).flags_in_force().join(" ");
        if flags.is_empty() { Ok(()) } else { Err(anyhow!(error_for(flags))) }
    }

    /// A note for the user, if a settings file that they may expect to be used will not be.
    pub(super) fn settings_file_note(&self) -> Option<String> {
        let path = self.settings_path().ok()?;
        let is_scripted = matches!(self.command, Some(Command::Render(_) | Command::Bench { .. }));
        let is_named = self.config.is_some();
        if is_scripted && !is_named && path.exists() {
            Some(format!("your saved settings apply only with --config {}", path.display()))
        } else if !is_scripted && is_named && !path.exists() {
            Some(format!("there is no {} yet, so the defaults apply", path.display()))
        } else {
            None
        }
    }

    /// The settings for `render` and `bench`. The settings file is read only if `--config` names it, so that
    /// a script gives the same result anywhere.
    pub(super) fn scripted_settings(&self) -> Result<Settings> {
        let layers = match &self.config {
            Some(path) if !path.exists() => bail!("there is no settings file {}", path.display()),
            Some(_) => self.layers_with_file()?,
            None => self.layers(),
        };
        layers.check_look()?;
        let mut settings = layers.resolve();
        if self.settings.reads_pipe {
            settings.message = pipe::read_message(std::io::stdin().lock())?;
        }
        Ok(settings)
    }
}
