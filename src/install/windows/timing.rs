//! Changes the screensaver's timer, and records the old values so that uninstalling can restore them.

use std::{collections::BTreeMap, fs, path::PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use windows_registry::Key;

use super::copies;
use crate::platform::{files::write_atomically, screensaver::Timing};

/// The registry values that we have changed, by name.
type Record = BTreeMap<String, Changed>;

#[derive(Serialize, Deserialize)]
struct Changed {
    /// The text from before our change, or `None` if the value did not exist.
    from: Option<String>,
    to: u32,
}

pub fn read(key: &Key, timing: Timing) -> Option<u32> {
    key.get_string(timing.registry_name()).ok()?.trim().parse().ok()
}

/// Returns whether the new value applies at once, and not only from the next login.
pub fn change(desktop: &Key, timing: Timing, to: u32) -> Result<bool> {
    let name = timing.registry_name();
    let mut record = load()?;
    if read(desktop, timing) != Some(to) {
        let from = match record.remove(name) {
            // An earlier install set the present value, so the user's own value is the one from before that.
            Some(earlier) if read(desktop, timing) == Some(earlier.to) => earlier.from,
            _ => desktop.get_string(name).ok(),
        };
        record.insert(name.into(), Changed { from, to });
        write_atomically(&record_path()?, &serde_json::to_vec(&record)?)?;
        desktop.set_string(name, to.to_string())?;
    }
    Ok(timing.set_for_this_login(to))
}

/// Restores the values that [`change`] replaced, except any that the user has changed since.
pub fn restore(desktop: &Key) -> Result<()> {
    let mut record = load()?;
    for timing in [Timing::IsActive, Timing::WaitSeconds] {
        let name = timing.registry_name();
        let Some(changed) = record.remove(name) else { continue };
        if read(desktop, timing) != Some(changed.to) {
            continue;
        }
        let old_number: Option<u32> = changed.from.as_ref().and_then(|from| from.trim().parse().ok());
        timing.set_for_this_login(old_number.unwrap_or(0));
        match changed.from {
            Some(from) => desktop.set_string(name, from)?,
            None => desktop.remove_value(name)?,
        }
    }
    Ok(())
}

pub fn record_path() -> Result<PathBuf> {
    Ok(copies::folder()?.join("previous-timing.json"))
}

/// A missing or damaged record counts as empty.
fn load() -> Result<Record> {
    let bytes = fs::read(record_path()?).unwrap_or_default();
    Ok(serde_json::from_slice(&bytes).unwrap_or_default())
}
