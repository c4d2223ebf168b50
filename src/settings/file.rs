//! Finds and reads the settings file.

use std::{
    io,
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use toml_edit::{Document, Item, Value};

use super::{Setting, kind::Kind, overrides::Overrides, syntax};
use crate::platform::files::read_limited;

pub const MAX_FILE_BYTES: u64 = 64 * 1024;
pub const NO_FOLDER: &str = "there is no home folder for settings; name a file with --config";

pub fn default_path() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("matrix-rain").join("settings.toml"))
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
    let document = Document::parse(text).map_err(|error| {
        let line = line_at(text, error.span());
        syntax::explain(&error, text.lines().nth(line).unwrap_or_default()).context(place(path, line))
    })?;

    let mut overrides = Overrides::default();
    for (name, item) in document.iter() {
        add_entry(&mut overrides, name, item, text, path)
            .with_context(|| place(path, line_of(name, &document)))?;
    }
    Ok(overrides)
}

/// The file and the line that set `setting`, for an error about its value.
pub(super) fn place_of(setting: &Setting, path: &Path) -> String {
    let line = || {
        let text = read(path).ok()?;
        let document = Document::parse(text.as_str()).ok()?;
        let (name, _) =
            document.iter().find(|(name, _)| Setting::find(name).is_ok_and(|found| found == setting))?;
        Some(line_of(name, &document))
    };
    line().map_or_else(|| path.display().to_string(), |line| place(path, line))
}

fn place(path: &Path, line: usize) -> String {
    format!("{}, line {}", path.display(), line + 1)
}

fn line_of(name: &str, document: &Document<&str>) -> usize {
    line_at(document.raw(), document.key(name).and_then(|key| key.span()))
}

fn line_at(text: &str, span: Option<Range<usize>>) -> usize {
    text.bytes().take(span.map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count()
}

fn add_entry(overrides: &mut Overrides, name: &str, item: &Item, source: &str, path: &Path) -> Result<()> {
    let value = item.as_value().with_context(|| format!("the file has no sections; remove [{name}]"))?;
    let setting = Setting::find(name)?;
    ensure!(!overrides.has(setting), "{} is set twice; remove one", setting.name());
    let text = match (value, setting.kind) {
        (Value::Array(items), kind @ (Kind::Message | Kind::Title | Kind::Palette)) => {
            let items = items.iter().map(|item| as_typed(item, source)).collect::<Result<Vec<_>>>()?;
            items.join(if kind.has_lines() { "\n" } else { "," })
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
