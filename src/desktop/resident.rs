//! What stays running in the background, now and from each login: the wallpaper, and the saver's watcher.

use std::{
    env,
    ffi::OsString,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

use super::system::autostart;
use crate::{
    control::remote::{Role, client},
    platform,
};

const START_PATIENCE: Duration = Duration::from_secs(30);
const START_POLL: Duration = Duration::from_millis(50);

/// Starts the program with `arguments`. Only if that works is it also set to start at login.
/// Returns what is left for the user to do.
pub fn install(role: Role, arguments: &[OsString]) -> Result<String> {
    let program = env::current_exe()?;
    let mut command = Command::new(&program);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    client::dismiss(role);
    let (mut child, started) =
        (platform::detach(&mut command).spawn().context("cannot start it")?, Instant::now());
    while !client::is_running(role) {
        let words = arguments.join(" ".as_ref());
        ensure!(
            child.try_wait()?.is_none() && started.elapsed() < START_PATIENCE,
            "it did not start, so nothing was installed; to see why, run `matrix-rain {}`",
            words.display()
        );
        thread::sleep(START_POLL);
    }
    autostart::add(role, &program, arguments)
}

pub fn uninstall(role: Role) -> Result<()> {
    client::dismiss(role);
    autostart::remove(role)
}
