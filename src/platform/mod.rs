//! What differs between systems, and the plumbing that all of them share.

pub mod backdrop;
pub mod files;
pub mod media;
pub mod polled_flag;
pub mod refresh_cache;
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

/// The environment variable that names the note: a file that a restarting process leaves for its successor.
const NOTE_VARIABLE: &str = "MATRIX_RAIN_HANDOVER";

/// The environment variable that marks a process which was started to outlive its parent.
const DETACHED_VARIABLE: &str = "MATRIX_RAIN_DETACHED";

/// A command that starts this program as an independent process.
pub fn own_program() -> io::Result<Command> {
    Ok(as_own_program(&program_path()?))
}

/// A command that starts the copy of this program at `path` as an independent process, not as our successor.
pub fn as_own_program(path: &Path) -> Command {
    let mut command = Command::new(path);
    command.env_remove(NOTE_VARIABLE);
    command
}

/// Reads and deletes the note that the previous process passed to [`restart`], if there was such a process.
pub fn take_handover() -> Option<Vec<u8>> {
    let path = env::var_os(NOTE_VARIABLE)?;
    let note = fs::read(&path).ok()?;
    fs::remove_file(path).ok();
    Some(note)
}

pub fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    prepare_helper(&mut command);
    command
}

/// Identifies the current display, in characters that are safe in a file name.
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
