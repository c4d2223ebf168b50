//! Writes the settings file and looks. Before a write replaces values that the user did not ask to change,
//! a copy of them is kept.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use toml_edit::DocumentMut;

use super::{
    document::{remove, replace, to_toml},
    file,
    layers::Layers,
    looks::{Looks, load_look},
};
use crate::{
    platform::files::write_atomically,
    settings::{Group, SETTINGS, Setting, Settings, look_name::LookName, overrides::Overrides},
};

impl Layers {
    /// Reads the file again, and writes this run's edits and the draft into it. Flags are not saved. Returns
    /// a caption.
    pub(super) fn save(&mut self) -> Result<String> {
        let path = self.path.clone().context(file::NO_FOLDER)?;
        self.reload().context("the file is broken, so it was left alone")?;
        let shown = self.resolve();
        let wanted = Self { flags: Overrides::default(), ..self.clone() };
        if wanted.is_look_chosen() {
            wanted.check_look()?;
        }
        let text = wanted.rewrite(&file::read(&path)?, &path)?;
        let saved = file::parse(&text, &path)?;
        let is_replaced = |(setting, value): (&Setting, &str)| {
            setting != Setting::preset()
                && setting.group != Group::System
                && saved.get(setting) != Some(value)
        };
        // A chosen look overwrites the values that the user has in the file, so keep those as a look.
        let replaces_file_values = wanted.is_look_chosen() && self.file.iter().any(is_replaced);
        let kept = if replaces_file_values { Some(self.keep_file_as_look(&path)?) } else { None };
        write_atomically(&path, text.as_bytes())?;

        self.move_draft_to_edits();
        self.file = saved;
        self.edits = Overrides::default();
        self.keep_showing(&shown);
        self.reload_looks();

        let flags = self.flags_in_force().join(" ");
        let left_out =
            if flags.is_empty() { String::new() } else { format!(", except what came from {flags}") };
        Ok(format!("Saved to {}{left_out}{}", path.display(), where_kept(kept)))
    }

    /// Catches up after another process has saved the draft that this process mirrors.
    pub(super) fn follow_save(&mut self) -> Result<()> {
        let shown = self.resolve();
        self.move_draft_to_edits();
        // The file now holds what is on screen already. Keep the stamps, so that nothing counts as asked
        // for again.
        let history = self.history.clone();
        self.reload()?;
        self.history = history;
        self.keep_showing(&shown);
        Ok(())
    }

    /// Moves the draft into the edits, and forgets the flags that the edits override.
    fn move_draft_to_edits(&mut self) {
        self.edits = self.unsaved();
        self.flags = self.live_flags();
        self.flags.remove_where(|setting| self.edits.has(setting));
        self.history.edits.merge(&self.history.draft);
        self.drop_draft();
    }

    /// Adds the edits that bring the settings back to `shown`. After a save, a `--preset` flag still hides
    /// the file's values, and that must not change what is on screen.
    fn keep_showing(&mut self, shown: &Settings) {
        let now = self.resolve();
        let differs = |setting: &Setting| (setting.get)(shown) != (setting.get)(&now);
        self.edits.extend(&Overrides::taken_from(shown, differs));
    }

    /// Writes what is on screen as a look, and drafts that look. Returns a caption.
    pub(super) fn save_as(&mut self, name: &str) -> Result<String> {
        let name = name.parse()?;
        let caption = self.store_look(&name, &look_of(&self.resolve(), &Overrides::default()))?;
        // Copy the edits into the draft. Otherwise the drafted look would hide them, and the flags that they
        // override would come back.
        self.draft = self.unsaved();
        self.draft.set(Setting::preset(), &name.to_string())?;
        let stamp = self.new_stamp();
        self.history.draft.record(stamp, |setting| setting == Setting::preset());
        Ok(caption)
    }

    /// Copies the look at `path` into the user's `looks` folder. Returns its name, and a caption.
    pub(super) fn import_look(&mut self, path: &Path) -> Result<(LookName, String)> {
        let name = Looks::name_of(path).context("a look's file is named like party.toml")?;
        ensure!(path.is_file(), "there is no file {}", path.display());
        let look = load_look(path);
        if let Some(mistake) = look.mistake {
            return Err(mistake);
        }
        let caption = self.store_look(&name, &look.values)?;
        Ok((name, caption))
    }

