//! Installs a process that runs in the background, now and after each login: the wallpaper or the idle watcher.

use std::{
    ffi::OsString,
    path::Path,
    process::{Child, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};

use super::{InUse, system::autostart};
use crate::{
    control::remote::{Role, client},
    platform,
};

const START_TIMEOUT: Duration = Duration::from_secs(30);
const START_POLL: Duration = Duration::from_millis(50);

/// Starts the program with `subcommand`, and sets it to start at login. If either step fails, both are undone.
/// Returns advice on what the user still has to do.
pub fn install(role: Role, subcommand: &[&str], config: Option<&Path>) -> Result<String> {
    let was_installed = autostart::has(role);
    let installed = start_and_add(role, subcommand, config);
    if was_installed {
        return installed.context("the earlier install remains, but may not run again until you next log in");
    }
    if installed.is_err() {
        // On Windows, this deletes the copy of the program. The first error is the one to report.
        autostart::remove(role).ok();
    }
    installed
}

fn start_and_add(role: Role, subcommand: &[&str], config: Option<&Path>) -> Result<String> {
    let mut arguments: Vec<OsString> = subcommand.iter().map(OsString::from).collect();
    if let Some(path) = config {
        arguments.push("--config".into());
        arguments.push(path.into());
    }
    let program = autostart::program_for_login()?;
    client::quit_others(role);
    let mut child = start(role, &program, &arguments)?;
    // A child that nobody waits for would stay a zombie for as long as the panel that started it runs.
    thread::spawn(move || child.wait());
    let added = autostart::add(role, &program, &arguments);
    if added.is_err() {
        client::quit_others(role);
    }
    added.context("nothing was installed")
}

/// Starts `program` detached, and waits until its control socket can be found.
fn start(role: Role, program: &Path, arguments: &[OsString]) -> Result<Child> {
    let mut command = platform::as_own_program(program);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = platform::detach(&mut command).spawn().context("cannot start it")?;
    let started = Instant::now();
    while client::find(role).is_none() {
        if child.try_wait()?.is_some() || started.elapsed() >= START_TIMEOUT {
            if child.kill().is_ok() {
                child.wait().ok();
            }
            let command_line = arguments.join(" ".as_ref());
            bail!(
                "it did not start, so nothing was installed; to see why, run `matrix-rain {}`",
                command_line.display()
            );
        }
        thread::sleep(START_POLL);
    }
    Ok(child)
}

pub fn uninstall(role: Role) -> Result<()> {
    client::quit_others(role);
    autostart::remove(role)
}

pub fn state(role: Role) -> InUse {
    InUse { now: client::find(role).is_some(), at_login: autostart::has(role), wait: None }
}
