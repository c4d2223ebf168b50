//! Turns paths as people type them into absolute paths, and back into relative ones for saving.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use url::Url;

use crate::settings::{Setting, kind::Kind};

impl Setting {
    /// Like [`Self::parse`], but also makes a path absolute. A relative path starts from `folder`.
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

    /// A value as it should be written to `file`. A path within the file's folder becomes relative, so that
    /// the folder can be moved.
    pub(super) fn as_saved(&self, value: &str, file: &Path) -> String {
        let folder = file.parent().unwrap_or(file);
        if let Ok(relative) = Path::new(value).strip_prefix(folder)
            && let Some(relative) = relative.to_str()
            && self.parse_typed(relative, folder).is_ok_and(|read_back| read_back == value)
        {
            return relative.into();
        }
        value.into()
    }
}

/// The path in a `file:` URL, which is how music players name cover art. Any other URL is an error, and
/// `None` means that `typed` is not a URL.
fn path_in_address(typed: &str) -> Result<Option<String>> {
    let Some((scheme, rest)) = typed.split_once(':') else { return Ok(None) };
    let scheme = scheme.to_ascii_lowercase();
    // A single letter before the colon is a Windows drive.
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
    // Not every music player escapes `#` and `?`. A file has no query or fragment, so they are part of its name.
    let address = Url::parse(&typed.replace('#', "%23").replace('?', "%3F"));
    let path = address.ok().and_then(|address| address.to_file_path().ok());
    let path = path.with_context(|| format!("{typed} is not the address of a file on this computer"))?;
    Ok(Some(path.to_string_lossy().into_owned()))
}

/// Whether a font is named by its file, and not by its family.
fn names_file(font: &str, folder: &Path) -> bool {
    let extension = Path::new(font).extension().and_then(|extension| extension.to_str());
    // A family's name may have a dot too, so a short ending or one with a space does not count.
    let has_extension = extension.is_some_and(|extension| extension.len() > 2 && !extension.contains(' '));
    has_extension || font.contains(['/', '\\']) || folder.join(font).is_file()
}

/// Makes a path that a user typed absolute, so that it means the same from any folder.
fn absolute_from(typed: &str, folder: &Path) -> Result<String> {
    if typed.is_empty() {
        return Ok(String::new());
    }
    let path = folder.join(expand_home(typed.into()));
    Ok(std::path::absolute(path)?.to_string_lossy().into_owned())
}

/// Replaces a leading `~` with the home folder. Shells do not do that inside quotes, and on Windows never do.
pub fn expand_home(typed: PathBuf) -> PathBuf {
    if let Ok(rest) = typed.strip_prefix("~")
        && let Some(home) = dirs::home_dir()
    {
        return home.join(rest);
    }
    typed
}
