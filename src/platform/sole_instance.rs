//! Keeps a second copy of a mode from starting on the same display.

use std::fs::{File, TryLockError};

/// A claim to a name. It lasts until it is dropped, or until the process ends or is replaced.
pub struct SoleInstance {
    _lock: Option<File>,
}

impl SoleInstance {
    /// Returns `None` if another process has claimed `name`. If no lock can be made at all, the claim
    /// succeeds, so that the program still runs.
    pub fn claim(name: &str) -> Option<Self> {
        let display = super::display_tag();
        let path =
            super::runtime_folder().map(|folder| folder.join(format!("matrix-rain-{name}-{display}.lock")));
        let file = path.and_then(|path| File::options().create(true).append(true).read(true).open(path).ok());
        if let Some(file) = &file
            && let Err(TryLockError::WouldBlock) = file.try_lock()
        {
            return None;
        }
        Some(Self { _lock: file })
    }
}
