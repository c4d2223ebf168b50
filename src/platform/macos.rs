//! macOS, which has the app and exports. Its screensavers and wallpapers are plug-ins for the system, which we lack.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, bail};
use bevy::math::UVec2;
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};
use wgpu::{Adapter, Backends, Device, Instance};
use winit::window::Window;

use super::{HostWindow, backdrop::Backdrop};

pub const BACKENDS: &[Backends] = &[Backends::METAL];
pub const GPU_ADVICE: &str = "A Mac with Metal is needed";
pub const FFMPEG_ADVICE: &str = "Install ffmpeg, as with `brew install ffmpeg`";
pub const FILE_MANAGER: &str = "open";
/// A Mac whose display is kept on does not go to sleep.
pub const SLEEPS_WITH_DISPLAY_ON: bool = false;
pub const NO_SAVER: &str = "the screensaver is not available on macOS";
pub const NO_WALLPAPER: &str = "the wallpaper is not available on macOS";

pub fn check_display() -> Result<()> {
    Ok(())
}

pub fn check_saver() -> Result<()> {
    bail!(NO_SAVER)
}

pub fn open_backdrop() -> Result<Box<dyn Backdrop>> {
    bail!(NO_WALLPAPER)
}

/// Every GPU in a Mac can draw to its displays.
pub fn can_present(_instance: &Instance, _adapter: &Adapter, _device: &Device) -> bool {
    true
}

/// winit reports changes of monitors by itself here.
pub fn watch_monitors(_display: &impl HasDisplayHandle) {}

/// macOS ends a drag by itself.
pub fn cancel_drag(_window: &Window) {}

/// Only the screensaver calls this, and macOS has none.
pub fn input_state() -> Option<impl PartialEq> {
    None::<()>
}

/// We do not ask macOS whether the display is off, so the app keeps drawing.
pub fn is_display_off() -> bool {
    false
}

/// macOS's allocator returns free memory by itself.
pub fn release_free_memory() {}

/// A user has one display.
pub(super) fn display_name() -> String {
    String::new()
}

/// On macOS the temporary folder is this user's alone. A socket's path may have 103 bytes, and ours fit in it.
pub fn runtime_folder() -> Option<PathBuf> {
    Some(std::env::temp_dir())
}

/// This type has no values, since macOS has no screensaver host to attach to.
pub enum Host {}

impl Host {
    pub fn attach(_window: HostWindow) -> Result<Self> {
        bail!(NO_SAVER)
    }

    pub fn size(&self) -> Option<UVec2> {
        match *self {}
    }

    pub fn is_visible(&self) -> bool {
        match *self {}
    }

    pub fn refresh(&self) -> Option<f64> {
        match *self {}
    }

    pub fn resize_child(&self, _size: UVec2) {}

    pub fn handle_events(&self) {}
}

impl HasWindowHandle for Host {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        match *self {}
    }
}

impl HasDisplayHandle for Host {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        match *self {}
    }
}

/// This type has no values, since there is no screensaver to start on idleness.
pub enum IdleWatch {}

impl IdleWatch {
    pub fn new(_wait: Duration) -> Result<Self> {
        bail!(NO_SAVER)
    }

    pub fn is_idle(&mut self) -> Result<bool> {
        match *self {}
    }

    pub fn is_inhibited(&self) -> bool {
        match *self {}
    }
}
