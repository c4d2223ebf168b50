//! Windows as the host.

mod host;
mod installer;

pub use host::Host;
pub use installer::{install, uninstall};
