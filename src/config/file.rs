//! Finds and reads the settings file.

use std::{
    io,
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Context, Error, Result, bail, ensure};
use toml_edit::{Document, Item, Value};

use super::syntax;
use crate::{
    platform::files::read_limited,
    settings::{Setting, kind::Kind, overrides::Overrides},
};

pub const MAX_FILE_BYTES: u64 = 64 * 1024;
pub const NO_FOLDER: &str = "there is no home folder for settings; name a file with --config";

pub fn default_path() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("matrix-rain").join("settings.toml"))
}

/// Reads the file, and fails at its first mistake. A file that does not exist sets nothing.
pub fn load(path: &Path) -> Result<Overrides> {
    parse(&read(path)?, path)
}

/// The usable values of a file that may have mistakes.
pub(super) struct GoodLines {
    pub values: Overrides,
    /// The first mistake in the file.
    pub mistake: Option<Error>,
}

impl GoodLines {
    /// Returns the values to use, and the text of the mistake. A broken line may be meant for any setting, so
    /// while there is one, the good values are laid over the `earlier` ones instead of replacing them.
    pub fn over(self, earlier: &Overrides) -> (Overrides, Option<String>) {
        let Some(mistake) = self.mistake else { return (self.values, None) };
        let mut values = earlier.clone();
        values.extend(&self.values);
        (values, Some(format!("{mistake:#}")))
    }
}

/// Reads the file. If it has a mistake, parses each entry by itself and keeps the good ones.
pub(super) fn load_good_lines(path: &Path) -> GoodLines {
    let mistake = match load(path) {
        Ok(values) => return GoodLines { values, mistake: None },
        Err(mistake) => Some(mistake),
    };
    let text = read_loosely(path).unwrap_or_default();
    let mut values = Overrides::default();
    // Go backwards, so that the first of two entries for one setting wins.
    for entry in entries_in(&text).into_iter().rev() {
        // A broken line after a good one is part of the same entry, so also try the first line alone.
        let first_line = entry.lines().next().unwrap_or_default();
        let mut readings = [entry, first_line].into_iter().filter(|text| is_well_decoded(text));
        if let Some(good) = readings.find_map(|text| parse(text, path).ok()) {
            values.extend(&good);
        }
    }
    GoodLines { values, mistake }
}

/// Splits the text before each line that starts like `name =`, so that a list over several lines stays whole.
fn entries_in(text: &str) -> Vec<&str> {
    let starts_entry = |line: &str| {
        let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || " \t-_".contains(c));
        line.split_once('=').is_some_and(|(name, _)| is_name(name))
    };
    let mut entries = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        if starts_entry(line) {
            entries.push(&text[start..end]);
            start = end;
        }
        end += line.len();
    }
    entries.push(&text[start..]);
    entries
}

pub(super) fn read(path: &Path) -> Result<String> {
    let text = read_loosely(path)?;
    ensure!(is_well_decoded(&text), "{} is not UTF-8 text; save it as UTF-8", path.display());
    Ok(text)
}

/// Reads the file's text even if it is damaged. Bytes that cannot be decoded become NUL, which no good file
/// has.
fn read_loosely(path: &Path) -> Result<String> {
    let bytes = match read_limited(path, MAX_FILE_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other.with_context(|| format!("cannot read {}", path.display()))?,
    };
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = if is_malformed { text.replace(char::REPLACEMENT_CHARACTER, "\0") } else { text.into_owned() };
    Ok(replace_lone_carriage_returns(&text))
}

/// A line may end in CR alone, which TOML forbids. That becomes LF, and CRLF stays as it is.
fn replace_lone_carriage_returns(text: &str) -> String {
    let parts: Vec<String> = text.split("\r\n").map(|part| part.replace('\r', "\n")).collect();
    parts.join("\r\n")
}

fn is_well_decoded(text: &str) -> bool {
    !text.contains('\0')
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Overrides> {
    let document = Document::parse(text).map_err(|error| {
        let line = line_at(text, error.span());
        let line_text = text.lines().nth(line).unwrap_or_default();
        syntax::explain(&error, line_text).context(place(path, line))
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
    match line_that_sets(setting, path) {
        Some(line) => place(path, line),
        None => path.display().to_string(),
    }
}

fn line_that_sets(setting: &Setting, path: &Path) -> Option<usize> {
    let text = read(path).ok()?;
    let document = Document::parse(text.as_str()).ok()?;
    let (name, _) =
        document.iter().find(|(name, _)| Setting::find(name).is_ok_and(|found| found == setting))?;
    Some(line_of(name, &document))
}

/// Names a line for an error message. `line` counts from 0, as everywhere in this module.
fn place(path: &Path, line: usize) -> String {
    format!("{}, line {}", path.display(), line + 1)
}

fn line_of(name: &str, document: &Document<&str>) -> usize {
    line_at(document.raw(), document.key(name).and_then(|key| key.span()))
}

/// The line on which a span of bytes starts.
fn line_at(text: &str, span: Option<Range<usize>>) -> usize {
    let start = span.map_or(0, |span| span.start);
    text.bytes().take(start).filter(|&byte| byte == b'\n').count()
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
    let folder = path.parent().unwrap_or(path);
    let checked = setting.parse_typed(&text, folder).with_context(|| setting.name())?;
    overrides.set(setting, &checked)
}

/// Unquoted values are taken as typed, so that `message = 1.50` keeps its zero.
fn as_typed(value: &Value, source: &str) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.value().clone()),
        Value::Array(_) | Value::InlineTable(_) => bail!("give one value here, not a list"),
        _ => Ok(source[value.span().unwrap_or_default()].into()),
    }
}
