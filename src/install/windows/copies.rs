//! Windows starts copies of the program in a folder of ours, so that the download can be deleted.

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
    if !is_same_file(&program, path) {
        let copy = || -> Result<()> {
            let scratch = Scratch::new_in(&folder()?)?;
            let draft = scratch.path().join("program");
            // Not `fs::copy`, which would bring along the mark that makes Windows ask before each start.
            io::copy(&mut fs::File::open(program)?, &mut fs::File::create(&draft)?)?;
            discard(path)?;
            Ok(fs::rename(&draft, path)?)
        };
        copy().with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// A running program cannot be deleted, but it can be moved to the folder that Windows sweeps.
/// The one that this process runs from stays, since its panel may yet need it.
pub fn discard(path: &Path) -> Result<()> {
    if path.exists() && !is_same_file(&env::current_exe()?, path) && fs::remove_file(path).is_err() {
        fs::rename(path, env::temp_dir().join(format!("matrix-rain-{:016x}.old", rand::random::<u64>())))
            .with_context(|| format!("{} is in use; delete it later", path.display()))?;
    }
    Ok(())
}

/// The dialog may have stored the 8.3 form of the path.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}
