//! Finds a running rain, and calls it.

use std::{
    fmt,
    io::BufReader,
    str::FromStr,
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use interprocess::local_socket::Stream;

use super::{Call, Reply, Role, endpoint::Endpoint, receive, send};
use crate::platform::sole_instance::SoleInstance;

/// For a first answer. A change that has been taken is then waited for, since every load has its own limit.
const PATIENCE: Duration = Duration::from_secs(10);
/// For another process that has a role but is still starting, and so cannot yet be told to end.
const RIVAL_PATIENCE: Duration = Duration::from_secs(30);
const ENDING_POLL: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug)]
pub enum Target {
    Role(Role),
    Process(u32),
}

/// With no `target`, calls the wallpaper, or else the newest window.
pub fn call(target: Option<Target>, call: Call) -> Result<Reply> {
    let is_meant = |endpoint: &Endpoint| match target {
        None => endpoint.role != Role::Watcher,
        Some(Target::Role(role)) => endpoint.role == role,
        Some(Target::Process(pid)) => endpoint.pid == pid,
    };
    let found = Endpoint::all()
        .into_iter()
        .filter(is_meant)
        .find_map(|endpoint| Some((endpoint.connect()?, endpoint)));
    let (stream, endpoint) = found.with_context(|| match target {
        None => "no rain is running; start one with `matrix-rain` or `matrix-rain wallpaper`".into(),
        Some(target) => format!("no rain is running as {target}"),
    })?;
    exchange(stream, &endpoint, call)
}

/// Ends each other process that has this role on this display.
pub fn dismiss(role: Role) {
    let is_rival = |endpoint: &Endpoint| endpoint.role == role && endpoint.is_on_this_display;
    for rival in Endpoint::all().into_iter().filter(is_rival) {
        _ = rival.connect().map(|stream| exchange(stream, &rival, Call::Quit));
    }
}

/// Makes this the only process with its role on this display, even if others are starting at the same moment.
pub fn take_over(role: Role) -> Result<SoleInstance> {
    let started = Instant::now();
    loop {
        dismiss(role);
        if let Some(claim) = SoleInstance::claim(&role.to_string()) {
            return Ok(claim);
        }
        ensure!(started.elapsed() < RIVAL_PATIENCE, "another {role} is running, and does not answer");
        thread::sleep(ENDING_POLL);
    }
}

/// The process that has this role on this display.
pub fn find(role: Role) -> Option<Target> {
    let is_meant = |endpoint: &Endpoint| {
        endpoint.role == role && endpoint.is_on_this_display && endpoint.connect().is_some()
    };
    Endpoint::all().into_iter().find(is_meant).map(|endpoint| Target::Process(endpoint.pid))
}

fn exchange(stream: Stream, endpoint: &Endpoint, call: Call) -> Result<Reply> {
    let ((sender, receiver), is_quit) = (mpsc::channel(), call == Call::Quit);
    // On a thread, since Windows' pipes have no timeouts.
    thread::spawn(move || {
        let mut replies = BufReader::new(&stream);
        let mut next = || receive(&mut replies).context("it is too busy, or has ended");
        let mut reply = send(&stream, &call).and_then(|()| next());
        if matches!(reply, Ok(Reply::Taken)) {
            sender.send(reply)?;
            reply = next();
        }
        sender.send(reply)
    });
    let silent = || anyhow!("the {} (process {}) does not answer", endpoint.role, endpoint.pid);
    let mut reply = receiver.recv_timeout(PATIENCE).map_err(|_| silent())?;
    if matches!(reply, Ok(Reply::Taken)) {
        reply = receiver.recv().map_err(|_| silent())?;
    }
    if is_quit {
        // It may end before it has replied.
        let asked = Instant::now();
        while endpoint.connect().is_some() {
            if asked.elapsed() > PATIENCE {
                return Err(silent());
            }
            thread::sleep(ENDING_POLL);
        }
        return Ok(Reply::Done(Vec::new()));
    }
    match reply? {
        Reply::Refused(reason) => bail!(reason),
        reply => Ok(reply),
    }
}

impl FromStr for Target {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let target = text.parse().map(Self::Role).ok().or_else(|| text.parse().map(Self::Process).ok());
        target.ok_or("write wallpaper, window, saver, watcher or the id of a process")
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Role(role) => write!(formatter, "the {role}"),
            Self::Process(pid) => write!(formatter, "process {pid}"),
        }
    }
}
