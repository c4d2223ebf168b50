//! What differs between systems, and the plumbing that all of them share.

pub mod files;
pub mod sole_instance;
#[cfg_attr(windows, path = "windows/mod.rs")]
#[cfg_attr(not(windows), path = "unix/mod.rs")]
mod system;
pub mod terminal;

pub use system::*;

/// Names the file that carries a note from one process to the one that takes its place.
const NOTE_VARIABLE: &str = "MATRIX_RAIN_HANDOVER";

/// The window of another program to draw in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostWindow {
    Root,
    Id(u64),
}
