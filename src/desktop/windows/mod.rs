//! Installs for one user, so that no administrator is needed. The wait and the password are the
//! user's own, and are left alone.

pub mod autostart;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use windows_registry::{CURRENT_USER, Type, Value};

const DESKTOP: &str = r"Control Panel\Desktop";
const POLICY: &str = r"Software\Policies\Microsoft\Windows\Control Panel\Desktop";
const ACTIVE_SAVER: &str = "SCRNSAVE.EXE";

struct Places {
    folder: PathBuf,
    /// The dialog lists a saver by its file name.
    saver: PathBuf,
    /// The registry value from before: its type, then its bytes.
    previous: PathBuf,
}

impl Places {
    fn find() -> Result<Self> {
        let folder = dirs::data_local_dir()
            .context("there is no folder for this user's programs")?
            .join("matrix-rain");
        Ok(Self {
            saver: folder.join("Matrix Rain.scr"),
            previous: folder.join("previous-screensaver"),
            folder,
        })
    }

    fn is_active(&self) -> bool {
        let active = CURRENT_USER.open(DESKTOP).and_then(|desktop| desktop.get_string(ACTIVE_SAVER));
        active.is_ok_and(|active| is_same_file(active.as_ref(), &self.saver))
    }
}

pub fn lacks_saver_host() -> bool {
    false
}

pub fn install(config: Option<&Path>) -> Result<String> {
    ensure!(
        config.is_none(),
        "Windows passes no --config to a screensaver; put the settings in the file that `matrix-rain config path` names"
    );
    let (places, program, desktop) = (Places::find()?, env::current_exe()?, CURRENT_USER.create(DESKTOP)?);
    fs::create_dir_all(&places.folder)?;
    if !is_same_file(&program, &places.saver) {
        fs::copy(program, &places.saver)
            .with_context(|| format!("cannot write {}", places.saver.display()))?;
    }
    if !places.is_active() {
        let record = desktop
            .get_value(ACTIVE_SAVER)
            .map(|value| [&u32::from(value.ty()).to_le_bytes(), &value[..]].concat());
        fs::write(&places.previous, record.unwrap_or_default())?;
    }
    desktop.set_string(ACTIVE_SAVER, places.saver.to_string_lossy())?;

    let mut report = String::from(
        "Matrix Rain is now your screensaver. To set the wait, run: control desk.cpl,,@screensaver",
    );
    if CURRENT_USER.open(POLICY).and_then(|policy| policy.get_string(ACTIVE_SAVER)).is_ok() {
        report += "\nA policy on this computer names another screensaver, and that one wins.";
    }
    Ok(report)
}

pub fn uninstall() -> Result<String> {
    let (places, desktop) = (Places::find()?, CURRENT_USER.create(DESKTOP)?);
    if places.is_active() {
        match fs::read(&places.previous).unwrap_or_default().split_first_chunk() {
            Some((kind, bytes)) => {
                let mut value = Value::from(bytes);
                value.set_ty(Type::from(u32::from_le_bytes(*kind)));
                desktop.set_value(ACTIVE_SAVER, &value)?;
            }
            None => desktop.remove_value(ACTIVE_SAVER)?,
        }
    }
    for file in [&places.previous, &places.saver].into_iter().filter(|file| file.exists()) {
        fs::remove_file(file).with_context(|| {
            format!("it is no longer your screensaver, but {} is in use; delete it later", file.display())
        })?;
    }
    // This fails, rightly, if anything else is in the folder.
    _ = fs::remove_dir(&places.folder);
    Ok("Removed Matrix Rain from your screensavers.".into())
}

/// The dialog may have stored the 8.3 form of the path.
fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}
