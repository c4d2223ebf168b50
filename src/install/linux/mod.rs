//! The screensaver on Linux: in a host's list, or started by our own watcher.

pub mod autostart;
mod command_line;
mod hosts;
mod program_list;

use std::{io, path::Path, time::Duration};

use anyhow::{Context, Result};

use super::{InUse, USUAL_WAIT, resident};
use crate::{
    control::remote::{Call, Reply, Role, client},
    platform,
};

/// With a `wait`, or on GNOME and KDE, which run no screensavers, we watch for idleness ourselves.
pub fn install_saver(config: Option<&Path>, wait: Option<Duration>) -> Result<String> {
    let Some(wait) = wait.or(autostart::is_desktop_one_of(&["GNOME", "KDE"]).then_some(USUAL_WAIT)) else {
        return hosts::install(config);
    };
    // The watcher has no terminal, so this gives the reason if it could not work.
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
    match client::find(Role::Watcher).map(|watcher| client::call(Some(watcher), Call::Status)) {
        Some(Ok(Reply::Waits(wait))) => InUse { wait: Some(wait), ..resident::state(Role::Watcher) },
        _ if hosts::is_listed().unwrap_or(false) && platform::is_xscreensaver_running() => {
            InUse { now: true, at_login: true, wait: None }
        }
        _ => resident::state(Role::Watcher),
    }
}

fn quoted(path: &Path) -> Result<String> {
    Ok(shlex::try_quote(path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?)?
        .into_owned())
}

fn ignore_missing<T: Default>(result: io::Result<T>) -> io::Result<T> {
    result
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(T::default()) } else { Err(error) })
}
