//! Keeps a second copy of a mode from starting on the same display.

use std::fs::{File, TryLockError};

/// Held until it is dropped, or the process ends or is replaced.
pub struct SoleInstance {
    _lock: Option<File>,
}

impl SoleInstance {
    /// `None` if another process has the name. Where no lock can be made, the program still runs.
    pub fn claim(name: &str) -> Option<Self> {
        let display = super::display_tag();
        let path =
            super::runtime_folder().map(|folder| folder.join(format!("matrix-rain-{name}-{display}.lock")));
        let file = path.and_then(|path| File::options().create(true).append(true).read(true).open(path).ok());
        match file.as_ref().map(File::try_lock) {
            Some(Err(TryLockError::WouldBlock)) => None,
            _ => Some(Self { _lock: file }),
        }
    }
}
