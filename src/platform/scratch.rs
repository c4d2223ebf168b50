//! A hidden folder for work in progress, which leaves nothing behind.
//!
//! The process that owns the folder holds a lock on a file inside it. If that process is killed, the lock is
//! released, and the next process to make a scratch folder in the same parent deletes the abandoned folder.

use std::{
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

const LOCK: &str = "lock";

/// The order of the fields matters: the lock is released, then the folder is deleted, and then its new parents.
pub struct Scratch {
    _lock: File,
    folder: TempDir,
    _parents: NewFolders,
}

/// The parent folders that were created for a [`Scratch`], deepest first. Dropping this deletes the empty ones.
struct NewFolders(Vec<PathBuf>);

impl Scratch {
    /// Makes `parent` too, if it is not there.
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let missing = parent.ancestors().take_while(|folder| folder.symlink_metadata().is_err());
        let parents = NewFolders(missing.map(PathBuf::from).collect());
        fs::create_dir_all(parent)?;
        clear_abandoned(parent);

        let folder = tempfile::Builder::new().prefix(&prefix()).tempdir_in(parent)?;
        // The lock file gets its real name only once it is locked. Otherwise another process could find it
        // unlocked, and take the folder for abandoned.
        let unnamed = folder.path().join("locking");
        let lock = File::create_new(&unnamed)?;
        if lock.try_lock().is_ok() {
            fs::rename(unnamed, folder.path().join(LOCK))?;
        } else {
            // This disk has no locks, so the folder is never cleared by another process.
            fs::remove_file(unnamed)?;
        }
        Ok(Self { _lock: lock, folder, _parents: parents })
    }

    pub fn in_temporary_folder() -> io::Result<Self> {
        Self::new_in(&std::env::temp_dir())
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Keeps the folder for the user. Without its lock file, no later process deletes it either.
    pub fn keep(mut self) -> PathBuf {
        fs::remove_file(self.path().join(LOCK)).ok();
        self.folder.disable_cleanup(true);
        self.path().into()
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in &self.0 {
            // The folder is meant to stay if anything is in it.
            fs::remove_dir(folder).ok();
        }
    }
}

/// The start of a scratch folder's name. It identifies this computer, since on a shared disk another
/// computer's locks may not be visible.
fn prefix() -> String {
    let mut hasher = DefaultHasher::new();
    gethostname::gethostname().hash(&mut hasher);
    format!(".matrix-rain-{:08x}-", hasher.finish() as u32)
}

fn clear_abandoned(parent: &Path) {
    let prefix = prefix();
    let Ok(entries) = fs::read_dir(parent) else { return };
    for entry in entries.flatten() {
        let lock = entry.path().join(LOCK);
        let is_ours = entry.file_name().to_string_lossy().starts_with(&prefix) && lock.is_file();
        if is_ours && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok()) {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_abandoned_folder_is_cleared() {
        let parent = TempDir::new().unwrap();
        let new = || Scratch::new_in(parent.path()).unwrap();
        let in_use = new();
        let kept = new().keep();
        // As after a kill: the lock is free, and nothing has been removed.
        let abandoned = new().folder.keep();
        drop(new());
        assert_eq!([in_use.path(), &kept, &abandoned].map(Path::exists), [true, true, false]);
    }

    #[test]
    fn folders_that_were_made_for_it_stay_only_if_they_are_used() {
        let home = TempDir::new().unwrap();
        let scratch = Scratch::new_in(&home.path().join("used/unused/too")).unwrap();
        fs::write(home.path().join("used/file"), "").unwrap();
        drop(scratch);
        assert!(home.path().join("used").exists() && !home.path().join("used/unused").exists());
    }
}
