//! Checked values for some of the settings: a file's, a look's, the flags, or a run's edits.

use std::collections::BTreeMap;

use anyhow::{Error, Result};
use serde::{Deserialize, Serialize};

use super::{SETTINGS, Setting, Settings};

/// Maps a setting's field name to its value, as text in the standard spelling.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, String>")]
pub struct Overrides(BTreeMap<String, String>);

impl Overrides {
    /// Copies from `settings` the value of each setting for which `wanted` is true.
    pub fn taken_from(settings: &Settings, wanted: impl Fn(&Setting) -> bool) -> Self {
        let wanted = SETTINGS.iter().filter(|setting| wanted(setting));
        Self(wanted.map(|setting| (setting.field.into(), (setting.get)(settings))).collect())
    }

    pub fn set(&mut self, setting: &Setting, text: &str) -> Result<()> {
        self.0.insert(setting.field.into(), setting.parse(text)?);
        Ok(())
    }

    pub fn get(&self, setting: &Setting) -> Option<&str> {
        self.0.get(setting.field).map(String::as_str)
    }

    pub fn has(&self, setting: &Setting) -> bool {
        self.get(setting).is_some()
    }

    /// Each setting that has a value here, and that value, in the order of the table.
    pub fn iter(&self) -> impl Iterator<Item = (&'static Setting, &str)> {
        SETTINGS.iter().filter_map(|setting| Some((setting, self.get(setting)?)))
    }

    pub fn remove_where(&mut self, unwanted: impl Fn(&Setting) -> bool) {
        for setting in SETTINGS.iter().filter(|setting| unwanted(setting)) {
            self.0.remove(setting.field);
        }
    }

    /// Adds the values of `stronger`, which replace any that are here for the same settings.
    pub fn extend(&mut self, stronger: &Self) {
        self.0.extend(stronger.0.clone());
    }

    pub fn apply_to(&self, settings: &mut Settings) {
        for (setting, text) in self.iter() {
            (setting.set)(settings, text).expect("overrides hold only checked values");
        }
    }
}

impl TryFrom<BTreeMap<String, String>> for Overrides {
    type Error = Error;

    fn try_from(unchecked: BTreeMap<String, String>) -> Result<Self> {
        let mut checked = Self::default();
        for (name, text) in &unchecked {
            checked.set(Setting::find(name)?, text)?;
        }
        Ok(checked)
    }
}
