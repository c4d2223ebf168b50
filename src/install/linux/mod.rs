//! The screensaver on Linux: in a host's list, or started by our own idle watcher.

pub mod autostart;
mod command_line;
mod hosts;
mod program_list;

use std::{io, path::Path, time::Duration};

use anyhow::{Context, Result};

use super::{DEFAULT_IDLE_TIME, InUse, resident};
use crate::{
    control::remote::{Call, Reply, Role, client},
    platform,
};

/// Installs our own idle watcher if a `wait` is given, or on GNOME and KDE, which run no screensavers.
/// Otherwise adds the program to the hosts' lists. Returns a report for the user.
pub fn install_saver(config: Option<&Path>, wait: Option<Duration>) -> Result<String> {
    let wait = match wait {
        Some(wait) => wait,
        None if autostart::is_desktop_one_of(&["GNOME", "KDE"]) => DEFAULT_IDLE_TIME,
        None => return hosts::install(config),
    };
    // The watcher has no terminal for its errors, so check here that this desktop reports idleness.
    platform::IdleWatch::new(wait)?;
    let minutes = (wait.as_secs_f64() / 60.0).to_string();
    let advice = resident::install(Role::Watcher, &["screensaver", "--after", &minutes], config)?;
    Ok(format!(
        "Matrix Rain is now your screensaver, after {minutes} minutes. The desktop's own blanking and lock still apply.{advice}"
    ))
}

pub fn uninstall_saver() -> Result<String> {
    resident::uninstall(Role::Watcher)?;
    hosts::uninstall()
}

pub fn saver_state() -> InUse {
    if let Some(watcher) = client::find(Role::Watcher)
        && let Ok(Reply::Waits(wait)) = client::call(Some(watcher), Call::Status)
    {
        return InUse { wait: Some(wait), ..resident::state(Role::Watcher) };
    }
    if hosts::is_listed().unwrap_or(false) && platform::is_xscreensaver_running() {
        return InUse { now: true, at_login: true, wait: None };
    }
    resident::state(Role::Watcher)
}

/// Quotes `path` for a shell.
fn quoted(path: &Path) -> Result<String> {
    let text = path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?;
    Ok(shlex::try_quote(text)?.into_owned())
}

/// Turns the error for a missing file into a default value.
fn ignore_missing<T: Default>(result: io::Result<T>) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(T::default()),
        other => other,
    }
}
