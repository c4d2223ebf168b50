//! The socket at which each running rain listens.
//! Its file name gives the role, the process id and the display.

use std::{
    cmp::Reverse,
    fs,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use anyhow::{Context, Result};
use interprocess::local_socket::Stream;

use super::Role;
use crate::platform;

/// A socket's file exists a moment before it takes connections, so a file younger than this is never removed.
const SETTLING_TIME: Duration = Duration::from_secs(5);

pub struct Endpoint {
    pub role: Role,
    pub pid: u32,
    pub is_on_this_display: bool,
    path: PathBuf,
    started: SystemTime,
}

impl Endpoint {
    /// The path at which this process should listen. Creates the folder if necessary.
    pub fn own_path(role: Role) -> Result<PathBuf> {
        let folder = platform::runtime_folder().context("there is no folder for a socket")?;
        fs::create_dir_all(&folder)?;
        Ok(folder.join(format!("matrix-rain-{role}-{}-{}.sock", std::process::id(), platform::display_tag())))
    }

    /// Every socket in the runtime folder: this display's first, then in order of role, then newest first.
    /// Some may belong to processes that have ended.
    pub fn all() -> Vec<Self> {
        let Some(folder) = platform::runtime_folder() else { return Vec::new() };
        let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
        let mut all: Vec<Self> = entries.flatten().filter_map(|entry| Self::from_entry(&entry)).collect();
        all.sort_by_key(|endpoint| (!endpoint.is_on_this_display, endpoint.role, Reverse(endpoint.started)));
        all
    }

    /// Connects to the socket.
    /// If nothing listens there, as after a process was killed, removes the socket's file.
    pub fn connect(&self) -> Option<Stream> {
        use std::io::ErrorKind::{ConnectionRefused, NotFound};
        let is_settled = self.started.elapsed().is_ok_and(|age| age > SETTLING_TIME);
        match platform::socket::connect(&self.path) {
            Ok(stream) => Some(stream),
            Err(error) => {
                if is_settled && matches!(error.kind(), ConnectionRefused | NotFound) {
                    // Another process may have removed the file first.
                    fs::remove_file(&self.path).ok();
                }
                None
            }
        }
    }

    /// Reads a file name that [`Self::own_path`] made. `None` for any other file.
    fn from_entry(entry: &fs::DirEntry) -> Option<Self> {
        let name = entry.file_name().into_string().ok()?;
        let mut parts = name.strip_prefix("matrix-rain-")?.strip_suffix(".sock")?.split('-');
        Some(Self {
            role: parts.next()?.parse().ok()?,
            pid: parts.next()?.parse().ok()?,
            is_on_this_display: parts.next()? == platform::display_tag(),
            path: entry.path(),
            started: entry.metadata().ok()?.modified().ok()?,
        })
    }
}
