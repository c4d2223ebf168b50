//! The screensaver on Windows. It is installed for one user, so that no administrator is needed.
//! The user's choice of whether to ask for a password on resuming is left alone.

pub mod autostart;
mod copies;
mod timing;

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, ensure};
use windows_registry::{CURRENT_USER, Key, Type, Value};

use super::{DEFAULT_IDLE_TIME, InUse};
use crate::platform::screensaver::Timing;

const DESKTOP_KEY: &str = r"Control Panel\Desktop";
const POLICY_KEY: &str = r"Software\Policies\Microsoft\Windows\Control Panel\Desktop";
/// The value, under either key, that holds the path of the chosen screensaver.
const CHOSEN_SAVER: &str = "SCRNSAVE.EXE";

struct Paths {
    /// Our copy of the program. Windows' screensaver dialog lists it by its file name.
    saver: PathBuf,
    /// A file that records [`CHOSEN_SAVER`] as it was before the install: the value's type, then its bytes.
    /// The file is empty if there was no such value.
    previous: PathBuf,
}

impl Paths {
    fn find() -> Result<Self> {
        let folder = copies::folder()?;
        Ok(Self { saver: folder.join("Matrix Rain.scr"), previous: folder.join("previous-screensaver") })
    }

    /// Whether the registry `key` names our saver. `None` if it names no saver at all.
    fn is_chosen_in(&self, key: &str) -> Option<bool> {
        let chosen = CURRENT_USER.open(key).and_then(|key| key.get_string(CHOSEN_SAVER)).ok()?;
        Some(copies::is_same_file(chosen.as_ref(), &self.saver))
    }

    fn is_chosen(&self) -> bool {
        self.is_chosen_in(DESKTOP_KEY) == Some(true)
    }

    /// Whether a group policy names another saver, or switches screensavers off.
    fn is_overruled(&self) -> bool {
        self.is_chosen_in(POLICY_KEY) == Some(false) || timing_in(POLICY_KEY, Timing::IsActive) == Some(0)
    }

    fn record_previous_saver(&self, desktop: &Key) -> Result<()> {
        let mut record: Vec<u8> = Vec::new();
        if let Ok(value) = desktop.get_value(CHOSEN_SAVER) {
            record.extend_from_slice(&u32::from(value.ty()).to_le_bytes());
            record.extend_from_slice(&value[..]);
        }
        Ok(fs::write(&self.previous, record)?)
    }

    fn restore_previous_saver(&self, desktop: &Key) -> Result<()> {
        let record = fs::read(&self.previous).unwrap_or_default();
        match record.split_first_chunk() {
            Some((kind, bytes)) => {
                let mut value = Value::from(bytes);
                value.set_ty(Type::from(u32::from_le_bytes(*kind)));
                desktop.set_value(CHOSEN_SAVER, &value)?;
            }
            None => desktop.remove_value(CHOSEN_SAVER)?,
        }
        Ok(())
    }
}

/// Returns a report for the user. With no `wait`, the idle time that the user has already set is kept, if any.
pub fn install_saver(config: Option<&Path>, wait: Option<Duration>) -> Result<String> {
    ensure!(
        config.is_none(),
        "Windows passes no --config to a screensaver; put the settings in the file that `matrix-rain config path` names"
    );
    let paths = Paths::find()?;
    let desktop = CURRENT_USER.create(DESKTOP_KEY)?;
    copies::copy_program_to(&paths.saver)?;
    if !paths.is_chosen() {
        paths.record_previous_saver(&desktop)?;
    }
    desktop.set_string(CHOSEN_SAVER, paths.saver.to_string_lossy())?;
    let wait = wait.or_else(|| wait_in(DESKTOP_KEY)).unwrap_or(DEFAULT_IDLE_TIME);
    let wait_applies_now = timing::change(&desktop, Timing::WaitSeconds, wait.as_secs().max(1) as u32)?;
    let is_active_now = timing::change(&desktop, Timing::IsActive, 1)?;

    let mut report =
        format!("Matrix Rain is now your screensaver, after {} minutes.", wait.as_secs_f64() / 60.0);
    if paths.is_overruled() {
        report += " A policy on this computer forbids it or names another, and that wins.";
    } else if !(wait_applies_now && is_active_now) {
        report += " Windows may start it only from your next login.";
    }
    Ok(report)
}

pub fn uninstall_saver() -> Result<String> {
    let paths = Paths::find()?;
    let desktop = CURRENT_USER.create(DESKTOP_KEY)?;
    // If the user has since chosen another saver, that saver needs the timer as it is.
    if paths.is_chosen() {
        timing::restore(&desktop)?;
        paths.restore_previous_saver(&desktop)?;
    }
    for file in [paths.previous, timing::record_path()?, paths.saver] {
        copies::discard(&file)?;
    }
    // The folder is meant to stay if anything else is in it.
    fs::remove_dir(copies::folder()?).ok();
    Ok("Removed Matrix Rain from your screensavers.".into())
}

pub fn saver_state() -> InUse {
    let wait = wait_in(POLICY_KEY).or_else(|| wait_in(DESKTOP_KEY));
    let is_ours =
        Paths::find().is_ok_and(|paths| paths.is_chosen() && paths.saver.exists() && !paths.is_overruled());
    let is_on = is_ours && wait.is_some() && timing_in(DESKTOP_KEY, Timing::IsActive) != Some(0);
    InUse { now: is_on, at_login: is_on, wait }
}

/// The idle time before the screensaver starts, if the registry `key` sets a time above zero.
fn wait_in(key: &str) -> Option<Duration> {
    timing_in(key, Timing::WaitSeconds)
        .filter(|&seconds| seconds > 0)
        .map(|seconds| Duration::from_secs(seconds.into()))
}

fn timing_in(key: &str, which: Timing) -> Option<u32> {
    timing::read(&CURRENT_USER.open(key).ok()?, which)
}
