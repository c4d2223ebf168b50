//! Installs for one user, so that no administrator is needed. Whether it asks for a password is left alone.

pub mod autostart;
mod copies;
mod timing;

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, ensure};
use windows_registry::{CURRENT_USER, Type, Value};

use super::{InUse, USUAL_WAIT};
use crate::platform::screensaver::Timing;

const DESKTOP: &str = r"Control Panel\Desktop";
const POLICY: &str = r"Software\Policies\Microsoft\Windows\Control Panel\Desktop";
const CHOSEN_SAVER: &str = "SCRNSAVE.EXE";

struct Places {
    /// The dialog lists a saver by its file name.
    saver: PathBuf,
    /// The registry value from before: its type, then its bytes.
    previous: PathBuf,
}

impl Places {
    fn find() -> Result<Self> {
        let folder = copies::folder()?;
        Ok(Self { saver: folder.join("Matrix Rain.scr"), previous: folder.join("previous-screensaver") })
    }

    fn is_chosen_in(&self, key: &str) -> Option<bool> {
        let chosen = CURRENT_USER.open(key).and_then(|key| key.get_string(CHOSEN_SAVER)).ok()?;
        Some(copies::is_same_file(chosen.as_ref(), &self.saver))
    }

    fn is_chosen(&self) -> bool {
        self.is_chosen_in(DESKTOP) == Some(true)
    }

    fn is_overruled(&self) -> bool {
        self.is_chosen_in(POLICY) == Some(false) || timing_in(POLICY, Timing::IsActive) == Some(0)
    }
}

/// With no `wait`, the user's own stays, if there is one.
pub fn install_saver(config: Option<&Path>, wait: Option<Duration>) -> Result<String> {
    ensure!(
        config.is_none(),
        "Windows passes no --config to a screensaver; put the settings in the file that `matrix-rain config path` names"
    );
    let (places, desktop) = (Places::find()?, CURRENT_USER.create(DESKTOP)?);
    copies::copy_program_to(&places.saver)?;
    if !places.is_chosen() {
        let record = desktop
            .get_value(CHOSEN_SAVER)
            .map(|value| [&u32::from(value.ty()).to_le_bytes(), &value[..]].concat());
        fs::write(&places.previous, record.unwrap_or_default())?;
    }
    desktop.set_string(CHOSEN_SAVER, places.saver.to_string_lossy())?;
    let wait = wait.or_else(|| wait_in(DESKTOP)).unwrap_or(USUAL_WAIT);
    let is_at_once = timing::change(&desktop, Timing::WaitSeconds, wait.as_secs().max(1) as u32)?
        & timing::change(&desktop, Timing::IsActive, 1)?;

    let mut report =
        format!("Matrix Rain is now your screensaver, after {} minutes.", wait.as_secs_f64() / 60.0);
    if places.is_overruled() {
        report += " A policy on this computer forbids it or names another, and that wins.";
    } else if !is_at_once {
        report += " Windows may start it only from your next login.";
    }
    Ok(report)
}

pub fn uninstall_saver() -> Result<String> {
    let (places, desktop) = (Places::find()?, CURRENT_USER.create(DESKTOP)?);
    // A saver that the user has chosen since needs its timer.
    if places.is_chosen() {
        timing::put_back(&desktop)?;
        match fs::read(&places.previous).unwrap_or_default().split_first_chunk() {
            Some((kind, bytes)) => {
                let mut value = Value::from(bytes);
                value.set_ty(Type::from(u32::from_le_bytes(*kind)));
                desktop.set_value(CHOSEN_SAVER, &value)?;
            }
            None => desktop.remove_value(CHOSEN_SAVER)?,
        }
    }
    [places.previous, timing::record_path()?, places.saver]
        .iter()
        .try_for_each(|file| copies::discard(file))?;
    // This fails, rightly, if anything else is in the folder.
    _ = fs::remove_dir(copies::folder()?);
    Ok("Removed Matrix Rain from your screensavers.".into())
}

pub fn saver_state() -> InUse {
    let wait = wait_in(POLICY).or_else(|| wait_in(DESKTOP));
    let is_ours = Places::find()
        .is_ok_and(|places| places.is_chosen() && places.saver.exists() && !places.is_overruled());
    let is_on = is_ours && wait.is_some() && timing_in(DESKTOP, Timing::IsActive) != Some(0);
    InUse { now: is_on, at_login: is_on, wait }
}

fn wait_in(key: &str) -> Option<Duration> {
    timing_in(key, Timing::WaitSeconds)
        .filter(|&seconds| seconds > 0)
        .map(|seconds| Duration::from_secs(seconds.into()))
}

fn timing_in(key: &str, which: Timing) -> Option<u32> {
    timing::read(&CURRENT_USER.open(key).ok()?, which)
}
