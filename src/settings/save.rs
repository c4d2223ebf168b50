//! Writes the settings file without losing anything the user put there.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, RawString, Value};

use super::{
    SETTINGS, Setting, Settings, file,
    kind::Kind,
    layers::{Layers, Overrides},
};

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
    anyhow::ensure!(text.len() as u64 <= file::MAX_FILE_BYTES, "the file would pass its size limit");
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

/// Replaces a file whole or not at all, through any link to it, keeping its permissions.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        if let Ok(existing) = fs::metadata(&target) {
            anyhow::ensure!(!existing.permissions().readonly(), "it is read-only");
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(target)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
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

fn replace(document: &mut DocumentMut, name: &str, mut value: Value) {
    if let Some(old) = document.get_mut(name).and_then(Item::as_value_mut) {
        *value.decor_mut() = old.decor().clone();
        *old = value;
    } else {
        document[name] = Item::Value(value);
        // Comments that ended the file stay where they were, above the new line.
        let ending = text_of(Some(document.trailing()));
        document.set_trailing("");
        prepend_comments(document, Some(name), &ending);
    }
}

/// TOML ties comments to their entry, so they move to the next one.
fn remove(document: &mut DocumentMut, name: &str) {
    let next = document.iter().skip_while(|(key, _)| *key != name).nth(1).map(|(key, _)| key.to_owned());
    let Some((key, item)) = document.remove_entry(name) else { return };
    let beside = text_of(item.as_value().and_then(|value| value.decor().suffix()));
    let comments = text_of(key.leaf_decor().prefix()) + beside.trim();
    prepend_comments(document, next.as_deref(), &comments);
}

/// Puts comments above the named entry, or else at the end of the file.
fn prepend_comments(document: &mut DocumentMut, name: Option<&str>, comments: &str) {
    let line_end = if comments.is_empty() || comments.ends_with('\n') { "" } else { "\n" };
    if let Some(mut key) = name.and_then(|name| document.key_mut(name)) {
        let above = text_of(key.leaf_decor().prefix());
        key.leaf_decor_mut().set_prefix(format!("{comments}{line_end}{above}"));
    } else {
        let ending = text_of(Some(document.trailing()));
        document.set_trailing(format!("{comments}{line_end}{ending}"));
    }
}

fn text_of(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str).unwrap_or_default().into()
}
