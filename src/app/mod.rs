//! Assembles the plugins that each mode gets, and recovers from a failure of the GPU.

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

/// How the rain is shown on a display. An export has no mode: see [`OffscreenRain`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    App,
    /// The app in a window, with its panel open.
    Settings(PanelUse),
    /// Covers every monitor until the user comes back.
    Saver,
    /// A screensaver inside another program's window.
    Hosted(HostWindow),
    /// Draws on the desktop, behind every window.
    Wallpaper,
}

/// Why the panel is open at the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PanelUse {
    /// The app runs on after the panel closes.
    App,
    /// The program ends with the panel, as a host's "Settings" button expects.
    Dialog,
    /// The program ends with the panel, and the running wallpaper shows each change.
    Wallpaper,
}

impl Mode {
    /// An unwatched mode has no UI. It runs on past a fault in the settings, since nobody would read the
    /// error.
    pub fn is_unattended(self) -> bool {
        matches!(self, Self::Saver | Self::Hosted(_) | Self::Wallpaper)
    }

    /// If this mode has a UI, starts a thread that lists the installed fonts for the UI.
    fn scan_fonts(self) -> Option<JoinHandle<FontCx>> {
        (!self.is_unattended()).then(|| thread::spawn(FontCx::default))
    }

    /// The role by which scripts address this mode.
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
    /// Holds the flags and the looks. The settings file has not been read yet.
    pub layers: Layers,
    pub seed: u64,
    /// Asks for a window of this size.
    pub size: Option<UVec2>,
    /// Whether lines from standard input are shown as messages.
    pub reads_pipe: bool,
    pub saves_power: bool,
    /// Destroys the GPU device after each such period of drawing, to test recovery.
    pub lose_gpu_every: Option<Duration>,
}
