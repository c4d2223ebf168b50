//! What stays running in the background, now and from each login: the wallpaper, and the saver's watcher.

use std::{
    ffi::OsString,
    path::Path,
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};

use super::{InUse, system::autostart};
use crate::{
    control::remote::{Role, client},
    platform,
};

const START_PATIENCE: Duration = Duration::from_secs(30);
const START_POLL: Duration = Duration::from_millis(50);

/// Starts the program with these `words`, and sets it to start at login. If either fails, neither is left done.
/// Returns what is left for the user to do.
pub fn install(role: Role, words: &[&str], config: Option<&Path>) -> Result<String> {
    let was_installed = autostart::has(role);
    let installed = start_and_add(role, words, config);
    if installed.is_err() && !was_installed {
        // On Windows, this takes away the copy of the program.
        _ = autostart::remove(role);
    }
    installed
}

fn start_and_add(role: Role, words: &[&str], config: Option<&Path>) -> Result<String> {
    let config = config.into_iter().flat_map(|path| ["--config".into(), path.into()]);
    let arguments: Vec<OsString> = words.iter().map(OsString::from).chain(config).collect();
    let program = autostart::lasting_program()?;
    client::dismiss(role);
    let mut command = platform::as_own_program(&program);
    command.args(&arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let (mut child, started) =
        (platform::detach(&mut command).spawn().context("cannot start it")?, Instant::now());
    while client::find(role).is_none() {
        if child.try_wait()?.is_some() || started.elapsed() >= START_PATIENCE {
            _ = child.kill().and_then(|()| child.wait());
            let words = arguments.join(" ".as_ref());
            bail!(
                "it did not start, so nothing was installed; to see why, run `matrix-rain {}`",
                words.display()
            );
        }
        thread::sleep(START_POLL);
    }
    // Or it would linger as a zombie for as long as the panel that started it.
    thread::spawn(move || child.wait());
    autostart::add(role, &program, &arguments)
        .inspect_err(|_| client::dismiss(role))
        .context("nothing was installed")
}

pub fn uninstall(role: Role) -> Result<()> {
    client::dismiss(role);
    autostart::remove(role)
}

pub fn state(role: Role) -> InUse {
    InUse { now: client::find(role).is_some(), at_login: autostart::has(role), wait: None }
}
