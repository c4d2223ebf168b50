//! Switches the screensaver's timer on, and keeps a record from which uninstall puts it back.

use std::{collections::BTreeMap, fs, path::PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use windows_registry::Key;

use super::copies;
use crate::platform::{files::write_atomically, screensaver::Timing};

/// By the name in the registry.
type Record = BTreeMap<String, Changed>;

#[derive(Serialize, Deserialize)]
struct Changed {
    from: Option<String>,
    to: u32,
}

pub fn read(key: &Key, timing: Timing) -> Option<u32> {
    key.get_string(timing.registry_name()).ok()?.trim().parse().ok()
}

/// Returns whether it holds at once, and not only from the next login.
pub fn change(desktop: &Key, timing: Timing, to: u32) -> Result<bool> {
    let (name, mut record) = (timing.registry_name(), load()?);
    if read(desktop, timing) != Some(to) {
        let earlier = record.remove(name).filter(|earlier| Some(earlier.to) == read(desktop, timing));
        let from = earlier.map_or_else(|| desktop.get_string(name).ok(), |earlier| earlier.from);
        record.insert(name.into(), Changed { from, to });
        write_atomically(&record_path()?, &serde_json::to_vec(&record)?)?;
        desktop.set_string(name, to.to_string())?;
    }
    Ok(timing.set_for_this_login(to))
}

/// What the user has changed since stays as it is.
pub fn put_back(desktop: &Key) -> Result<()> {
    let mut record = load()?;
    for timing in [Timing::IsActive, Timing::WaitSeconds] {
        let name = timing.registry_name();
        let Some(changed) = record.remove(name).filter(|changed| Some(changed.to) == read(desktop, timing))
        else {
            continue;
        };
        timing
            .set_for_this_login(changed.from.as_ref().and_then(|from| from.trim().parse().ok()).unwrap_or(0));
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

fn load() -> Result<Record> {
    Ok(serde_json::from_slice(&fs::read(record_path()?).unwrap_or_default()).unwrap_or_default())
}
