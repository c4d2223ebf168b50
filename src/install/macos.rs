//! On macOS there is nothing to install.

use std::{path::Path, time::Duration};

use anyhow::{Result, bail};

use super::InUse;
use crate::platform::{NO_SAVER, NO_WALLPAPER};

pub fn install_saver(_config: Option<&Path>, _wait: Option<Duration>) -> Result<String> {
    bail!(NO_SAVER)
}

pub fn uninstall_saver() -> Result<String> {
    bail!(NO_SAVER)
}

pub fn saver_state() -> InUse {
    InUse::default()
}

/// Only the wallpaper would start at login.
pub mod autostart {
    use std::{ffi::OsString, path::PathBuf};

    use super::*;
    use crate::control::remote::Role;

    pub fn program_for_login() -> Result<PathBuf> {
        bail!(NO_WALLPAPER)
    }

    pub fn has(_role: Role) -> bool {
        false
    }

    pub fn add(_role: Role, _program: &Path, _arguments: &[OsString]) -> Result<String> {
        bail!(NO_WALLPAPER)
    }

    pub fn remove(_role: Role) -> Result<()> {
        bail!(NO_WALLPAPER)
    }
}
