//! The layers that settings come from, and the rules for which layer wins.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use bevy::prelude::Resource;
use serde::{Deserialize, Serialize};

use super::{file, looks::Looks};
use crate::settings::{
    Group, SETTINGS, Setting, Settings,
    look_name::LookName,
    overrides::Overrides,
    stamps::{Stamp, Stamps},
};

/// The sources of the current [`Settings`]. The four layers, weakest first, are `file`, `flags`, `edits`
/// and `draft`.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layers {
    /// The path of the settings file. `None` when there is no folder for it.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    pub looks: Looks,
    /// The values in the settings file.
    pub file: Overrides,
    /// What was wrong with the file when it was last read.
    pub file_mistake: Option<String>,
    /// The values from the command line.
    pub flags: Overrides,
    /// The changes made in this run that are not saved yet.
    pub edits: Overrides,
    /// The changes made in the open panel. Cancel takes back only these.
    pub draft: Overrides,
    /// Whether the draft began with Reset, which also sets aside the flags that are part of a look.
    pub draft_is_reset: bool,
    pub history: History,
}

/// The stamps that say when each setting was last changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// The newest stamp that has been handed out.
    pub(super) latest: Stamp,
    /// When each setting was last decided by an edit, or by a change to the file that undoes edits.
    pub(super) edits: Stamps,
    /// When each setting last changed in the file.
    file: Stamps,
    /// When each setting was last decided in the draft.
    pub(super) draft: Stamps,
    /// When the user last went back to the saved settings.
    revert: Stamp,
}

impl Layers {
    /// Reads the looks, but not yet the settings file: see [`Self::reload`].
    pub fn new(path: Option<PathBuf>, flags: Overrides) -> Self {
        let mut layers = Self { path, flags, ..Self::default() };
        layers.reload_looks();
        layers
    }

    /// The settings in force: the defaults, then the look, then each layer from the weakest to the strongest.
    pub fn resolve(&self) -> Settings {
        let look = self.look();
        let mut from_file = self.file.clone();
        if self.is_look_chosen() {
            from_file.remove_where(|setting| hides_saved(&look, setting));
        }
        let mut settings = Settings::default();
        for layer in [&look, &from_file, &self.live_flags(), &self.unsaved()] {
            layer.apply_to(&mut settings);
        }
        settings
    }

    /// The layers as they would be after Cancel.
    pub fn without_draft(&self) -> Self {
        let mut layers = self.clone();
        layers.drop_draft();
        layers
    }

    /// The layers as a run with no flags and no edits would have them.
    pub(super) fn file_only(&self) -> Self {
        Self { looks: self.looks.clone(), file: self.file.clone(), ..Self::default() }
    }

    /// When this setting was last asked for, whether or not its value changed.
    pub fn stamp_of(&self, setting: &Setting) -> Stamp {
        self.history.edits.of(setting).max(self.history.draft.of(setting))
    }

    pub fn latest_stamp(&self) -> Stamp {
        self.history.latest
    }

    pub fn new_stamp(&mut self) -> Stamp {
        self.history.latest = self.history.latest.next();
        self.history.latest
    }

    /// Fails if the look in force is missing or has a mistake. If the settings file names that look, the
    /// error says on which line.
    pub fn check_look(&self) -> Result<()> {
        let Some(name) = self.look_name() else { return Ok(()) };
        let checked = self.looks.values(&name).map(drop);
        match &self.path {
            Some(path) if !self.is_look_chosen() => {
                checked.with_context(|| file::place_of(Setting::preset(), path))
            }
            _ => checked,
        }
    }

    /// What is wrong with the file, and with the look in force.
    pub fn mistakes(&self) -> Vec<String> {
        let mut mistakes = Vec::new();
        mistakes.extend(self.file_mistake.clone());
        if let Err(error) = self.check_look() {
            mistakes.push(format!("{error:#}"));
        }
        mistakes
    }

    /// The value that the look in force gives a setting, or else the setting's default.
    pub fn look_or_default(&self, setting: &Setting) -> String {
        self.look().get(setting).map_or_else(|| setting.default_value(), String::from)
    }

