//! Starting at login, by this user's Run key.

use std::{ffi::OsString, iter, path::Path};

use anyhow::Result;
use windows_registry::CURRENT_USER;

use crate::control::remote::Role;

const RUN: &str = r"Software\Microsoft\Windows\CurrentVersion\Run";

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
    let key = CURRENT_USER.create(RUN)?;
    if key.get_value(value_name(role)).is_ok() {
        key.remove_value(value_name(role))?;
    }
    Ok(())
}

fn value_name(role: Role) -> String {
    format!("Matrix Rain {role}")
}
