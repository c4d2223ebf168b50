//! X11 queries and requests. They use connections of our own, not winit's.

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

/// The most 32-bit values that are read from one property.
const MAX_PROPERTY_VALUES: u32 = 4096;

pub fn can_present(instance: &Instance, adapter: &Adapter) -> Result<bool> {
    Ok(adapter.is_surface_supported(&instance.create_surface(XWindow::root()?)?))
}

/// Tells the window manager to stop moving `window`. EWMH requires this from a client that sees the
/// button's release after it has asked for a move.
pub fn cancel_move(window: u32) -> Result<()> {
    const MOVERESIZE_CANCEL: u32 = 11;
    const LEFT_BUTTON: u32 = 1;
    const FROM_APPLICATION: u32 = 1;
    let XWindow { connection, id: root, .. } = XWindow::root()?;
    let kind = connection.intern_atom(false, b"_NET_WM_MOVERESIZE")?.reply()?.atom;
    let event_mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
    let data = [0, 0, MOVERESIZE_CANCEL, LEFT_BUTTON, FROM_APPLICATION];
    let message = ClientMessageEvent::new(32, window, kind, data);
    Ok(connection.send_event(false, root.get(), event_mask, message)?.check()?)
}

/// Where the pointer is, and which buttons and keys are down.
#[derive(PartialEq)]
pub struct InputState {
    pointer: IVec2,
    buttons_and_modifiers: u16,
    /// One bit for each key.
    keys: [u8; 32],
}

pub fn input_state() -> Result<InputState> {
    let XWindow { connection, id: root, .. } = XWindow::root()?;
    let pointer = connection.query_pointer(root.get())?.reply()?;
    let keymap = connection.query_keymap()?.reply()?;
    Ok(InputState {
        pointer: IVec2::new(pointer.root_x.into(), pointer.root_y.into()),
        buttons_and_modifiers: pointer.mask.into(),
        keys: keymap.keys,
    })
}

pub fn root_has(property: &[u8]) -> Result<bool> {
    let root = XWindow::root()?;
    let property = root.connection.intern_atom(false, property)?.reply()?.atom;
    Ok(!root.property_values(root.id.get(), property).is_empty())
}

/// Whether the display is powered down, or blanked by the X server's own screensaver.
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

/// An X11 window together with its connection, which is all that wgpu needs to make a surface.
#[derive(Clone)]
pub struct XWindow {
    pub connection: Arc<XCBConnection>,
    pub screen: usize,
    pub id: NonZeroU32,
}

impl XWindow {
    /// Opens a new connection, and returns its root window.
    pub fn root() -> Result<Self> {
        let (connection, screen) = XCBConnection::connect(None)?;
        let id = NonZeroU32::new(connection.setup().roots[screen].root).context("there is no root window")?;
        Ok(Self { connection: Arc::new(connection), screen, id })
    }

    /// Reads a property of 32-bit values from `window`. The list is empty if the property or the window does
    /// not exist.
    pub fn property_values(&self, window: u32, property: u32) -> Vec<u32> {
        let request =
            self.connection.get_property(false, window, property, AtomEnum::ANY, 0, MAX_PROPERTY_VALUES);
        let Some(reply) = request.ok().and_then(|request| request.reply().ok()) else { return Vec::new() };
        reply.value32().map(|values| values.collect()).unwrap_or_default()
    }

    pub fn monitors(&self) -> Result<Vec<Monitor>> {
        let connection = &self.connection;
        let root = connection.setup().roots[self.screen].root;
        let resources = connection.randr_get_screen_resources_current(root)?.reply()?;
        let primary = connection.randr_get_output_primary(root)?.reply()?.output;
        let monitor = |&id: &u32| {
            let crtc = connection.randr_get_crtc_info(id, resources.config_timestamp).ok()?.reply().ok()?;
            let mode = resources.modes.iter().find(|mode| mode.id == crtc.mode)?;
            let corner = IVec2::new(crtc.x.into(), crtc.y.into());
            let size = IVec2::new(crtc.width.into(), crtc.height.into());
            let mut dots_per_frame = f64::from(mode.htotal) * f64::from(mode.vtotal);
            if mode.mode_flags.contains(x11rb::protocol::randr::ModeFlag::DOUBLE_SCAN) {
                dots_per_frame *= 2.0;
            }
            if mode.mode_flags.contains(x11rb::protocol::randr::ModeFlag::INTERLACE) {
                dots_per_frame /= 2.0;
            }
            Some(Monitor {
                id: id.into(),
                area: IRect::from_corners(corner, corner + size),
                refresh: (dots_per_frame > 0.0).then(|| f64::from(mode.dot_clock) / dots_per_frame),
                is_primary: crtc.outputs.contains(&primary),
            })
        };
        Ok(resources.crtcs.iter().filter_map(monitor).collect())
    }
}

impl HasWindowHandle for XWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: an X11 id is only a number; the id of a closed window gives protocol errors.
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
