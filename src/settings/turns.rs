//! The order in which settings were asked for.
//!
//! Values alone cannot tell that the same countdown has been asked for again, or that a slow command
//! has been overtaken by a later one. So each change has a turn, and each setting remembers its last.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{SETTINGS, Setting};

/// A change's place in the order. Later ones are greater, and the start of the run is the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Turn(u64);

impl Turn {
    pub(super) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// For each setting, the turn of the last change that decided it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Turns(BTreeMap<String, Turn>);

impl Turns {
    pub(super) fn of(&self, setting: &Setting) -> Turn {
        self.0.get(setting.field).copied().unwrap_or_default()
    }

    pub(super) fn record(&mut self, turn: Turn, is_decided: impl Fn(&Setting) -> bool) {
        for setting in SETTINGS.iter().filter(|setting| is_decided(setting)) {
            self.0.insert(setting.field.into(), turn);
        }
    }

    /// Takes each of the other's turns that is later than its own.
    pub(super) fn merge(&mut self, other: &Self) {
        for (field, &turn) in &other.0 {
            let own = self.0.entry(field.clone()).or_default();
            *own = turn.max(*own);
        }
    }
}
