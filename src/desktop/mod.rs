//! Installing into the desktop, as its screensaver or its wallpaper.

pub mod host_files;
mod resident;
#[cfg_attr(windows, path = "windows/mod.rs")]
#[cfg_attr(not(windows), path = "unix/mod.rs")]
mod system;

use std::{ffi::OsString, path::Path, time::Duration};

use anyhow::Result;

use crate::{control::remote::Role, platform};

/// GNOME and KDE blank or lock the screen at five minutes.
const USUAL_WAIT: Duration = Duration::from_mins(3);

/// `config` is the settings file, if not the usual one. With a `wait`, or on a desktop with no
/// screensaver host, we watch for idleness ourselves.
pub fn install_saver(config: Option<&Path>, wait: Option<Duration>) -> Result<String> {
    let Some(wait) = wait.or(system::lacks_saver_host().then_some(USUAL_WAIT)) else {
        return system::install(config);
    };
    // The watcher has no terminal, so this gives the reason if it could not work.
    platform::IdleWatch::new(wait)?;
    let minutes = (wait.as_secs_f64() / 60.0).to_string();
    let advice = resident::install(Role::Watcher, &arguments(&["screensaver", "--after", &minutes], config))?;
    Ok(format!(
        "Matrix Rain is now your screensaver, after {minutes} minutes. The desktop's own blanking and lock still apply.{advice}"
    ))
}

pub fn uninstall_saver() -> Result<String> {
    resident::uninstall(Role::Watcher)?;
    system::uninstall()
}

pub fn install_wallpaper(config: Option<&Path>) -> Result<String> {
    platform::check_display()?;
    let advice = resident::install(Role::Wallpaper, &arguments(&["wallpaper"], config))?;
    Ok(format!("Matrix Rain is now your wallpaper, and starts at each login.{advice}"))
}

pub fn uninstall_wallpaper() -> Result<String> {
    resident::uninstall(Role::Wallpaper).map(|()| "Matrix Rain is no longer your wallpaper.".into())
}

fn arguments(words: &[&str], config: Option<&Path>) -> Vec<OsString> {
    let config = config.into_iter().flat_map(|path| ["--config".into(), path.into()]);
    words.iter().map(OsString::from).chain(config).collect()
}
