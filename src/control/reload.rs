//! Follows the settings file and the looks as an editor saves them.

use std::{
    fs, iter,
    path::{Path, PathBuf},
    thread,
    time::{Duration, SystemTime},
};

use super::{Request, background::Background};
use crate::config::{change::Change, looks::Looks};

/// Polling sees a file that is replaced, created late or on a network share, all alike.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// The size and the time of each file that there is.
type Versions = Vec<(u64, Option<SystemTime>, PathBuf)>;

pub struct FileWatch {
    settings_file: PathBuf,
    known: Versions,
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

fn versions(settings_file: &Path) -> Versions {
    let looks = Looks::files_in(&Looks::folder_beside(settings_file)).into_iter().map(|(_, path)| path);
    let version =
        |path: PathBuf| fs::metadata(&path).ok().map(|file| (file.len(), file.modified().ok(), path));
    iter::once(settings_file.into()).chain(looks).filter_map(version).collect()
}
