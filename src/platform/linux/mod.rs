//! Linux, on X11 or Wayland.

mod backdrop;
mod bus;
mod host;
mod idle;
mod wayland;
mod x11;
mod x11_hotplug;

use std::{env, ffi::OsString, os::unix::net::UnixStream, path::PathBuf};

use anyhow::{Result, ensure};
use wgpu::{Adapter, Backends, Device, Instance};
use winit::window::Window;

pub use backdrop::open_backdrop;
pub use host::Host;
pub use idle::IdleWatch;
pub use x11_hotplug::watch_monitors;

pub const BACKENDS: &[Backends] = &[Backends::VULKAN];
pub const GPU_ADVICE: &str = "Install a Vulkan driver; on Debian, `sudo apt install libvulkan1 mesa-vulkan-drivers` serves with or without a GPU";
pub const FFMPEG_ADVICE: &str =
    "Use your package manager to install ffmpeg (on Fedora, ffmpeg-free and openh264)";
pub const FILE_MANAGER: &str = "xdg-open";
/// A desktop that is kept from going idle does not go to sleep either.
pub const SLEEPS_WITH_DISPLAY_ON: bool = false;

#[derive(PartialEq)]
enum DisplayServer {
    X11,
    Wayland(OsString),
    /// A Wayland socket that was handed down and can be used only once.
    Given,
}

impl DisplayServer {
    /// As winit chooses.
    fn current() -> Self {
        match variable("WAYLAND_DISPLAY") {
            _ if variable("WAYLAND_SOCKET").is_some() => Self::Given,
            Some(socket) => Self::Wayland(socket),
            None => Self::X11,
        }
    }
}

/// glibc keeps what has been freed in the middle of its heap, unless it is asked.
pub fn release_free_memory() {
    #[cfg(target_env = "gnu")]
    // SAFETY: the call has no preconditions.
    unsafe {
        libc::malloc_trim(0);
    }
}

pub fn is_xscreensaver_running() -> bool {
    x11::root_has(b"_SCREENSAVER_STATUS").unwrap_or(false)
}

/// Ends a drag that began after its button was let go.
pub fn cancel_drag(window: &Window) {
    if DisplayServer::current() == DisplayServer::X11 {
        _ = x11::cancel_move(u64::from(window.id()) as u32);
    }
}

/// A value that changes with the mouse and the keys. Wayland tells nothing to a program with no window.
pub fn input_state() -> Option<impl PartialEq> {
    (DisplayServer::current() == DisplayServer::X11).then(x11::input_state)?.ok()
}

/// A Wayland compositor simply stops asking for frames.
pub fn is_display_off() -> bool {
    DisplayServer::current() == DisplayServer::X11 && x11::is_display_off()
}

/// Without one, bevy_winit would panic as it builds its event loop.
pub fn check_display() -> Result<()> {
    let is_reachable = match DisplayServer::current() {
        DisplayServer::Given => true,
        DisplayServer::Wayland(socket) => {
            UnixStream::connect(PathBuf::from(variable("XDG_RUNTIME_DIR").unwrap_or_default()).join(socket))
                .is_ok()
        }
        DisplayServer::X11 => x11rb::connect(None).is_ok(),
    };
    ensure!(
        is_reachable,
        "there is no display to rain on. Run it from a desktop, or write a picture with `matrix-rain render rain.png`"
    );
    Ok(())
}

pub fn check_saver() -> Result<()> {
    check_display()
}

/// Beside an NVIDIA card, an idle integrated GPU may have no way to reach the screen (wgpu#7475).
/// With no display to ask, any GPU will do.
pub fn can_present(instance: &Instance, adapter: &Adapter, device: &Device) -> bool {
    let answer = match DisplayServer::current() {
        DisplayServer::X11 => x11::can_present(instance, adapter),
        DisplayServer::Wayland(_) => wayland::can_present(instance, adapter, device),
        DisplayServer::Given => Ok(true),
    };
    answer.unwrap_or(true)
}

pub(super) fn display_name() -> String {
    variable("WAYLAND_DISPLAY")
        .or_else(|| variable("DISPLAY"))
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// A folder of this user's alone.
pub fn runtime_folder() -> Option<PathBuf> {
    dirs::runtime_dir().or_else(dirs::cache_dir)
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
