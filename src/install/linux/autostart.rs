//! Starting at login, through the XDG autostart folder.

use std::{
    env,
    ffi::OsString,
    fs, iter,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{ignore_missing, quoted};
use crate::{
    config::file::NO_FOLDER,
    control::remote::Role,
    install::host_files::desktop_quoted,
    platform::{self, files::write_atomically},
};

/// The desktops that run autostart entries by themselves.
const AUTOSTARTING_DESKTOPS: [&str; 8] =
    ["GNOME", "KDE", "XFCE", "MATE", "CINNAMON", "LXQT", "LXDE", "PANTHEON"];

/// The program to start at each login.
pub fn program_for_login() -> Result<PathBuf> {
    Ok(platform::program_path()?)
}

pub fn has(role: Role) -> bool {
    entry_path(role).is_ok_and(|path| path.exists())
}

/// Returns advice on what the user still has to do, which may be empty.
pub fn add(role: Role, program: &Path, arguments: &[OsString]) -> Result<String> {
    let words: Vec<&Path> = iter::once(program).chain(arguments.iter().map(Path::new)).collect();
    let shell_line = words.iter().map(|word| quoted(word)).collect::<Result<Vec<_>>>()?.join(" ");
    let exec_words: Vec<String> = words.iter().map(|word| desktop_quoted(&word.to_string_lossy())).collect();
    let line = exec_words.join(" ");
    let entry = format!("[Desktop Entry]\nType=Application\nName=Matrix Rain {role}\nExec={line}\n");
    write_atomically(&entry_path(role)?, entry.as_bytes())?;
    if is_desktop_one_of(&AUTOSTARTING_DESKTOPS) {
        return Ok(String::new());
    }
    Ok(format!(
        "\nsway, i3 and the like run no autostart entries. There, add this to their config:\n  exec_always {shell_line}"
    ))
}

pub fn remove(role: Role) -> Result<()> {
    let path = entry_path(role)?;
    ignore_missing(fs::remove_file(&path)).with_context(|| format!("cannot remove {}", path.display()))
}

pub(super) fn is_desktop_one_of(names: &[&str]) -> bool {
    let desktop = env::var("XDG_CURRENT_DESKTOP").unwrap_or_default().to_uppercase();
    names.iter().any(|name| desktop.contains(name))
}

fn entry_path(role: Role) -> Result<PathBuf> {
    Ok(dirs::config_dir().context(NO_FOLDER)?.join(format!("autostart/matrix-rain-{role}.desktop")))
}
