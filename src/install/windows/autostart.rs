//! Starting at login, by this user's Run key.

use std::{
    ffi::OsString,
    iter,
    path::{Path, PathBuf},
};

use anyhow::Result;
use windows_registry::CURRENT_USER;

use super::copies;
use crate::control::remote::Role;

const RUN: &str = r"Software\Microsoft\Windows\CurrentVersion\Run";

const PROGRAM: &str = "matrix-rain.exe";

/// The program to start at each login.
pub fn lasting_program() -> Result<PathBuf> {
    let path = copies::folder()?.join(PROGRAM);
    copies::copy_program_to(&path).map(|()| path)
}

pub fn has(role: Role) -> bool {
    CURRENT_USER.open(RUN).and_then(|key| key.get_value(value_name(role))).is_ok()
}

/// Returns what is left for the user to do, which here is nothing.
pub fn add(role: Role, program: &Path, arguments: &[OsString]) -> Result<String> {
    // No path can hold a quotation mark.
    let words = iter::once(program)
        .chain(arguments.iter().map(Path::new))
        .map(|word| format!("\"{}\"", word.display()));
    CURRENT_USER.create(RUN)?.set_string(value_name(role), words.collect::<Vec<_>>().join(" "))?;
    Ok(String::new())
}

pub fn remove(role: Role) -> Result<()> {
    if has(role) {
        CURRENT_USER.create(RUN)?.remove_value(value_name(role))?;
    }
    copies::discard(&copies::folder()?.join(PROGRAM))
}

fn value_name(role: Role) -> String {
    format!("Matrix Rain {role}")
}
