//! What differs between systems, and the plumbing that all of them share.

pub mod backdrop;
pub mod files;
pub mod media;
pub mod polled_flag;
pub mod scratch;
pub mod sole_instance;
#[cfg_attr(windows, path = "windows/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "linux/mod.rs")]
mod system;
pub mod terminal;
#[cfg(unix)]
mod unix;

use std::{env, fs, io, path::Path, process::Command};

pub use system::*;
#[cfg(unix)]
pub use unix::*;

/// Names the file that carries a note from one process to the one that takes its place.
const NOTE_VARIABLE: &str = "MATRIX_RAIN_HANDOVER";

/// Marks a copy that was started to outlive its starter.
const DETACHED_VARIABLE: &str = "MATRIX_RAIN_DETACHED";

pub fn own_program() -> io::Result<Command> {
    Ok(as_own_program(&program_path()?))
}

/// Starts a copy of this program by itself, and not as the successor of this process.
pub fn as_own_program(path: &Path) -> Command {
    let mut command = Command::new(path);
    command.env_remove(NOTE_VARIABLE);
    command
}

/// What the process before this one left for it, if there was one.
pub fn take_note() -> Option<Vec<u8>> {
    let path = env::var_os(NOTE_VARIABLE)?;
    fs::read(&path).ok().inspect(|_| _ = fs::remove_file(path))
}

pub fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    prepare_helper(&mut command);
    command
}

/// Tells one display from another, in a file's name.
pub fn display_tag() -> String {
    tag_of(&display_name())
}

fn tag_of(display: &str) -> String {
    // In X11, `:1` and `:1.0` are one screen.
    let display = display.strip_suffix(".0").unwrap_or(display).replace('.', "_");
    display.chars().filter(|&character| character.is_ascii_alphanumeric() || character == '_').collect()
}

/// The window of another program to draw in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostWindow {
    Root,
    Id(u64),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_display_has_one_tag_of_its_own() {
        assert_eq!(
            [":1", ":1.0", ":10", ":1.1", ":11", "wayland-1"].map(tag_of),
            ["1", "1", "10", "1_1", "11", "wayland1"]
        );
    }
}
