//! Finds and reads the settings file.

use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use toml_edit::{Document, Item, TomlError, Value};

use super::{
    Setting,
    kind::{BACKSLASH_ADVICE, Kind},
    layers::Overrides,
};
use crate::files::read_limited;

pub const MAX_FILE_BYTES: u64 = 64 * 1024;

pub fn default_path() -> Result<PathBuf> {
    let folder =
        dirs::config_dir().context("there is no home folder for settings; name a file with --config")?;
    Ok(folder.join("matrix-rain").join("settings.toml"))
}

/// A file that does not exist sets nothing.
pub fn load(path: &Path) -> Result<Overrides> {
    parse(&read(path)?, path)
}

pub(super) fn read(path: &Path) -> Result<String> {
    let bytes = match read_limited(path, MAX_FILE_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other.with_context(|| format!("cannot read {}", path.display()))?,
    };
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed && !text.contains('\0'), "{} is not UTF-8 text; save it as UTF-8", path.display());
    Ok(text.into_owned())
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Overrides> {
    let line_at = |offset: usize| text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let place = |line: usize| format!("{}, line {}", path.display(), line + 1);
    let document = Document::parse(text).map_err(|error| {
        let line = line_at(error.span().map_or(0, |span| span.start));
        explain_syntax(&error, text.lines().nth(line).unwrap_or_default()).context(place(line))
    })?;

    let mut overrides = Overrides::default();
    for (name, item) in document.iter() {
        let offset = document.key(name).and_then(|key| key.span()).map_or(0, |span| span.start);
        add_entry(&mut overrides, name, item, text, path).with_context(|| place(line_at(offset)))?;
    }
    Ok(overrides)
}

fn add_entry(overrides: &mut Overrides, name: &str, item: &Item, source: &str, path: &Path) -> Result<()> {
    let value = item.as_value().with_context(|| format!("the file has no sections; remove [{name}]"))?;
    let setting = Setting::find(name)?;
    ensure!(overrides.get(setting).is_none(), "{} is set twice; remove one", setting.name());
    let text = match (value, setting.kind) {
        (Value::Array(lines), Kind::Message) => {
            lines.iter().map(|line| as_typed(line, source)).collect::<Result<Vec<_>>>()?.join("\n")
        }
        _ => as_typed(value, source)?,
    };
    overrides.set(
        setting,
        &setting.parse_typed(&text, path.parent().unwrap_or(path)).with_context(|| setting.name())?,
    )
}

/// Unquoted values are taken as typed, so that `message = 1.50` keeps its zero.
fn as_typed(value: &Value, source: &str) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.value().clone()),
        Value::Array(_) | Value::InlineTable(_) => bail!("give one value here, not a list"),
        _ => Ok(source[value.span().unwrap_or_default()].into()),
    }
}

fn explain_syntax(error: &TomlError, line: &str) -> anyhow::Error {
    let cause = error.message();
    match line.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
        _ if line.contains('\u{a0}') => {
            anyhow!("this line has a no-break space, as copied from a web page; type it again")
        }
        _ if cause.contains("duplicate") => anyhow!("this setting is set twice; remove one"),
        Some((_, value)) if value.starts_with('"') && value.contains('\\') => anyhow!(BACKSLASH_ADVICE),
        Some((_, value)) if value.starts_with(['“', '”', '„', '‘']) => {
            anyhow!("use straight quotes (\"), not curly ones")
        }
        Some((name, value)) if !value.is_empty() && !value.starts_with(['"', '\'', '[']) => {
            match Setting::find(name).map(|setting| setting.kind) {
                Ok(kind @ Kind::Number(_)) => anyhow!(
                    "{value} is not a number; use one from {}, with a point for decimals",
                    kind.describe()
                ),
                Ok(Kind::Switch) => anyhow!("write {name} = true or {name} = false, in small letters"),
                _ => anyhow!("text needs quotes: {name} = '{value}'"),
            }
        }
        _ => anyhow!("{cause}; each line is written name = value"),
    }
}
