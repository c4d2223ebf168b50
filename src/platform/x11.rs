//! An X11 window that a GPU can be pointed at, on a connection of its own.

use std::{num::NonZeroU32, ptr::NonNull};

use anyhow::{Context, Result};
use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle, XcbDisplayHandle,
    XcbWindowHandle,
};
use x11rb::{connection::Connection, xcb_ffi::XCBConnection};

pub struct XWindow {
    pub connection: XCBConnection,
    pub screen: usize,
    pub id: NonZeroU32,
}

impl XWindow {
    pub fn root() -> Result<Self> {
        let (connection, screen) = XCBConnection::connect(None)?;
        let id = NonZeroU32::new(connection.setup().roots[screen].root).context("there is no root window")?;
        Ok(Self { connection, screen, id })
    }
}

impl HasWindowHandle for XWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: an X11 id is only a number; a dead one gives protocol errors.
        Ok(unsafe { WindowHandle::borrow_raw(XcbWindowHandle::new(self.id).into()) })
    }
}

impl HasDisplayHandle for XWindow {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        let display =
            XcbDisplayHandle::new(NonNull::new(self.connection.get_raw_xcb_connection()), self.screen as i32);
        // SAFETY: the connection stays open as long as `self`.
        Ok(unsafe { DisplayHandle::borrow_raw(display.into()) })
    }
}
