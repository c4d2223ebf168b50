//! X11 hosts: XScreenSaver, xfce, MATE and xwinwrap.

mod host;
mod installer;
mod program_list;

pub use host::Host;
pub use installer::{install, uninstall};
