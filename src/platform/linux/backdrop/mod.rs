//! The wallpaper's windows: layer-shell surfaces on Wayland, and desktop windows on X11.

mod coverage;
mod layer_shell;
mod lock;
mod x11;

use anyhow::{Context, Result};

use super::{DisplayServer, check_display};
use crate::platform::backdrop::Backdrop;

pub fn open_backdrop() -> Result<Box<dyn Backdrop>> {
    check_display()?;
    if DisplayServer::current() != DisplayServer::X11
        && let Ok(shell) = layer_shell::LayerShell::connect()
    {
        return Ok(Box::new(shell));
    }
    // GNOME has no layer shell, but it honors a desktop window through XWayland.
    let desktop =
        x11::Desktop::connect().context("a wallpaper needs X11, XWayland or Wayland's layer shell")?;
    Ok(Box::new(desktop))
}
