//! Paths as people type them.

use std::path::{Path, PathBuf};

use anyhow::Result;

/// Whether a font is named by its file, and not by its family.
pub(super) fn names_file(font: &str, folder: &Path) -> bool {
    let has_extension = Path::new(font)
        .extension()
        .and_then(|end| end.to_str())
        .is_some_and(|end| end.len() > 2 && !end.contains(' '));
    has_extension || font.contains(['/', '\\']) || folder.join(font).is_file()
}

/// Makes a path that a user typed absolute, so that it means the same from any folder.
pub(super) fn absolute_from(typed: &str, folder: &Path) -> Result<String> {
    if typed.is_empty() {
        return Ok(String::new());
    }
    Ok(std::path::absolute(folder.join(expand_home(typed.into())))?.to_string_lossy().into_owned())
}

/// Shells leave a leading `~` alone in quotes, and Windows' always do.
pub fn expand_home(typed: PathBuf) -> PathBuf {
    typed.strip_prefix("~").ok().and_then(|rest| Some(dirs::home_dir()?.join(rest))).unwrap_or(typed)
}
