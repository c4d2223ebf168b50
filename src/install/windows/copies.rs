//! The installed copies of the program. They are in a folder of our own, so that the user can delete the download.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::platform::scratch::Scratch;

pub fn folder() -> Result<PathBuf> {
    Ok(dirs::data_local_dir().context("there is no folder for this user's programs")?.join("matrix-rain"))
}

pub fn copy_program_to(path: &Path) -> Result<()> {
    let program = env::current_exe()?;
    if is_same_file(&program, path) {
        return Ok(());
    }
    replace_with_copy(path, &program).with_context(|| format!("cannot write {}", path.display()))
}

fn replace_with_copy(path: &Path, source: &Path) -> Result<()> {
    let scratch = Scratch::new_in(&folder()?)?;
    let draft = scratch.path().join("program");
    // `fs::copy` would also copy the download's "mark of the web", which makes Windows ask before each start.
    io::copy(&mut fs::File::open(source)?, &mut fs::File::create(&draft)?)?;
    discard(path)?;
    Ok(fs::rename(&draft, path)?)
}

/// Deletes the file at `path`, unless this process runs from it, since the panel may still need that file.
pub fn discard(path: &Path) -> Result<()> {
    if !path.exists() || is_same_file(&env::current_exe()?, path) {
        return Ok(());
    }
    if fs::remove_file(path).is_err() {
        // A running program cannot be deleted, but it can be moved to the temporary folder, which Windows cleans.
        let moved = env::temp_dir().join(format!("matrix-rain-{:016x}.old", rand::random::<u64>()));
        fs::rename(path, moved).with_context(|| format!("{} is in use; delete it later", path.display()))?;
    }
    Ok(())
}

/// Also compares canonical paths, since Windows' screensaver dialog may have stored a path in its short 8.3 form.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}
