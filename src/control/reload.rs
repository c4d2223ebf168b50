//! Watches the settings file and the saved looks, and asks for a reload when one of them changes.

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, SystemTime},
};

use super::{Request, background::Background};
use crate::config::{change::Change, looks::Looks};

/// The files are polled, since that also works for a file that is replaced, created late or on
/// a network share.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Enough about a file to tell that it has changed.
#[derive(Clone, PartialEq)]
struct FileVersion {
    path: PathBuf,
    bytes: u64,
    modified: Option<SystemTime>,
}

pub struct FileWatch {
    settings_file: PathBuf,
    /// The files as they were at the last reload, or at the start.
    known: Vec<FileVersion>,
}

impl FileWatch {
    /// Call this before the files are first read, so that no later edit is missed.
    pub fn from_now(settings_file: PathBuf) -> Self {
        Self { known: versions(&settings_file), settings_file }
    }

    pub fn start(mut self, background: Background) {
        thread::spawn(move || {
            let mut previous = self.known.clone();
            loop {
                thread::sleep(POLL_INTERVAL);
                let current = versions(&self.settings_file);
                // Waiting for two polls to agree avoids reading a half-written file.
                if current == previous && current != self.known {
                    self.known.clone_from(&current);
                    if !background.request(Request::Change(Change::Reload)) {
                        return;
                    }
                }
                previous = current;
            }
        });
    }
}

/// The version of the settings file and of each look. A file that does not exist is left out.
fn versions(settings_file: &Path) -> Vec<FileVersion> {
    let mut paths = vec![settings_file.to_path_buf()];
    for (_, path) in Looks::files_in(&Looks::folder_beside(settings_file)) {
        paths.push(path);
    }
    paths.into_iter().filter_map(version_of).collect()
}

fn version_of(path: PathBuf) -> Option<FileVersion> {
    let metadata = fs::metadata(&path).ok()?;
    Some(FileVersion { path, bytes: metadata.len(), modified: metadata.modified().ok() })
}
