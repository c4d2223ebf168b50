//! Paths as people type them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use url::Url;

use crate::settings::{Setting, kind::Kind};

impl Setting {
    /// Like [`Self::parse`], and makes a relative path absolute from `folder`.
    pub fn parse_typed(&self, text: &str, folder: &Path) -> Result<String> {
        let value = self.parse(text)?;
        if !matches!(self.kind, Kind::File | Kind::Font) {
            return Ok(value);
        }
        if let Some(path) = path_in_address(&value)? {
            return self.parse(&path);
        }
        let is_family = matches!(self.kind, Kind::Font) && !names_file(&value, folder);
        if is_family { Ok(value) } else { absolute_from(&value, folder) }
    }

    /// A value as `file` should hold it. A path within the file's folder is relative, so that the folder can be moved.
    pub(super) fn as_saved(&self, value: &str, file: &Path) -> String {
        let folder = file.parent().unwrap_or(file);
        let relative = Path::new(value).strip_prefix(folder).ok().and_then(Path::to_str);
        let reads_back = |relative: &&str| self.parse_typed(relative, folder).is_ok_and(|read| read == value);
        relative.filter(reads_back).unwrap_or(value).into()
    }
}

/// The path in a `file:` address, as music players give a cover's. `None` means that it is no address at all.
fn path_in_address(typed: &str) -> Result<Option<String>> {
    let Some((scheme, rest)) = typed.split_once(':') else { return Ok(None) };
    let scheme = scheme.to_ascii_lowercase();
    // One letter is a Windows drive.
    let is_scheme = scheme.len() > 1 && scheme.chars().all(|letter| letter.is_ascii_alphanumeric());
    let is_address = match scheme.as_str() {
        "file" => rest.starts_with('/'),
        "data" => rest.contains(','),
        _ => is_scheme && rest.starts_with("//"),
    };
    if !is_address {
        return Ok(None);
    }
    ensure!(
        scheme == "file",
        "nothing is fetched from a {scheme}: address; save the file, and give its path"
    );
    // Not every player escapes these two, and a file has no query or fragment.
    let address = Url::parse(&typed.replace('#', "%23").replace('?', "%3F"));
    let path = address.ok().and_then(|address| address.to_file_path().ok());
    let path = path.with_context(|| format!("{typed} is not the address of a file on this computer"))?;
    Ok(Some(path.to_string_lossy().into_owned()))
}

/// Whether a font is named by its file, and not by its family.
fn names_file(font: &str, folder: &Path) -> bool {
    let has_extension = Path::new(font)
        .extension()
        .and_then(|end| end.to_str())
        .is_some_and(|end| end.len() > 2 && !end.contains(' '));
    has_extension || font.contains(['/', '\\']) || folder.join(font).is_file()
}

/// Makes a path that a user typed absolute, so that it means the same from any folder.
fn absolute_from(typed: &str, folder: &Path) -> Result<String> {
    if typed.is_empty() {
        return Ok(String::new());
    }
    Ok(std::path::absolute(folder.join(expand_home(typed.into())))?.to_string_lossy().into_owned())
}

/// Shells leave a leading `~` alone in quotes, and Windows' always do.
pub fn expand_home(typed: PathBuf) -> PathBuf {
    typed.strip_prefix("~").ok().and_then(|rest| Some(dirs::home_dir()?.join(rest))).unwrap_or(typed)
}
