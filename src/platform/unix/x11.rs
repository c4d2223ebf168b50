//! X11, on connections of our own.

use std::{num::NonZeroU32, ptr::NonNull};

use anyhow::{Context, Result};
use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle, XcbDisplayHandle,
    XcbWindowHandle,
};
use wgpu::{Adapter, Instance};
use x11rb::{
    connection::Connection,
    protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask},
    xcb_ffi::XCBConnection,
};

pub fn can_present(instance: &Instance, adapter: &Adapter) -> Result<bool> {
    Ok(adapter.is_surface_supported(&instance.create_surface(XWindow::root()?)?))
}

/// EWMH asks for this from a client that sees the button's release after asking for a move.
pub fn cancel_move(window: u32) -> Result<()> {
    const CANCEL: u32 = 11;
    let XWindow { connection, id: root, .. } = XWindow::root()?;
    let kind = connection.intern_atom(false, b"_NET_WM_MOVERESIZE")?.reply()?.atom;
    let audience = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
    let message = ClientMessageEvent::new(32, window, kind, [0, 0, CANCEL, 1, 1]);
    Ok(connection.send_event(false, root.get(), audience, message)?.check()?)
}

/// Where the pointer is, and which buttons and keys are down.
pub fn input_state() -> Result<(i16, i16, u16, [u8; 32])> {
    let XWindow { connection, id: root, .. } = XWindow::root()?;
    let pointer = connection.query_pointer(root.get())?.reply()?;
    Ok((pointer.root_x, pointer.root_y, pointer.mask.into(), connection.query_keymap()?.reply()?.keys))
}

/// A window that a GPU can be pointed at.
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
