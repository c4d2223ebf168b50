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
    /// Holds the name of the compositor's socket.
    Wayland(OsString),
    /// Wayland, through an open socket that was inherited in `WAYLAND_SOCKET` and can be used only once.
    InheritedWayland,
}

impl DisplayServer {
    /// The display server that winit will choose.
    fn current() -> Self {
        if variable("WAYLAND_SOCKET").is_some() {
            Self::InheritedWayland
        } else if let Some(socket) = variable("WAYLAND_DISPLAY") {
            Self::Wayland(socket)
        } else {
            Self::X11
        }
    }
}

/// Returns freed memory to the system. Unless asked, glibc keeps whatever was freed in the middle of its heap.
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

/// Cancels a window drag that the window manager began after the mouse button was already released.
pub fn cancel_drag(window: &Window) {
    if DisplayServer::current() == DisplayServer::X11 {
        x11::cancel_move(u64::from(window.id()) as u32).ok();
    }
}

/// A value that changes when the mouse or the keys are used. `None` on Wayland, which reports no input
/// to a program that has no window.
pub fn input_state() -> Option<impl PartialEq> {
    if DisplayServer::current() == DisplayServer::X11 { x11::input_state().ok() } else { None }
}

/// Always false on Wayland, where the compositor simply stops asking for frames.
pub fn is_display_off() -> bool {
    DisplayServer::current() == DisplayServer::X11 && x11::is_display_off()
}

/// Fails if no display can be reached. `WinitPlugin::build`, in bevy_winit's `lib.rs`, would panic in that case.
///
/// Tested by `no_display_points_to_render`.
pub fn check_display() -> Result<()> {
    let is_reachable = match DisplayServer::current() {
        DisplayServer::InheritedWayland => true,
        DisplayServer::Wayland(socket) => {
            let folder = PathBuf::from(variable("XDG_RUNTIME_DIR").unwrap_or_default());
            UnixStream::connect(folder.join(socket)).is_ok()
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

/// Whether a GPU can present to the display. Beside an NVIDIA card, an idle integrated GPU may have no way
/// to reach the screen (wgpu#7475). If the display cannot be asked, the answer is true for every GPU.
///
/// Tested by `a_gpu_that_cannot_reach_the_display_is_passed_over_except_for_an_export`.
pub fn can_present(instance: &Instance, adapter: &Adapter, device: &Device) -> bool {
    let answer = match DisplayServer::current() {
        DisplayServer::X11 => x11::can_present(instance, adapter),
        DisplayServer::Wayland(_) => wayland::can_present(instance, adapter, device),
        DisplayServer::InheritedWayland => Ok(true),
    };
    answer.unwrap_or(true)
}

pub(super) fn display_name() -> String {
    let name = variable("WAYLAND_DISPLAY").or_else(|| variable("DISPLAY")).unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// A folder for sockets and locks that belongs to this user alone.
pub fn runtime_folder() -> Option<PathBuf> {
    dirs::runtime_dir().or_else(dirs::cache_dir)
}

/// The value of an environment variable. An empty value counts as unset.
fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
