//! Writes the settings file with no more than it needs, keeping the user's comments and order.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use toml_edit::{DocumentMut, Value};

use super::{
    SETTINGS, Setting, Settings,
    document::{remove, replace},
    file,
    kind::Kind,
    layers::{Layers, Overrides},
};
use crate::files::write_atomically;

/// Adds `edits` to the file as it is now, and returns what it then holds. Flags play no part.
pub fn save(path: &Path, edits: &Overrides) -> Result<Overrides> {
    let old_text = file::read(path)?;
    let old = file::parse(&old_text, path).context("the file is broken, so it was left alone")?;
    let settings = Layers { file: old.clone(), edits: edits.clone(), ..Layers::default() }.resolve();

    let mut document: DocumentMut = old_text.parse()?;
    for setting in SETTINGS {
        let spelled = (document.iter().map(|(name, _)| name.to_owned()))
            .find(|name| Setting::find(name).is_ok_and(|found| found.field == setting.field));
        let name = spelled.unwrap_or_else(|| setting.name());
        match worth_storing(setting, &settings) {
            Some(text) if old.get(setting) == Some(&text) => {}
            Some(text) => replace(&mut document, &name, to_toml(setting, &text)),
            None => remove(&mut document, &name),
        }
    }

    let mut text = document.to_string();
    if old_text.contains("\r\n") {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    ensure!(text.len() as u64 <= file::MAX_FILE_BYTES, "the file would pass its size limit");
    let saved = file::parse(&text, path)?;
    write_atomically(path, text.as_bytes())?;
    Ok(saved)
}

/// Moves the file aside, and returns where to. Earlier backups are kept.
pub fn reset(path: &Path) -> Result<Option<PathBuf>> {
    if !path.is_file() {
        return Ok(None);
    }
    let mut backup = path.with_added_extension("bak");
    let mut number = 1;
    while backup.exists() {
        number += 1;
        backup = path.with_added_extension(format!("bak{number}"));
    }
    fs::rename(path, &backup).with_context(|| format!("cannot move {} aside", path.display()))?;
    Ok(Some(backup))
}

/// A setting's value, unless it is what the preset gives anyway.
pub(super) fn worth_storing(setting: &Setting, settings: &Settings) -> Option<String> {
    let implied = Settings { preset: Settings::default().preset, ..settings.preset.settings() };
    Some((setting.get)(settings)).filter(|text| *text != (setting.get)(&implied))
}

pub(super) fn to_toml(setting: &Setting, text: &str) -> Value {
    match setting.kind {
        Kind::Number(_) | Kind::Switch => text.parse().unwrap_or_else(|_| text.into()),
        Kind::Message if text.contains('\n') => text.lines().collect(),
        _ => text.into(),
    }
}
