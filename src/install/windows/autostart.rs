//! Starting at login, through this user's Run key in the registry.

use std::{
    ffi::OsString,
    iter,
    path::{Path, PathBuf},
};

use anyhow::Result;
use windows_registry::CURRENT_USER;

use super::copies;
use crate::control::remote::Role;

const RUN_KEY: &str = r"Software\Microsoft\Windows\CurrentVersion\Run";

const PROGRAM: &str = "matrix-rain.exe";

/// Copies this program to our own folder, and returns the copy's path, which is started at each login.
pub fn program_for_login() -> Result<PathBuf> {
    let path = copies::folder()?.join(PROGRAM);
    copies::copy_program_to(&path)?;
    Ok(path)
}

pub fn has(role: Role) -> bool {
    CURRENT_USER.open(RUN_KEY).and_then(|key| key.get_value(value_name(role))).is_ok()
}

/// Returns advice on what the user still has to do, which on Windows is always empty.
pub fn add(role: Role, program: &Path, arguments: &[OsString]) -> Result<String> {
    let words = iter::once(program).chain(arguments.iter().map(Path::new));
    // A Windows path cannot hold a quotation mark, so nothing needs escaping.
    let quoted: Vec<String> = words.map(|word| format!("\"{}\"", word.display())).collect();
    CURRENT_USER.create(RUN_KEY)?.set_string(value_name(role), quoted.join(" "))?;
    Ok(String::new())
}

pub fn remove(role: Role) -> Result<()> {
    if has(role) {
        CURRENT_USER.create(RUN_KEY)?.remove_value(value_name(role))?;
    }
    copies::discard(&copies::folder()?.join(PROGRAM))
}

fn value_name(role: Role) -> String {
    format!("Matrix Rain {role}")
}
