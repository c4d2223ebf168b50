//! What differs between systems, outside the screensaver.

#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(windows), path = "unix.rs")]
mod system;
#[cfg(unix)]
pub mod x11;

pub use system::*;
