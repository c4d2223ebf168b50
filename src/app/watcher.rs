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

const LONGEST_POLL: Duration = Duration::from_secs(3);

/// A desktop may stall, as on waking. One that is silent for this long has gone.
const LONGEST_SILENCE: Duration = Duration::from_mins(1);

/// `arguments` start the saver. This returns when it is told to quit, or the desktop goes.
pub fn watch_for_idleness(wait: Duration, arguments: &[OsString]) -> Result<()> {
    let (mut watch, program) = (IdleWatch::new(wait)?, platform::program_path()?);
    let _claim = client::take_over(Role::Watcher)?;
    let (quit, is_quit) = mpsc::channel();
    let _server = Server::start(Role::Watcher, move |call| match call {
        Call::Quit if quit.send(()).is_ok() => Reply::Done(Vec::new()),
        Call::Status => Reply::Waits(wait),
        _ => Reply::Refused("the watcher shows no rain, and takes only status and quit".into()),
    })?;

    let (mut saver, mut was_due, mut inhibited) = (None::<Child>, false, None::<Instant>);
    let mut answered = Instant::now();
    while is_quit.recv_timeout((wait / 4).min(LONGEST_POLL)).is_err() && answered.elapsed() < LONGEST_SILENCE
    {
        let Ok(is_idle) = watch.is_idle() else { continue };
        answered = Instant::now();
        saver.take_if(|saver| !matches!(saver.try_wait(), Ok(None)));
        // The wait starts over when a video stops.
        inhibited = watch.is_inhibited().then(Instant::now).or(inhibited);
        let is_due = is_idle && inhibited.is_none_or(|last| last.elapsed() >= wait);
        // Once for each spell away, so a saver that gave way to the lock screen stays gone.
        if !std::mem::replace(&mut was_due, is_due) && is_due && saver.is_none() {
            saver = Some(
                platform::as_own_program(&program)
                    .args(arguments)
                    .stdin(Stdio::null())
                    .spawn()
                    .context("cannot start the saver")?,
            );
        }
    }
    Ok(())
}
