//! The screensaver: on our own windows, or inside a host's.

pub mod dismiss;
pub mod foreground;
pub mod host_files;
pub mod hosted;

#[cfg_attr(windows, path = "windows/mod.rs")]
#[cfg_attr(not(windows), path = "unix/mod.rs")]
mod system;

pub use system::{Host, install, uninstall};

/// The window of another program to draw in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostWindow {
    Root,
    Id(u64),
}