    /// Writes a look to its file, after backing up a different look of the same name. Returns a caption.
    fn store_look(&mut self, name: &LookName, values: &Overrides) -> Result<String> {
        let settings_file = self.path.clone().context(file::NO_FOLDER)?;
        ensure!(!is_windows_device(name), "Windows cannot have a file named {name}; choose another name");
        self.reload_looks();
        let old = self.looks.own(name).cloned();
        let path = match &old {
            Some(old) => old.path.clone(),
            None => look_path(&settings_file, name),
        };
        let is_stored_already = old.as_ref().is_some_and(|old| old.is_exactly(values));
        let mut kept = None;
        if !is_stored_already {
            if let Some(old) = &old {
                kept = Some(back_up(&old.path)?);
            }
            write_look(&path, values)?;
            self.reload_looks();
        }
        Ok(format!("Saved the look to {}{}", path.display(), where_kept(kept)))
    }

    /// The setting's value in `settings`, or `None` if the file needs no line for it, because the look in
    /// force or the default gives the same value.
    pub(super) fn worth_storing(&self, setting: &Setting, settings: &Settings) -> Option<String> {
        let look = self.look();
        let value = (setting.get)(settings);
        let names_a_look = setting == Setting::preset() && look != Overrides::default();
        (value != self.look_or_default(setting) || names_a_look).then_some(value)
    }

    /// The new text of the file. Only the lines that must change do, and comments and order are kept.
    fn rewrite(&self, old_text: &str, path: &Path) -> Result<String> {
        let settings = self.resolve();
        let mut document = old_text.parse::<DocumentMut>()?;
        let is_as_saved = |setting: &&Setting| self.file.get(setting) == Some(&(setting.get)(&settings));
        for setting in SETTINGS.iter().filter(|setting| !is_as_saved(setting)) {
            // The file may spell the name in its own way.
            let entry =
                document.iter().find(|(name, _)| Setting::find(name).is_ok_and(|found| found == setting));
            let name = entry.map_or_else(|| setting.name(), |(name, _)| name.to_owned());
            match self.worth_storing(setting, &settings) {
                Some(text) => replace(&mut document, &name, to_toml(setting, &setting.as_saved(&text, path))),
                None => remove(&mut document, &name),
            }
        }
        let mut text = document.to_string();
        if old_text.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        ensure!(text.len() as u64 <= file::MAX_FILE_BYTES, "the file would pass its size limit");
        Ok(text)
    }

    /// Saves the settings file's values as a look named `previous`, `previous-2` and so on, unless one of
    /// those looks has them already. Returns the look's path.
    fn keep_file_as_look(&self, settings_file: &Path) -> Result<PathBuf> {
        let values = look_of(&self.file_only().resolve(), &self.file);
        let mut name: LookName = "previous".parse()?;
        let mut number = 1;
        while let Some(taken) = self.looks.own(&name) {
            if taken.is_exactly(&values) {
                return Ok(taken.path.clone());
            }
            number += 1;
            name = format!("previous-{number}").parse()?;
        }
        let path = look_path(settings_file, &name);
        write_look(&path, &values)?;
        Ok(path)
    }
}

/// Removes the settings file, and returns the path of its backup. A symbolic link stays, and its target is
/// emptied instead.
pub fn reset(path: &Path) -> Result<Option<PathBuf>> {
    if !path.is_file() {
        return Ok(None);
    }
    let backup = back_up(path)?;
    if path.is_symlink() {
        write_atomically(path, b"")?;
    } else {
        fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    Ok(Some(backup))
}

/// `settings` as a look that depends on no other: each value that differs from its default, and each setting
/// that `also` has. System settings are left out.
fn look_of(settings: &Settings, also: &Overrides) -> Overrides {
    Overrides::taken_from(settings, |setting| {
        let is_wanted = also.has(setting) || (setting.get)(settings) != setting.default_value();
        is_wanted && setting.group != Group::System && setting != Setting::preset()
    })
}

/// Whether Windows takes a file of this name for a device. Whatever follows a dot makes no difference.
fn is_windows_device(name: &LookName) -> bool {
    let stem = name.as_str().split('.').next().unwrap_or_default();
    matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    )
}

fn look_path(settings_file: &Path, name: &LookName) -> PathBuf {
    Looks::folder_beside(settings_file).join(format!("{name}.toml"))
}

fn write_look(path: &Path, values: &Overrides) -> Result<()> {
    write_atomically(path, values.to_file_text(path).as_bytes())
}

/// Copies a file to `.bak`, or to `.bak2` and so on, so that no earlier backup is overwritten.
fn back_up(path: &Path) -> Result<PathBuf> {
    let mut backup = path.with_added_extension("bak");
    let mut number = 1;
    while backup.symlink_metadata().is_ok() {
        number += 1;
        backup = path.with_added_extension(format!("bak{number}"));
    }
    fs::copy(path, &backup).with_context(|| format!("cannot keep a copy of {}", path.display()))?;
    Ok(backup)
}

/// The end of a caption, which says where the replaced values are kept, if there were any.
fn where_kept(path: Option<PathBuf>) -> String {
    path.map_or(String::new(), |path| format!(". Your earlier look is kept as {}", path.display()))
}
