//! Where values come from, and which one wins.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bevy::prelude::Resource;
use serde::{Deserialize, Serialize};

use super::{Group, SETTINGS, Setting, Settings, file, looks::Looks, overrides::Overrides};

/// The sources of the current [`Settings`]. The four layers are in order, weakest first.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layers {
    /// The settings file. `None` when there is no folder for it.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    #[serde(skip)]
    pub looks: Looks,
    pub file: Overrides,
    pub flags: Overrides,
    /// Made in this run.
    pub edits: Overrides,
    /// Made in the open panel, and all that Cancel takes back.
    pub draft: Overrides,
    /// The draft began with Reset, which sets aside the flags' look too.
    pub draft_is_reset: bool,
}

impl Layers {
    /// Reads the looks, but not yet the settings file: see [`Self::reload`].
    pub fn new(path: Option<PathBuf>, flags: Overrides) -> Self {
        let mut layers = Self { path, flags, ..Self::default() };
        layers.reload_looks();
        layers
    }

    pub fn resolve(&self) -> Settings {
        let mut lower = self.file.clone();
        if self.is_look_chosen() {
            self.set_aside(&mut lower);
        }
        let mut settings = Settings::default();
        for layer in [&self.look().unwrap_or_default(), &lower, &self.live_flags(), &self.unsaved()] {
            layer.apply_to(&mut settings);
        }
        settings
    }

    /// What the look in force sets. With no `preset` anywhere that is nothing, whatever looks exist.
    pub(super) fn look(&self) -> Result<Overrides> {
        let (preset, flags) = (Setting::preset(), self.live_flags());
        let named =
            [&self.draft, &self.edits, &flags, &self.file].into_iter().find_map(|layer| layer.get(preset));
        named.map_or(Ok(Overrides::default()), |name| self.looks.values(&name.parse()?))
    }

    /// Fails if the look in force is missing or broken. If the file names it, the error says on which line.
    pub fn check_look(&self) -> Result<()> {
        let checked = self.look().map(drop);
        match &self.path {
            Some(path) if !self.is_look_chosen() => {
                checked.with_context(|| file::place_of(Setting::preset(), path))
            }
            _ => checked,
        }
    }

    /// What the look in force gives a setting, or else its default.
    pub fn usual_value(&self, setting: &Setting) -> String {
        self.look().unwrap_or_default().get(setting).map_or_else(|| setting.default_value(), String::from)
    }

    /// Reads the file and the looks again. What changed in the file is the user's latest word, so
    /// it beats edits. A broken file leaves the file's values as they were.
    pub fn reload(&mut self) -> Result<()> {
        self.reload_looks();
        let file = self.path.as_deref().map(file::load).transpose()?.unwrap_or_default();
        let old = std::mem::replace(&mut self.file, file.clone());
        let is_changed = |setting: &Setting| old.get(setting) != file.get(setting);
        let look = self.look().unwrap_or_default();
        let hides_a_change = SETTINGS.iter().any(|setting| is_changed(setting) && replaces(&look, setting));
        for layer in [&mut self.edits, &mut self.draft] {
            layer.remove_where(|setting| {
                is_changed(setting)
                    || (hides_a_change && setting == Setting::preset())
                    || (is_changed(Setting::preset()) && setting.group.is_look())
            });
        }
        Ok(())
    }

    /// Changes a setting for this run. Choosing a look undoes earlier edits to what it replaces.
    pub fn edit(&mut self, setting: &Setting, text: &str) -> Result<()> {
        let is_undone = self.undone_by(setting, text)?;
        self.edits.remove_where(&is_undone);
        self.draft.remove_where(&is_undone);
        if self.draft.has(Setting::preset()) {
            // A drafted look would hide the edit.
            self.draft.set(setting, text)?;
        }
        self.edits.set(setting, text)
    }

    /// The same, for the panel.
    pub(super) fn edit_draft(&mut self, setting: &Setting, text: &str) -> Result<()> {
        let is_undone = self.undone_by(setting, text)?;
        self.draft.remove_where(is_undone);
        self.draft.set(setting, text)
    }

    /// Goes back to the saved settings. Flags about the system, such as `--windowed`, still hold.
    pub(super) fn revert(&mut self) {
        (self.edits, self.draft, self.draft_is_reset) = Default::default();
        self.flags.remove_where(|setting| setting.group != Group::System);
    }

    /// The flags that make a difference which Save does not store.
    pub fn flags_in_force(&self) -> Vec<String> {
        let unsaved = self.unsaved();
        let is_in_force = |&(setting, value): &(&Setting, &str)| {
            !unsaved.has(setting) && self.file.get(setting) != Some(value)
        };
        self.flags.iter().filter(is_in_force).map(|(setting, _)| format!("--{}", setting.name())).collect()
    }

    pub(super) fn live_flags(&self) -> Overrides {
        let mut flags = self.flags.clone();
        flags.remove_where(|setting| self.draft_is_reset && setting.group.is_look());
        flags
    }

    /// The edits, with the draft over them.
    pub(super) fn unsaved(&self) -> Overrides {
        let mut unsaved = self.edits.clone();
        if self.draft.has(Setting::preset()) {
            self.set_aside(&mut unsaved);
        }
        unsaved.extend(&self.draft);
        unsaved
    }

    pub(super) fn reload_looks(&mut self) {
        self.looks =
            self.path.as_deref().map(|path| Looks::load(&Looks::folder_beside(path))).unwrap_or_default();
    }

    /// Whether the look was chosen by a flag, a key or the panel, and not by the file.
    pub(super) fn is_look_chosen(&self) -> bool {
        [&self.live_flags(), &self.edits, &self.draft].iter().any(|layer| layer.has(Setting::preset()))
    }

    /// Removes from `layer` what the look in force replaces.
    fn set_aside(&self, layer: &mut Overrides) {
        let look = self.look().unwrap_or_default();
        layer.remove_where(|setting| replaces(&look, setting));
    }

    /// Checks an edit, and tells which earlier ones it undoes.
    fn undone_by<'a>(&self, edited: &'a Setting, text: &str) -> Result<impl Fn(&Setting) -> bool + use<'a>> {
        let value = edited.parse(text).with_context(|| edited.name())?;
        let look = if edited == Setting::preset() { Some(self.looks.values(&value.parse()?)?) } else { None };
        Ok(move |setting: &Setting| {
            setting == edited || look.as_ref().is_some_and(|look| replaces(look, setting))
        })
    }
}

/// Every look replaces the settings that make the picture, and also any content that it names.
fn replaces(look: &Overrides, setting: &Setting) -> bool {
    setting.group.is_look() || look.has(setting)
}
