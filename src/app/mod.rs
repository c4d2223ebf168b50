//! Assembles the plugins that each mode gets, and carries a mode through a failure of the GPU.

mod disk_files;
mod drill;
mod engine;
mod handover;
mod keep_awake;
mod live;
pub mod picture_sandbox;
mod recovery;
mod rehearsal;
mod watcher;

use std::{
    thread::{self, JoinHandle},
    time::Duration,
};

use bevy::{math::UVec2, text::FontCx};

pub use disk_files::DiskFiles;
pub use engine::OffscreenRain;
pub use live::run;
pub use rehearsal::rehearse;
pub use watcher::watch_for_idleness;

use crate::{config::layers::Layers, control::remote::Role, platform::HostWindow};

/// A way of raining on a display. Exports have none: see [`OffscreenRain`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    App,
    /// The app in a window, with its panel open.
    Settings(PanelUse),
    /// Covers every monitor until someone comes back.
    Saver,
    /// A screensaver inside another program's window.
    Hosted(HostWindow),
    /// Behind every window.
    Wallpaper,
}

/// What a panel that opens at the start is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PanelUse {
    App,
    /// The program ends with the panel, as a host's "Settings" button expects.
    Dialog,
    /// The same, and the running wallpaper shows each change.
    Wallpaper,
}

impl Mode {
    /// Such a mode has no UI, and runs on past a fault in the settings, since nobody would read of it.
    pub fn is_unwatched(self) -> bool {
        matches!(self, Self::Saver | Self::Hosted(_) | Self::Wallpaper)
    }

    /// Starts on the list of installed fonts that the UI needs, if there is a UI.
    fn scan_fonts(self) -> Option<JoinHandle<FontCx>> {
        (!self.is_unwatched()).then(|| thread::spawn(FontCx::default))
    }

    /// How scripts know it.
    fn role(self) -> Role {
        match self {
            Self::App | Self::Settings(_) => Role::Window,
            Self::Saver | Self::Hosted(_) => Role::Saver,
            Self::Wallpaper => Role::Wallpaper,
        }
    }
}

/// All that [`run`] needs.
pub struct Launch {
    pub mode: Mode,
    /// With the flags and the looks, but not yet the settings file.
    pub layers: Layers,
    pub seed: u64,
    /// Asks for a window of this size.
    pub size: Option<UVec2>,
    /// Spells lines from standard input.
    pub reads_pipe: bool,
    pub saves_power: bool,
    pub lose_gpu_every: Option<Duration>,
}
