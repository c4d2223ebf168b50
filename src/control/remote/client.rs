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

/// How long to wait for a first reply, and for a process to quit. After [`Reply::Taken`] the wait for the
/// final reply is unlimited, since every load has its own time limit.
const REPLY_TIMEOUT: Duration = Duration::from_secs(10);
/// How long to wait for another process with the same role to end.
/// While it is starting, it cannot be told to quit.
const TAKE_OVER_TIMEOUT: Duration = Duration::from_secs(30);
/// How often to check whether another process has ended.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug)]
pub enum Target {
    Role(Role),
    Process(u32),
}

/// Sends `call` to `target`, and returns the reply.
/// The default target is the wallpaper, or else the newest window.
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
pub fn quit_others(role: Role) {
    let is_rival = |endpoint: &Endpoint| endpoint.role == role && endpoint.is_on_this_display;
    for rival in Endpoint::all().into_iter().filter(is_rival) {
        if let Some(stream) = rival.connect() {
            // A process that does not answer is left running.
            exchange(stream, &rival, Call::Quit).ok();
        }
    }
}

/// Makes this the only process with its role on this display, even if others are starting at the same moment.
pub fn take_over(role: Role) -> Result<SoleInstance> {
    let started = Instant::now();
    loop {
        quit_others(role);
        if let Some(claim) = SoleInstance::claim(&role.to_string()) {
            return Ok(claim);
        }
        ensure!(started.elapsed() < TAKE_OVER_TIMEOUT, "another {role} is running, and does not answer");
        thread::sleep(POLL_INTERVAL);
    }
}

/// The process that has this role on this display.
pub fn find(role: Role) -> Option<Target> {
    let is_meant = |endpoint: &Endpoint| {
        endpoint.role == role && endpoint.is_on_this_display && endpoint.connect().is_some()
    };
    Endpoint::all().into_iter().find(is_meant).map(|endpoint| Target::Process(endpoint.pid))
}

/// Sends `call` over `stream`, and waits for the final reply. A refusal is returned as an error.
fn exchange(stream: Stream, endpoint: &Endpoint, call: Call) -> Result<Reply> {
    let is_quit = call == Call::Quit;
    let replies = call_on_thread(stream, call);
    let mut reply = replies.recv_timeout(REPLY_TIMEOUT).map_err(|_| no_answer(endpoint))?;
    if matches!(reply, Ok(Reply::Taken)) {
        reply = replies.recv().map_err(|_| no_answer(endpoint))?;
    }
    if is_quit {
        // The process may end before it has replied, so what counts is that it stops listening.
        wait_until_ended(endpoint)?;
        return Ok(Reply::Done(Vec::new()));
    }
    match reply? {
        Reply::Refused(reason) => bail!(reason),
        reply => Ok(reply),
    }
}

/// Sends `call` and reads its replies on a new thread, so that the caller can stop waiting. Windows' pipes
/// have no timeouts (interprocess, `os/windows/named_pipe/local_socket/stream.rs`, `no_timeouts`).
fn call_on_thread(stream: Stream, call: Call) -> mpsc::Receiver<Result<Reply>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut reader = BufReader::new(&stream);
        let mut next_reply = || receive::<Reply>(&mut reader).context("it is too busy, or has ended");
        let mut reply = send(&stream, &call).and_then(|()| next_reply());
        if matches!(reply, Ok(Reply::Taken)) {
            sender.send(reply)?;
            reply = next_reply();
        }
        sender.send(reply)
    });
    receiver
}

fn wait_until_ended(endpoint: &Endpoint) -> Result<()> {
    let started = Instant::now();
    while endpoint.connect().is_some() {
        if started.elapsed() > REPLY_TIMEOUT {
            return Err(no_answer(endpoint));
        }
        thread::sleep(POLL_INTERVAL);
    }
    Ok(())
}

fn no_answer(endpoint: &Endpoint) -> anyhow::Error {
    anyhow!("the {} (process {}) does not answer", endpoint.role, endpoint.pid)
}

impl FromStr for Target {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Ok(role) = text.parse::<Role>() {
            Ok(Self::Role(role))
        } else if let Ok(pid) = text.parse::<u32>() {
            Ok(Self::Process(pid))
        } else {
            Err("write wallpaper, window, saver, watcher or the id of a process")
        }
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
