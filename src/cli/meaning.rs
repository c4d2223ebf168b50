//! What the arguments come to, with the defaults, the environment and the settings file.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use bevy::math::UVec2;

use super::{Cli, Command, values};
use crate::{
    saver::HostWindow,
    settings::{Settings, file, layers::Layers},
};

impl Cli {
    pub fn is_saver(&self) -> bool {
        match self.command {
            None => self.root || self.window_id.is_some(),
            Some(Command::Screensaver { command: None }) => true,
            Some(_) => false,
        }
    }

    pub fn host_window(&self) -> Result<Option<HostWindow>> {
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

    pub fn size_or_1080p(&self) -> UVec2 {
        self.size.unwrap_or(UVec2::new(1920, 1080))
    }

    /// Short enough to type again.
    pub fn seed_or_random(&self) -> u64 {
        self.seed.unwrap_or_else(|| rand::random::<u32>().into())
    }

    pub fn settings_path(&self) -> Result<PathBuf> {
        self.named_settings_path()?.map_or_else(file::default_path, Ok)
    }

    pub fn named_settings_path(&self) -> Result<Option<PathBuf>> {
        Ok(self.config.as_ref().map(std::path::absolute).transpose()?)
    }

    pub fn layers(&self) -> Layers {
        Layers { flags: self.settings.0.clone(), ..Layers::default() }
    }

    /// With no folder for settings there is no file, which is no error.
    pub fn layers_with_file(&self) -> Result<Layers> {
        let file = self.settings_path().ok().map(|path| file::load(&path)).transpose()?;
        Ok(Layers { file: file.unwrap_or_default(), ..self.layers() })
    }

    /// Says so if a file that the user may expect to count will not.
    pub fn settings_surprise(&self) -> Option<String> {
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

    /// Reads a file only when one is named, so that a script gives the same result anywhere.
    pub fn scripted_settings(&self) -> Result<Settings> {
        let Some(path) = &self.config else { return Ok(self.layers().resolve()) };
        ensure!(path.exists(), "there is no settings file {}", path.display());
        Ok(self.layers_with_file()?.resolve())
    }
}
