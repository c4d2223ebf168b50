//! Where values come from, and which one wins.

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

/// The sources of the current [`Settings`]. The four layers are in order, weakest first.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layers {
    /// The settings file. `None` when there is no folder for it.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    pub looks: Looks,
    pub file: Overrides,
    /// What was wrong with the file when it was last read.
    pub file_mistake: Option<String>,
    pub flags: Overrides,
    /// Made in this run.
    pub edits: Overrides,
    /// Made in the open panel, and all that Cancel takes back.
    pub draft: Overrides,
    /// The draft began with Reset, which sets aside the flags' look too.
    pub draft_is_reset: bool,
    pub history: History,
}

/// When things were asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub(super) latest: Stamp,
    /// By edits, and by changes to the file that undo edits.
    pub(super) edits: Stamps,
    file: Stamps,
    pub(super) draft: Stamps,
    /// The last return to the saved settings.
    revert: Stamp,
}

impl Layers {
    /// Reads the looks, but not yet the settings file: see [`Self::reload`].
    pub fn new(path: Option<PathBuf>, flags: Overrides) -> Self {
        let mut layers = Self { path, flags, ..Self::default() };
        layers.reload_looks();
        layers
    }

    pub fn resolve(&self) -> Settings {
        let (look, mut from_file) = (self.look(), self.file.clone());
        if self.is_look_chosen() {
            from_file.remove_where(|setting| hides_saved(&look, setting));
        }
        let mut settings = Settings::default();
        for layer in [&look, &from_file, &self.live_flags(), &self.unsaved()] {
            layer.apply_to(&mut settings);
        }
        settings
    }

    /// As they would be after Cancel.
    pub fn without_draft(&self) -> Self {
        let mut layers = self.clone();
        layers.drop_draft();
        layers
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

    /// Fails if the look in force is missing or has a mistake. If the file names it, the error says on which line.
    pub fn check_look(&self) -> Result<()> {
        let checked = self.look_name().map_or(Ok(()), |name| self.looks.values(&name).map(drop));
        match &self.path {
            Some(path) if !self.is_look_chosen() => {
                checked.with_context(|| file::place_of(Setting::preset(), path))
            }
            _ => checked,
        }
    }

    /// What is wrong with the file, and with the look in force.
    pub fn mistakes(&self) -> Vec<String> {
        let in_look = self.check_look().err().map(|error| format!("{error:#}"));
        self.file_mistake.iter().cloned().chain(in_look).collect()
    }

    /// What the look in force gives a setting, or else its default.
    pub fn usual_value(&self, setting: &Setting) -> String {
        self.look().get(setting).map_or_else(|| setting.default_value(), String::from)
    }

    /// Reads the file and the looks again. What changed in the file is the user's latest word, so it beats
    /// edits. A mistake in the file is returned, and its good lines still count.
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
        mistake.map_or(Ok(()), |mistake| Err(anyhow!(mistake)))
    }

    /// Drops the edits that would hide these changes to the file, a chosen look among them.
    fn follow_file(&mut self, is_changed: impl Fn(&Setting) -> bool) {
        let chosen_look = self.look();
        let saved_look =
            Self { looks: self.looks.clone(), file: self.file.clone(), ..Self::default() }.look();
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

    /// Changes a setting for this run. Choosing a look undoes earlier edits to what it replaces.
    pub fn edit(&mut self, setting: &Setting, text: &str) -> Result<()> {
        let stamp = self.new_stamp();
        self.edit_as_of(stamp, &[(setting, text.into())])
    }

    /// Makes edits that were asked for in `stamp`, which may be a while ago. Whatever has been decided
    /// since then stays. After an error, nothing has changed.
    pub fn edit_as_of(&mut self, stamp: Stamp, values: &[(&Setting, String)]) -> Result<()> {
        let mut edited = self.clone();
        let is_overtaken =
            |setting: &Setting| self.history.edits.of(setting).max(self.history.revert) > stamp;
        for (setting, text) in values {
            let is_decided = self.decided_by(setting, text)?;
            let is_ours = |other: &Setting| is_decided(other) && !is_overtaken(other);
            edited.edits.remove_where(is_ours);
            edited.draft.remove_where(|other| is_ours(other) && self.history.draft.of(other) < stamp);
            edited.history.edits.record(stamp, is_ours);
            if !is_overtaken(setting) && !self.hides_later_change(setting, text, stamp) {
                edited.edits.set(setting, text)?;
            }
        }
        *self = edited;
        Ok(())
    }

    /// Like [`Self::edit`], for the panel.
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

    /// The edits, with the draft over them. A drafted look hides the earlier edits that it would undo.
    pub(super) fn unsaved(&self) -> Overrides {
        let mut unsaved = self.edits.clone();
        if self.draft.has(Setting::preset()) {
            let (look, drafted) = (self.look(), self.history.draft.of(Setting::preset()));
            unsaved.remove_where(|setting| {
                undoes_edit(&look, setting) && self.history.edits.of(setting) <= drafted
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

    /// What the look in force sets. With no `preset` anywhere that is nothing, whatever looks exist.
    pub(super) fn look(&self) -> Overrides {
        self.look_name().map(|name| self.looks.good_values(&name)).unwrap_or_default()
    }

    fn look_name(&self) -> Option<LookName> {
        let layers = [&self.draft, &self.edits, &self.live_flags(), &self.file];
        layers.into_iter().find_map(|layer| layer.get(Setting::preset()))?.parse().ok()
    }

    /// Whether this edit chooses a look that would hide a change made to the file since `stamp`.
    fn hides_later_change(&self, edited: &Setting, text: &str, stamp: Stamp) -> bool {
        let name = text.parse().ok().filter(|_| edited == Setting::preset());
        name.map(|name| self.looks.good_values(&name)).is_some_and(|look| {
            SETTINGS
                .iter()
                .any(|setting| self.history.file.of(setting) > stamp && hides_saved(&look, setting))
        })
    }

    /// Checks an edit, and tells which settings it decides: its own, and for a look all whose edits it undoes.
    fn decided_by<'a>(&self, edited: &'a Setting, text: &str) -> Result<impl Fn(&Setting) -> bool + use<'a>> {
        let value = edited.parse(text).with_context(|| edited.name())?;
        let look = if edited == Setting::preset() { Some(self.looks.values(&value.parse()?)?) } else { None };
        Ok(move |setting: &Setting| {
            setting == edited || look.as_ref().is_some_and(|look| undoes_edit(look, setting))
        })
    }
}

/// A chosen look hides what the file says of the rain itself, and anything else that the look sets.
fn hides_saved(look: &Overrides, setting: &Setting) -> bool {
    setting.group.is_look() || look.has(setting)
}

/// It undoes edits to the same. If it has a message, a title or a picture, it also undoes all edits to that.
fn undoes_edit(look: &Overrides, setting: &Setting) -> bool {
    let has_any = |fields: &[&str]| look.iter().any(|(own, _)| fields.contains(&own.field));
    hides_saved(look, setting)
        || match (setting.group, setting.field) {
            (Group::Title, _) => has_any(&["title", "countdown"]),
            (Group::Picture, _) => has_any(&["picture"]),
            (_, "message" | "clock" | "message_hold") => has_any(&["message", "clock"]),
            _ => false,
        }
}
