//! Stamps record when each setting was last changed.
//!
//! Values alone cannot tell that the same countdown has been asked for again, or that a slow command
//! has been overtaken by a later one. So each change gets a stamp, and each setting remembers the stamp
//! of its last change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{SETTINGS, Setting};

/// When a change was made, as a count that only rises. The default stands for the start of the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stamp(u64);

impl Stamp {
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// For each setting, the stamp of the last change that decided it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamps(BTreeMap<String, Stamp>);

impl Stamps {
    pub fn of(&self, setting: &Setting) -> Stamp {
        self.0.get(setting.field).copied().unwrap_or_default()
    }

    /// Gives `stamp` to each setting for which `is_decided` is true.
    pub fn record(&mut self, stamp: Stamp, is_decided: impl Fn(&Setting) -> bool) {
        for setting in SETTINGS.iter().filter(|setting| is_decided(setting)) {
            self.0.insert(setting.field.into(), stamp);
        }
    }

    /// Keeps the later of the two stamps for each setting.
    pub fn merge(&mut self, other: &Self) {
        for (field, &stamp) in &other.0 {
            let own = self.0.entry(field.clone()).or_default();
            *own = stamp.max(*own);
        }
    }
}
