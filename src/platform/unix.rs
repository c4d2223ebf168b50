//! Linux, and macOS as far as it is the same.

use std::{env, ffi::OsString, os::unix::net::UnixStream, path::PathBuf, process::Command};

use anyhow::{Result, ensure};
use wgpu::{Backends, Instance, Surface};

use super::x11::XWindow;

pub const BACKENDS: &[Backends] = &[Backends::VULKAN, Backends::METAL];
pub const GPU_ADVICE: &str = "Install a Vulkan driver; on Debian, `sudo apt install libvulkan1 mesa-vulkan-drivers` serves with or without a GPU";
pub const FFMPEG_ADVICE: &str = "Install it with your package manager, as in `sudo apt install ffmpeg`";

pub fn prepare() {}

/// Errors go to standard error alone here.
pub fn alert(_text: &str) {}

pub fn hide_console(_command: &mut Command) {}

pub fn focus(window: &winit::window::Window) {
    window.focus_window();
}

/// winit would panic. It makes the same choice between Wayland and X11.
pub fn check_display() -> Result<()> {
    let is_reachable = match variable("WAYLAND_DISPLAY") {
        _ if cfg!(target_os = "macos") || variable("WAYLAND_SOCKET").is_some() => true,
        Some(socket) => {
            UnixStream::connect(PathBuf::from(variable("XDG_RUNTIME_DIR").unwrap_or_default()).join(socket))
                .is_ok()
        }
        None => x11rb::connect(None).is_ok(),
    };
    ensure!(
        is_reachable,
        "there is no display to rain on. Run it from a desktop, or write a picture with `matrix-rain render rain.png`"
    );
    Ok(())
}

/// One like our windows', to tell which GPUs can draw to this display. Wayland takes any.
pub fn trial_surface(instance: &Instance) -> Option<Surface<'static>> {
    let is_x11 = cfg!(not(target_os = "macos")) && variable("WAYLAND_DISPLAY").is_none();
    instance.create_surface(is_x11.then(XWindow::root)?.ok()?).ok()
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
