//! X11, on connections of our own.

use std::{
    num::NonZeroU32,
    ptr::NonNull,
    sync::{Arc, LazyLock},
};

use anyhow::{Context, Result};
use bevy::math::{IRect, IVec2};
use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle, XcbDisplayHandle,
    XcbWindowHandle,
};
use wgpu::{Adapter, Instance};
use x11rb::{
    connection::Connection,
    protocol::{
        dpms::{ConnectionExt as _, DPMSMode},
        randr::ConnectionExt as _,
        screensaver::{ConnectionExt as _, State},
        xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask},
    },
    xcb_ffi::XCBConnection,
};

use crate::platform::backdrop::Monitor;

/// More of a property than this is not read.
const MOST_NUMBERS: u32 = 4096;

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

pub fn root_has(property: &[u8]) -> Result<bool> {
    let root = XWindow::root()?;
    let property = root.connection.intern_atom(false, property)?.reply()?.atom;
    Ok(!root.numbers(root.id.get(), property).is_empty())
}

/// Powered down, or blanked by the server.
pub fn is_display_off() -> bool {
    static ROOT: LazyLock<Option<XWindow>> = LazyLock::new(|| XWindow::root().ok());
    let Some(XWindow { connection, id, .. }) = &*ROOT else { return false };
    // Even a client that asked for no events gets some, and they would pile up.
    while let Ok(Some(_)) = connection.poll_for_event() {}
    let power = || connection.dpms_info().ok()?.reply().ok();
    let saver = || connection.screensaver_query_info(id.get()).ok()?.reply().ok();
    power().is_some_and(|power| power.state && power.power_level != DPMSMode::ON)
        || saver().is_some_and(|saver| State::from(saver.state) == State::ON)
}

/// A window that a GPU can be pointed at.
#[derive(Clone)]
pub struct XWindow {
    pub connection: Arc<XCBConnection>,
    pub screen: usize,
    pub id: NonZeroU32,
}

impl XWindow {
    pub fn root() -> Result<Self> {
        let (connection, screen) = XCBConnection::connect(None)?;
        let id = NonZeroU32::new(connection.setup().roots[screen].root).context("there is no root window")?;
        Ok(Self { connection: Arc::new(connection), screen, id })
    }

    /// A property of 32-bit values. It is empty if it, or the window, is not there.
    pub fn numbers(&self, window: u32, property: u32) -> Vec<u32> {
        let reply = self.connection.get_property(false, window, property, AtomEnum::ANY, 0, MOST_NUMBERS);
        reply.ok().and_then(|reply| Some(reply.reply().ok()?.value32()?.collect())).unwrap_or_default()
    }

    pub fn monitors(&self) -> Result<Vec<Monitor>> {
        let (connection, root) = (&self.connection, self.connection.setup().roots[self.screen].root);
        let resources = connection.randr_get_screen_resources_current(root)?.reply()?;
        let primary = connection.randr_get_output_primary(root)?.reply()?.output;
        let monitor = |&id: &u32| {
            let crtc = connection.randr_get_crtc_info(id, resources.config_timestamp).ok()?.reply().ok()?;
            let mode = resources.modes.iter().find(|mode| mode.id == crtc.mode)?;
            let (corner, dots) =
                (IVec2::new(crtc.x.into(), crtc.y.into()), f64::from(mode.htotal) * f64::from(mode.vtotal));
            Some(Monitor {
                id: id.into(),
                area: IRect::from_corners(corner, corner + IVec2::new(crtc.width.into(), crtc.height.into())),
                refresh: (dots > 0.0).then(|| f64::from(mode.dot_clock) / dots),
                is_primary: crtc.outputs.contains(&primary),
            })
        };
        Ok(resources.crtcs.iter().filter_map(monitor).collect())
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
