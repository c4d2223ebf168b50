//! Where values come from, and which one wins.

use std::collections::BTreeMap;

use anyhow::Result;
use bevy::prelude::Resource;

use super::{SETTINGS, Setting, Settings, choices::Preset};

/// Checked values for some of the settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides(BTreeMap<&'static str, String>);

impl Overrides {
    pub fn set(&mut self, setting: &Setting, text: &str) -> Result<()> {
        self.0.insert(setting.field, setting.parse(text)?);
        Ok(())
    }

    pub fn get(&self, setting: &Setting) -> Option<&str> {
        self.0.get(setting.field).map(String::as_str)
    }

    fn preset(&self) -> Option<Preset> {
        self.0.get("preset")?.parse().ok()
    }

    fn remove_look(&mut self) {
        for setting in SETTINGS.iter().filter(|setting| setting.group.is_look()) {
            self.0.remove(setting.field);
        }
    }
}

/// The sources of the current [`Settings`], weakest first. All lie over the preset.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Layers {
    pub file: Overrides,
    pub flags: Overrides,
    /// Made in this run, by hotkey or in the panel.
    pub edits: Overrides,
}

impl Layers {
    pub fn resolve(&self) -> Settings {
        let chosen = self.edits.preset().or(self.flags.preset());
        let mut settings = chosen.or(self.file.preset()).unwrap_or(Preset::Classic).settings();
        let mut file = self.file.clone();
        if chosen.is_some() {
            file.remove_look();
        }
        for setting in SETTINGS {
            if let Some(text) = self.edits.get(setting).or(self.flags.get(setting)).or(file.get(setting)) {
                (setting.set)(&mut settings, text).expect("overrides hold only checked values");
            }
        }
        settings
    }

    /// Changes a setting for this run. Choosing a preset undoes earlier edits to the look.
    pub fn edit(&mut self, setting: &Setting, text: &str) -> Result<()> {
        let value = setting.parse(text)?;
        if setting.field == "preset" {
            self.edits.remove_look();
        }
        self.edits.0.insert(setting.field, value);
        Ok(())
    }

    /// The settings that are in force only through a flag, which Save does not store.
    pub fn flags_in_force(&self) -> Vec<String> {
        let in_force = |setting: &&Setting| {
            self.edits.get(setting).is_none()
                && self.flags.get(setting).is_some_and(|value| self.file.get(setting) != Some(value))
        };
        SETTINGS.iter().filter(in_force).map(|setting| format!("--{}", setting.name())).collect()
    }

    pub fn edit_all_to_defaults(&mut self) {
        let defaults = Settings::default();
        self.edits.0 = SETTINGS.iter().map(|setting| (setting.field, (setting.get)(&defaults))).collect();
    }

    /// Takes a newly read file. What changed in it is the user's latest word, so it beats edits.
    pub fn reload(&mut self, file: Overrides) {
        for setting in SETTINGS.iter().filter(|setting| file.get(setting) != self.file.get(setting)) {
            self.edits.0.remove(setting.field);
            if setting.field == "preset" {
                self.edits.remove_look();
            } else if setting.group.is_look() {
                self.edits.0.remove("preset");
            }
        }
        self.file = file;
    }
}