    /// Reads the file and the looks again. A change to the file is newer than any edit, so it beats them.
    /// A mistake in the file is returned as an error, but the file's good lines still apply.
    pub fn reload(&mut self) -> Result<()> {
        self.reload_looks();
        let Some(path) = &self.path else { return Ok(()) };
        let (file, mistake) = file::load_good_lines(path).over(&self.file);
        let old = std::mem::replace(&mut self.file, file.clone());
        let is_changed = |setting: &Setting| old.get(setting) != file.get(setting);

        if old != file {
            self.follow_file(is_changed);
        }
        self.file_mistake.clone_from(&mistake);
        match mistake {
            Some(mistake) => Err(anyhow!(mistake)),
            None => Ok(()),
        }
    }

    /// Drops the edited and drafted values that would hide changes to the file. That includes the choice of
    /// a look, if the look hides a changed setting.
    fn follow_file(&mut self, is_changed: impl Fn(&Setting) -> bool) {
        let chosen_look = self.look();
        let saved_look = self.file_only().look();
        let is_decided = |setting: &Setting| {
            is_changed(setting) || (is_changed(Setting::preset()) && undoes_edit(&saved_look, setting))
        };
        let hides_a_change =
            SETTINGS.iter().any(|setting| is_changed(setting) && hides_saved(&chosen_look, setting));
        for layer in [&mut self.edits, &mut self.draft] {
            layer.remove_where(|setting| {
                is_decided(setting) || (hides_a_change && setting == Setting::preset())
            });
        }
        let stamp = self.new_stamp();
        self.history.edits.record(stamp, is_decided);
        self.history.file.record(stamp, &is_changed);
    }

    /// Changes a setting for this run. Choosing a look undoes earlier edits to the settings that it replaces.
    pub fn edit(&mut self, setting: &Setting, text: &str) -> Result<()> {
        let stamp = self.new_stamp();
        self.edit_as_of(stamp, &[(setting, text.into())])
    }

    /// Makes edits that were asked for at `stamp`, which for a pending set may be a while ago. A setting that
    /// has a later stamp keeps its value. After an error, nothing has changed.
    pub fn edit_as_of(&mut self, stamp: Stamp, values: &[(&Setting, String)]) -> Result<()> {
        let mut edited = self.clone();
        let is_overtaken =
            |setting: &Setting| self.history.edits.of(setting).max(self.history.revert) > stamp;
        for (setting, text) in values {
            let is_decided = self.decided_by(setting, text)?;
            let is_replaced = |other: &Setting| is_decided(other) && !is_overtaken(other);
            edited.edits.remove_where(is_replaced);
            edited.draft.remove_where(|other| is_replaced(other) && self.history.draft.of(other) < stamp);
            edited.history.edits.record(stamp, is_replaced);
            if !is_overtaken(setting) && !self.hides_later_change(setting, text, stamp) {
                edited.edits.set(setting, text)?;
            }
        }
        *self = edited;
        Ok(())
    }

    /// Like [`Self::edit`], but changes the draft.
    pub(super) fn edit_draft(&mut self, setting: &Setting, text: &str) -> Result<()> {
        let is_decided = self.decided_by(setting, text)?;
        let stamp = self.new_stamp();
        self.draft.remove_where(&is_decided);
        self.history.draft.record(stamp, is_decided);
        self.draft.set(setting, text)
    }

    pub(super) fn drop_draft(&mut self) {
        self.draft = Overrides::default();
        self.draft_is_reset = false;
        self.history.draft = Stamps::default();
    }

    /// Goes back to the saved settings. Flags about the system, such as `--windowed`, still hold.
    pub(super) fn revert(&mut self) {
        self.drop_draft();
        self.edits = Overrides::default();
        self.flags.remove_where(|setting| setting.group != Group::System);
        self.history.revert = self.new_stamp();
    }

    /// The flags, such as `--speed`, that are in force and differ from the file. Save does not store these.
    pub fn flags_in_force(&self) -> Vec<String> {
        let unsaved = self.unsaved();
        let is_in_force = |&(setting, value): &(&Setting, &str)| {
            !unsaved.has(setting) && self.file.get(setting) != Some(value)
        };
        self.flags.iter().filter(is_in_force).map(|(setting, _)| format!("--{}", setting.name())).collect()
    }

