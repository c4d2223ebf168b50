//! On X11, winit 0.30 never hears that monitors have changed. It asks for RandR's events through XCB
//! (`select_xrandr_input` in its `x11/monitor.rs`) but reads them through Xlib, which drops the events of
//! any extension that it has not been told about.
//!
//! Tested by `both_monitors_fill_and_either_can_be_unplugged`.

use raw_window_handle::{HasDisplayHandle, RawDisplayHandle, XlibDisplayHandle};
use x11_dl::xrandr::Xrandr;

/// Tells Xlib about the RandR extension, so that winit receives its events.
pub fn watch_monitors(display: &impl HasDisplayHandle) {
    if let Ok(RawDisplayHandle::Xlib(XlibDisplayHandle { display: Some(display), .. })) =
        display.display_handle().map(|handle| handle.as_raw())
        && let Ok(xrandr) = Xrandr::open()
    {
        // SAFETY: the display and the library stay open for good, and both outputs are writable.
        unsafe { (xrandr.XRRQueryExtension)(display.as_ptr().cast(), &mut 0, &mut 0) };
    }
}
