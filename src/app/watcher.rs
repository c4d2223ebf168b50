//! `screensaver --after`: waits for idleness with no GPU and no engine, and runs the saver in a child.

use std::{
    ffi::OsString,
    process::{Child, Stdio},
    sync::mpsc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use crate::{
    control::remote::{Call, Reply, Role, client, server::Server},
    platform::{self, IdleWatch},
};

/// The longest time between two checks for idleness.
const LONGEST_POLL: Duration = Duration::from_secs(3);

/// A desktop may stall, as on waking. A desktop that has not answered for this long has gone.
const LONGEST_SILENCE: Duration = Duration::from_mins(1);

/// Starts the saver with `arguments` whenever the user has been idle for `wait`.
/// Returns when the watcher is told to quit, or when the desktop has gone.
pub fn watch_for_idleness(wait: Duration, arguments: &[OsString]) -> Result<()> {
    let mut watch = IdleWatch::new(wait)?;
    let program = platform::program_path()?;
    let _claim = client::take_over(Role::Watcher)?;
    let (quit_sender, quit_receiver) = mpsc::channel();
    let _server = Server::start(Role::Watcher, move |call| match call {
        Call::Quit if quit_sender.send(()).is_ok() => Reply::Done(Vec::new()),
        Call::Status => Reply::Waits(wait),
        _ => Reply::Refused("the watcher shows no rain, and takes only status and quit".into()),
    })?;

    let poll_interval = (wait / 4).min(LONGEST_POLL);
    let mut saver: Option<Child> = None;
    let mut was_due = false;
    let mut last_inhibited: Option<Instant> = None;
    let mut last_answer = Instant::now();
    while quit_receiver.recv_timeout(poll_interval).is_err() && last_answer.elapsed() < LONGEST_SILENCE {
        let Ok(is_idle) = watch.is_idle() else { continue };
        last_answer = Instant::now();
        if saver.as_mut().is_some_and(has_ended) {
            saver = None;
        }
        // The wait starts over when a program, such as a video player, stops holding the saver off.
        if watch.is_inhibited() {
            last_inhibited = Some(Instant::now());
        }
        let is_due = is_idle && last_inhibited.is_none_or(|last| last.elapsed() >= wait);
        // The saver starts only once in each absence, so it does not return after giving way to the lock
        // screen.
        if is_due && !was_due && saver.is_none() {
            let child = platform::as_own_program(&program).args(arguments).stdin(Stdio::null()).spawn();
            saver = Some(child.context("cannot start the saver")?);
        }
        was_due = is_due;
    }
    Ok(())
}

/// A child whose state cannot be read counts as ended.
fn has_ended(child: &mut Child) -> bool {
    !matches!(child.try_wait(), Ok(None))
}
