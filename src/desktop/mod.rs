//! Installing into the desktop as its screensaver.

pub mod host_files;
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(windows), path = "unix/mod.rs")]
mod system;

pub use system::{install, uninstall};