    /// The flags, without those that Reset in the panel has set aside.
    pub(super) fn live_flags(&self) -> Overrides {
        let mut flags = self.flags.clone();
        if self.draft_is_reset {
            flags.remove_where(|setting| setting.group.is_look());
        }
        flags
    }

    /// The edits, with the draft over them. A drafted look hides the earlier edits that it would undo.
    pub(super) fn unsaved(&self) -> Overrides {
        let mut unsaved = self.edits.clone();
        if self.draft.has(Setting::preset()) {
            let look = self.look();
            let look_stamp = self.history.draft.of(Setting::preset());
            unsaved.remove_where(|setting| {
                undoes_edit(&look, setting) && self.history.edits.of(setting) <= look_stamp
            });
        }
        unsaved.extend(&self.draft);
        unsaved
    }

    pub(super) fn reload_looks(&mut self) {
        if let Some(path) = &self.path {
            self.looks.reload(&Looks::folder_beside(path));
        }
    }

    /// Whether the look was chosen by a flag, a key or the panel, and not by the file.
    pub(super) fn is_look_chosen(&self) -> bool {
        [&self.live_flags(), &self.edits, &self.draft].iter().any(|layer| layer.has(Setting::preset()))
    }

    /// The values that the look in force sets. If no layer has a `preset` there are none, even if the user
    /// has saved a look under the default name.
    pub(super) fn look(&self) -> Overrides {
        self.look_name().map(|name| self.looks.good_values(&name)).unwrap_or_default()
    }

    /// The look that the strongest layer with a `preset` names.
    fn look_name(&self) -> Option<LookName> {
        let layers = [&self.draft, &self.edits, &self.live_flags(), &self.file];
        layers.into_iter().find_map(|layer| layer.get(Setting::preset()))?.parse().ok()
    }

    /// Whether this edit chooses a look that would hide a change made to the file since `stamp`.
    fn hides_later_change(&self, edited: &Setting, text: &str, stamp: Stamp) -> bool {
        if edited != Setting::preset() {
            return false;
        }
        let Ok(name) = text.parse::<LookName>() else { return false };
        let look = self.looks.good_values(&name);
        SETTINGS.iter().any(|setting| self.history.file.of(setting) > stamp && hides_saved(&look, setting))
    }

    /// Checks an edit, and returns a test for the settings that it decides: the edited setting and, if the
    /// edit chooses a look, every setting whose edits that look undoes.
    fn decided_by<'a>(&self, edited: &'a Setting, text: &str) -> Result<impl Fn(&Setting) -> bool + use<'a>> {
        let value = edited.parse(text).with_context(|| edited.name())?;
        let look = if edited == Setting::preset() { Some(self.looks.values(&value.parse()?)?) } else { None };
        Ok(move |setting: &Setting| {
            setting == edited || look.as_ref().is_some_and(|look| undoes_edit(look, setting))
        })
    }
}

/// Whether choosing `look` hides the file's value for `setting`. A chosen look hides every setting of the
/// rain's appearance, and any other setting that the look has a value for.
fn hides_saved(look: &Overrides, setting: &Setting) -> bool {
    setting.group.is_look() || look.has(setting)
}

/// Whether choosing `look` undoes an earlier edit to `setting`. That holds wherever [`hides_saved`] does.
/// A look with a message, a title or a picture also undoes edits to all the settings of that feature.
fn undoes_edit(look: &Overrides, setting: &Setting) -> bool {
    if hides_saved(look, setting) {
        return true;
    }
    let look_sets_any = |fields: &[&str]| look.iter().any(|(in_look, _)| fields.contains(&in_look.field));
    match (setting.group, setting.field) {
        (Group::Title, _) => look_sets_any(&["title", "countdown"]),
        (Group::Picture, _) => look_sets_any(&["picture"]),
        (_, "message" | "clock" | "message_hold") => look_sets_any(&["message", "clock"]),
        _ => false,
    }
}
