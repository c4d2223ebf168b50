//! A hidden folder for work in progress, which leaves nothing behind.
//!
//! Its owner holds a lock on a file in it. If the owner is killed the lock is free, and the next one
//! to work in that place clears the folder away.

use std::{
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

const LOCK: &str = "lock";

/// The fields are dropped in this order.
pub struct Scratch {
    _lock: File,
    folder: TempDir,
    _parents: NewFolders,
}

/// Folders that were made for it, the deepest first. They go again unless something has been put in them.
struct NewFolders(Vec<PathBuf>);

impl Scratch {
    /// Makes `parent` too, if it is not there.
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let missing = parent.ancestors().take_while(|folder| folder.symlink_metadata().is_err());
        let parents = NewFolders(missing.map(PathBuf::from).collect());
        fs::create_dir_all(parent)?;
        clear_abandoned(parent);

        let folder = tempfile::Builder::new().prefix(&prefix()).tempdir_in(parent)?;
        // It gets its name only once it is locked, or another process could take it for abandoned.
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

    /// Leaves the folder for the user, for good.
    pub fn keep(mut self) -> PathBuf {
        _ = fs::remove_file(self.path().join(LOCK));
        self.folder.disable_cleanup(true);
        self.path().into()
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in &self.0 {
            // This fails, rightly, if anything is in it.
            _ = fs::remove_dir(folder);
        }
    }
}

/// It names the computer, since on a shared disk another's locks may not show.
fn prefix() -> String {
    let mut hasher = DefaultHasher::new();
    gethostname::gethostname().hash(&mut hasher);
    format!(".matrix-rain-{:08x}-", hasher.finish() as u32)
}

fn clear_abandoned(parent: &Path) {
    let prefix = prefix();
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let lock = entry.path().join(LOCK);
        let is_ours = entry.file_name().to_string_lossy().starts_with(&prefix) && lock.is_file();
        if is_ours && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok()) {
            _ = fs::remove_dir_all(entry.path());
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
        let (in_use, kept) = (new(), new().keep());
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
