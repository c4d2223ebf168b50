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

/// A file that does not exist sets nothing.
pub fn load(path: &Path) -> Result<Overrides> {
    parse(&read(path)?, path)
}

/// What can be used of a file that may have mistakes.
pub(super) struct GoodLines {
    pub values: Overrides,
    /// The first one.
    pub mistake: Option<Error>,
}

impl GoodLines {
    /// A line with a mistake may stand for any setting. So until it is mended, no `earlier` value is taken away.
    pub fn over(self, earlier: &Overrides) -> (Overrides, Option<String>) {
        let Some(mistake) = self.mistake else { return (self.values, None) };
        let mut values = earlier.clone();
        values.extend(&self.values);
        (values, Some(format!("{mistake:#}")))
    }
}

pub(super) fn load_good_lines(path: &Path) -> GoodLines {
    let mistake = match load(path) {
        Ok(values) => return GoodLines { values, mistake: None },
        Err(mistake) => Some(mistake),
    };
    let text = read_loosely(path).unwrap_or_default();
    let mut values = Overrides::default();
    // From the end, so that the first of two lines for one setting wins.
    for entry in entries_in(&text).into_iter().rev() {
        let first_line = entry.lines().next().unwrap_or_default();
        let mut readings = [entry, first_line].into_iter().filter(|text| is_well_decoded(text));
        if let Some(good) = readings.find_map(|text| parse(text, path).ok()) {
            values.extend(&good);
        }
    }
    GoodLines { values, mistake }
}

/// Cuts the text before each line that starts like `name =`, so that a list over several lines stays whole.
fn entries_in(text: &str) -> Vec<&str> {
    let starts_entry = |line: &str| {
        let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || " \t-_".contains(c));
        line.split_once('=').is_some_and(|(name, _)| is_name(name))
    };
    let (mut entries, mut start, mut end) = (Vec::new(), 0, 0);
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

/// Bytes that are not text become NUL, which no good file has. A line may end in CR alone, which TOML forbids.
fn read_loosely(path: &Path) -> Result<String> {
    let bytes = match read_limited(path, MAX_FILE_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other.with_context(|| format!("cannot read {}", path.display()))?,
    };
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = if is_malformed { text.replace(char::REPLACEMENT_CHARACTER, "\0") } else { text.into_owned() };
    Ok(text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n"))
}

fn is_well_decoded(text: &str) -> bool {
    !text.contains('\0')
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
