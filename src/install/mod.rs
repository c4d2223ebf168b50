//! Installing the program as the screensaver or the wallpaper.

pub mod host_files;
mod resident;
#[cfg_attr(windows, path = "windows/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "linux/mod.rs")]
mod system;

use std::{path::Path, time::Duration};

use anyhow::Result;
pub use system::{install_saver, saver_state, uninstall_saver};

use crate::{control::remote::Role, platform};

/// The default idle time before the screensaver starts. GNOME and KDE blank or lock the screen at five minutes.
pub const DEFAULT_IDLE_TIME: Duration = Duration::from_mins(3);

/// Whether the screensaver or the wallpaper is in use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InUse {
    /// Whether the saver or the wallpaper is in use in this session.
    pub now: bool,
    /// Whether it will be after the next login.
    pub at_login: bool,
    /// The idle time before the screensaver starts. `None` for the wallpaper, or if another program decides it.
    pub wait: Option<Duration>,
}

/// Returns a report for the user. `config` is the settings file to use in place of the default file.
pub fn install_wallpaper(config: Option<&Path>) -> Result<String> {
    platform::check_display()?;
    let advice = resident::install(Role::Wallpaper, &["wallpaper"], config)?;
    Ok(format!("Matrix Rain is now your wallpaper, and starts at each login.{advice}"))
}

pub fn uninstall_wallpaper() -> Result<String> {
    resident::uninstall(Role::Wallpaper)?;
    Ok("Matrix Rain is no longer your wallpaper.".into())
}

pub fn wallpaper_state() -> InUse {
    resident::state(Role::Wallpaper)
}
