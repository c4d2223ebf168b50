//! Writes the settings file and looks. Whatever a write would replace unasked is kept first.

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
    /// Adds this run's edits to the file as it is now. Flags play no part. Returns a caption.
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
        let replaces_own_look = wanted.is_look_chosen() && self.file.iter().any(is_replaced);
        let kept = replaces_own_look.then(|| self.keep_own_look(&path)).transpose()?;
        write_atomically(&path, text.as_bytes())?;

        self.settle_draft();
        (self.file, self.edits) = (saved, Overrides::default());
        self.keep_showing(&shown);
        self.reload_looks();

        let left_out = match self.flags_in_force().join(" ") {
            flags if flags.is_empty() => flags,
            flags => format!(", except what came from {flags}"),
        };
        Ok(format!("Saved to {}{left_out}{}", path.display(), where_kept(kept)))
    }

    /// Another process has saved the draft that this one shows.
    pub(super) fn follow_save(&mut self) -> Result<()> {
        let shown = self.resolve();
        self.settle_draft();
        // The file only catches up with what is on screen, so it asks for nothing anew.
        let history = self.history.clone();
        self.reload()?;
        self.history = history;
        self.keep_showing(&shown);
        Ok(())
    }

    /// The draft joins the edits, and the flags that they beat are forgotten.
    fn settle_draft(&mut self) {
        (self.flags, self.edits) = (self.live_flags(), self.unsaved());
        self.flags.remove_where(|setting| self.edits.has(setting));
        self.history.edits.merge(&self.history.draft);
        self.drop_draft();
    }

    /// A --preset still sets the file's look aside, which must not undo what is on screen.
    fn keep_showing(&mut self, shown: &Settings) {
        let now = self.resolve();
        self.edits
            .extend(&Overrides::taken_from(shown, |setting| (setting.get)(shown) != (setting.get)(&now)));
    }

    /// Writes what is on screen as a look, and drafts that look. Returns a caption.
    pub(super) fn save_as(&mut self, name: &str) -> Result<String> {
        let name = name.parse()?;
        let caption = self.store_look(&name, &look_of(&self.resolve(), &Overrides::default()))?;
        // The edits stay in the draft, or the flags that they beat would come back.
        self.draft = self.unsaved();
        self.draft.set(Setting::preset(), &name.to_string())?;
        let stamp = self.new_stamp();
        self.history.draft.record(stamp, |setting| setting == Setting::preset());
        Ok(caption)
    }

    /// Copies a look from anywhere to the user's own. Returns its name, and a caption.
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

    fn store_look(&mut self, name: &LookName, values: &Overrides) -> Result<String> {
        let settings_file = self.path.clone().context(file::NO_FOLDER)?;
        let stem = name.to_string().split('.').next().unwrap_or_default().to_owned();
        // Windows takes these for devices, whatever follows the dot.
        let is_device = matches!(
            stem.as_bytes(),
            b"con"
                | b"prn"
                | b"aux"
                | b"nul"
                | [b'c', b'o', b'm', b'0'..=b'9']
                | [b'l', b'p', b't', b'0'..=b'9']
        );
        ensure!(!is_device, "Windows cannot have a file named {name}; choose another name");
        self.reload_looks();
        let old = self.looks.own(name).cloned();
        let path = old.as_ref().map_or_else(|| look_path(&settings_file, name), |old| old.path.clone());
        let mut kept = None;
        if old.as_ref().is_none_or(|old| !old.is_exactly(values)) {
            kept = old.map(|old| back_up(&old.path)).transpose()?;
            write_look(&path, values)?;
            self.reload_looks();
        }
        Ok(format!("Saved the look to {}{}", path.display(), where_kept(kept)))
    }

    /// A setting's value in `settings`, unless a file that names this look gives it anyway.
    pub(super) fn worth_storing(&self, setting: &Setting, settings: &Settings) -> Option<String> {
        let (look, value) = (self.look(), (setting.get)(settings));
        let names_a_look = setting == Setting::preset() && look != Overrides::default();
        (value != self.usual_value(setting) || names_a_look).then_some(value)
    }

    /// The file's text with only the lines changed that have to be, and its comments and order kept.
    fn rewrite(&self, old_text: &str, path: &Path) -> Result<String> {
        let (settings, mut document) = (self.resolve(), old_text.parse::<DocumentMut>()?);
        let is_as_saved = |setting: &&Setting| self.file.get(setting) == Some(&(setting.get)(&settings));
        for setting in SETTINGS.iter().filter(|setting| !is_as_saved(setting)) {
            let spelled = (document.iter().map(|(name, _)| name.to_owned()))
                .find(|name| Setting::find(name).is_ok_and(|found| found == setting));
            let name = spelled.unwrap_or_else(|| setting.name());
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

    /// Keeps the look in the settings file as `previous`, `previous-2` and so on, unless one has it.
    fn keep_own_look(&self, settings_file: &Path) -> Result<PathBuf> {
        let saved = Self { looks: self.looks.clone(), file: self.file.clone(), ..Self::default() };
        let values = look_of(&saved.resolve(), &self.file);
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

/// Goes back to the defaults, and returns where the old file is kept. A link stays a link.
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

/// A look that needs no other: all that differs from the defaults, and all that `named` names.
fn look_of(settings: &Settings, named: &Overrides) -> Overrides {
    Overrides::taken_from(settings, |setting| {
        let is_wanted = named.has(setting) || (setting.get)(settings) != setting.default_value();
        is_wanted && setting.group != Group::System && setting != Setting::preset()
    })
}

fn look_path(settings_file: &Path, name: &LookName) -> PathBuf {
    Looks::folder_beside(settings_file).join(format!("{name}.toml"))
}

fn write_look(path: &Path, values: &Overrides) -> Result<()> {
    write_atomically(path, values.to_file_text(path).as_bytes())
}

/// Copies a file to `.bak`, or to `.bak2` and so on, since earlier backups stay.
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

fn where_kept(path: Option<PathBuf>) -> String {
    path.map_or(String::new(), |path| format!(". Your earlier look is kept as {}", path.display()))
}
