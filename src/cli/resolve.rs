//! What the arguments come to, with the defaults, the environment and the settings file.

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
    /// How it is to rain on a display, if it is.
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

    fn host_window(&self) -> Result<Option<HostWindow>> {
        let given = || {
            std::env::var("XSCREENSAVER_WINDOW")
                .ok()
                .map(|id| values::window_id(&id).map_err(|cause| anyhow!(cause)))
        };
        Ok(match self.window_id {
            Some(id) => Some(HostWindow::Id(id)),
            None if self.root => Some(
                given().transpose().context("XSCREENSAVER_WINDOW")?.map_or(HostWindow::Root, HostWindow::Id),
            ),
            None => None,
        })
    }

    pub(super) fn size_or_1080p(&self) -> UVec2 {
        self.size.unwrap_or(UVec2::new(1920, 1080))
    }

    /// Short enough to type again.
    pub(super) fn seed_or_random(&self) -> u64 {
        self.seed.unwrap_or_else(|| rand::random::<u32>().into())
    }

    pub(super) fn settings_path(&self) -> Result<PathBuf> {
        self.config.clone().or_else(file::default_path).context(file::NO_FOLDER)
    }

    /// The flags and the looks, without the settings file. Having no folder for them is no error.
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
        let flags =
            self.settings.values.iter().map(|(setting, value)| format!("--{}={value}", setting.name()));
        let words = ["screensaver".into()]
            .into_iter()
            .chain(flags)
            .chain(self.no_power_saving.then(|| "--no-power-saving".into()))
            .chain(self.seed.map(|seed| format!("--seed={seed}")));
        words
            .map(OsString::from)
            .chain(self.config.iter().flat_map(|path| ["--config".into(), path.into()]))
            .collect()
    }

    /// For a command that takes none. `instead` says what to do with them.
    pub(super) fn refuse_settings(&self, instead: impl FnOnce(String) -> String) -> Result<()> {
        let flags = Layers::new(None, self.settings.values.clone()).flags_in_force().join(" ");
        if flags.is_empty() { Ok(()) } else { Err(anyhow!(instead(flags))) }
    }

    /// Says so if a file that the user may expect to count will not.
    pub(super) fn settings_surprise(&self) -> Option<String> {
        let path = self.settings_path().ok()?;
        let is_scripted = matches!(self.command, Some(Command::Render(_) | Command::Bench { .. }));
        match (is_scripted, self.config.is_some(), path.exists()) {
            (true, false, true) => {
                Some(format!("your saved settings apply only with --config {}", path.display()))
            }
            (false, true, false) => {
                Some(format!("there is no {} yet, so the defaults apply", path.display()))
            }
            _ => None,
        }
    }

    /// Reads the settings file only when it is named, so that a script gives the same result anywhere.
    pub(super) fn scripted_settings(&self) -> Result<Settings> {
        let layers = match &self.config {
            Some(path) if !path.exists() => bail!("there is no settings file {}", path.display()),
            Some(_) => self.layers_with_file()?,
            None => self.layers(),
        };
        let settings = layers.check_look().map(|()| layers.resolve())?;
        Ok(if self.settings.reads_pipe {
            Settings { message: pipe::read_message(std::io::stdin().lock())?, ..settings }
        } else {
            settings
        })
    }
}
