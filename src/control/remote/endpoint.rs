//! Where each running rain listens. The name of its socket tells what it is.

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

/// A socket's file is there a moment before it takes connections.
const SETTLING_TIME: Duration = Duration::from_secs(5);

pub struct Endpoint {
    pub role: Role,
    pub pid: u32,
    pub is_on_this_display: bool,
    path: PathBuf,
    started: SystemTime,
}

impl Endpoint {
    pub fn own_path(role: Role) -> Result<PathBuf> {
        let folder = platform::runtime_folder().context("there is no folder for a socket")?;
        fs::create_dir_all(&folder)?;
        Ok(folder.join(format!("matrix-rain-{role}-{}-{}.sock", std::process::id(), platform::display_tag())))
    }

    /// This display's first, then by role, and then from the newest. Some may have ended.
    pub fn all() -> Vec<Self> {
        let entries = platform::runtime_folder().and_then(|folder| fs::read_dir(folder).ok());
        let mut all: Vec<Self> =
            entries.into_iter().flatten().flatten().filter_map(|entry| Self::of(&entry)).collect();
        all.sort_by_key(|endpoint| (!endpoint.is_on_this_display, endpoint.role, Reverse(endpoint.started)));
        all
    }

    /// Clears away the file of a process that was killed.
    pub fn connect(&self) -> Option<Stream> {
        use std::io::ErrorKind::{ConnectionRefused, NotFound};
        let is_settled = self.started.elapsed().is_ok_and(|age| age > SETTLING_TIME);
        let clear = |error: &std::io::Error| {
            if is_settled && matches!(error.kind(), ConnectionRefused | NotFound) {
                _ = fs::remove_file(&self.path);
            }
        };
        platform::socket::connect(&self.path).inspect_err(clear).ok()
    }

    fn of(entry: &fs::DirEntry) -> Option<Self> {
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
