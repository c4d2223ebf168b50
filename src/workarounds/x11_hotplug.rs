//! On X11, winit 0.30 never hears that monitors have changed. It asks for RandR's events through
//! XCB but reads them through Xlib, which drops those of any extension it has not been told about.
//! No upstream issue is known.
//!
//! Tested by `both_monitors_fill_and_either_can_be_unplugged`.

use bevy::{prelude::*, winit::DisplayHandleWrapper};
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle, XlibDisplayHandle};
use x11_dl::xrandr::Xrandr;

pub fn plugin(app: &mut App) {
    let handle =
        app.world().resource::<DisplayHandleWrapper>().0.display_handle().map(|handle| handle.as_raw());
    if let Ok(RawDisplayHandle::Xlib(XlibDisplayHandle { display: Some(display), .. })) = handle
        && let Ok(xrandr) = Xrandr::open()
    {
        // SAFETY: the display and the library stay open for good, and both outputs are writable.
        unsafe { (xrandr.XRRQueryExtension)(display.as_ptr().cast(), &mut 0, &mut 0) };
    }
}
