//! The wallpaper on X11. Each pane is a window of the desktop type if the window manager supports that type.
//! Otherwise, as on i3, it is an unmanaged window at the bottom of the stack. The rain is not drawn on the
//! root window, because a compositor would hide it there.

use std::{
    num::NonZeroU32,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use anyhow::{Context, Result};
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};
use x11rb::{
    connection::Connection,
    properties::{WmHints, WmSizeHints, WmSizeHintsSpecification},
    protocol::{
        shape::{ConnectionExt as _, SK, SO},
        xproto::*,
    },
    wrapper::ConnectionExt as _,
};

use super::{coverage, lock::is_locked};
use crate::platform::{
    backdrop::{Backdrop, Monitor, Pane, PaneState},
    system::x11::{XWindow, is_display_off},
};

const EVERY_WORKSPACE: u32 = u32::MAX;

x11rb::atom_manager! {
    pub(super) Atoms: AtomsCookie {
        _NET_CLIENT_LIST_STACKING,
        _NET_SUPPORTED,
        _NET_WM_DESKTOP,
        _NET_WM_OPAQUE_REGION,
        _NET_WM_STATE,
        _NET_WM_STATE_SKIP_PAGER,
        _NET_WM_STATE_SKIP_TASKBAR,
        _NET_WM_STATE_STICKY,
        _NET_WM_WINDOW_OPACITY,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DESKTOP,
    }
}

#[derive(Clone)]
pub struct Desktop {
    root: XWindow,
    atoms: Atoms,
}

impl Desktop {
    pub fn connect() -> Result<Self> {
        let root = XWindow::root()?;
        let atoms = Atoms::new(&*root.connection)?.reply()?;
        Ok(Self { root, atoms })
    }

    fn supports_desktop_windows(&self) -> bool {
        let supported = self.root.property_values(self.root.id.get(), self.atoms._NET_SUPPORTED);
        supported.contains(&self.atoms._NET_WM_WINDOW_TYPE_DESKTOP)
    }

    /// Tells the window manager that window `id` is a desktop window that fills `monitor` and takes no focus.
    /// `_NET_WM_STATE_BELOW` is left out: GNOME would put the window on the layer above the desktop.
    fn set_window_properties(&self, id: u32, monitor: &Monitor) -> Result<()> {
        let connection = &*self.root.connection;
        let atoms = self.atoms;
        let area = monitor.area;
        let states =
            [atoms._NET_WM_STATE_SKIP_PAGER, atoms._NET_WM_STATE_SKIP_TASKBAR, atoms._NET_WM_STATE_STICKY];
        let set = |name, kind: AtomEnum, values: &[u32]| {
            connection.change_property32(PropMode::REPLACE, id, name, kind, values)
        };
        set(atoms._NET_WM_WINDOW_TYPE, AtomEnum::ATOM, &[atoms._NET_WM_WINDOW_TYPE_DESKTOP])?;
        set(atoms._NET_WM_STATE, AtomEnum::ATOM, &states)?;
        set(atoms._NET_WM_DESKTOP, AtomEnum::CARDINAL, &[EVERY_WORKSPACE])?;
        for (name, text) in
            [(AtomEnum::WM_NAME, "Matrix Rain wallpaper"), (AtomEnum::WM_CLASS, "matrix-rain\0matrix-rain\0")]
        {
            connection.change_property8(PropMode::REPLACE, id, name, AtomEnum::STRING, text.as_bytes())?;
        }
        WmHints { input: Some(false), ..WmHints::new() }.set(connection, id)?;
        let position = (WmSizeHintsSpecification::UserSpecified, area.min.x, area.min.y);
        let size: Option<(i32, i32)> = Some(area.size().into());
        WmSizeHints { position: Some(position), min_size: size, max_size: size, ..WmSizeHints::new() }
            .set_normal_hints(connection, id)?;
        Ok(())
    }
}

impl Backdrop for Desktop {
    fn handle_events(&mut self) -> Result<bool> {
        let mut is_exposed = false;
        while let Some(event) = self.root.connection.poll_for_event()? {
            is_exposed |= matches!(event, x11rb::protocol::Event::Expose(_));
        }
        Ok(is_exposed)
    }

    fn monitors(&mut self) -> Vec<Monitor> {
        self.root.monitors().unwrap_or_default()
    }

    fn open_pane(&mut self, monitor: &Monitor) -> Result<Arc<dyn Pane>> {
        let connection = &self.root.connection;
        let is_managed = self.supports_desktop_windows();
        let id = NonZeroU32::new(connection.generate_id()?).context("the X server gave no window id")?;
        let corner = monitor.area.min.as_i16vec2();
        let size = monitor.area.size().as_u16vec2();
        let attributes = CreateWindowAux::new()
            .background_pixel(0)
            .event_mask(EventMask::EXPOSURE)
            .override_redirect(u32::from(!is_managed));
        let root = self.root.id.get();
        let class = WindowClass::INPUT_OUTPUT;
        connection
            .create_window(0, id.get(), root, corner.x, corner.y, size.x, size.y, 0, class, 0, &attributes)?
            .check()?;
        let pane = DesktopWindow {
            window: XWindow { id, ..self.root.clone() },
            desktop: self.clone(),
            monitor: *monitor,
            shaped_frame: AtomicU32::new(0),
            is_managed,
        };
        self.set_window_properties(id.get(), monitor)?;
        pane.let_clicks_through();
        if !is_managed {
            connection.configure_window(id.get(), &ConfigureWindowAux::new().stack_mode(StackMode::BELOW))?;
        }
        connection.map_window(id.get())?.check()?;
        Ok(Arc::new(pane))
    }
}

struct DesktopWindow {
    window: XWindow,
    desktop: Desktop,
    monitor: Monitor,
    is_managed: bool,
    /// The window manager's frame that held this window when its input shape was last set.
    shaped_frame: AtomicU32,
}

impl DesktopWindow {
    /// Raises this window over another program's opaque desktop window, which may have opened later or been
    /// raised by a click. A transparent desktop window, which shows only icons, is left above this window.
    fn raise_over_other_desktops(&self) {
        let Desktop { root, atoms } = &self.desktop;
        let id = self.window.id.get();
        let setup = root.connection.setup();
        let is_foreign = |window: &u32| window & !setup.resource_id_mask != setup.resource_id_base;
        let is_desktop = |&window: &u32| {
            root.property_values(window, atoms._NET_WM_WINDOW_TYPE)
                .contains(&atoms._NET_WM_WINDOW_TYPE_DESKTOP)
        };
        let stack = root.property_values(root.id.get(), atoms._NET_CLIENT_LIST_STACKING);
        let desktops_above = stack.into_iter().skip_while(|&window| window != id).take_while(is_desktop);
        if desktops_above.filter(is_foreign).any(|window| coverage::is_opaque(root, window, atoms)) {
            root.connection
                .configure_window(id, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))
                .ok();
        }
    }

    /// Gives the window an empty input shape, so that clicks reach whatever is under it.
    fn let_clicks_through(&self) {
        let XWindow { connection, id, .. } = &self.window;
        connection.shape_rectangles(SO::SET, SK::INPUT, ClipOrdering::UNSORTED, id.get(), 0, 0, &[]).ok();
    }
}

impl Pane for DesktopWindow {
    fn state(&self) -> PaneState {
        let Desktop { root, atoms } = &self.desktop;
        let Ok(frame) = coverage::frame_of(root, self.window.id.get()) else { return PaneState::Stale };
        // Openbox copies the input shape to its frame only when the shape changes, so set it again in a new frame.
        if self.shaped_frame.swap(frame, Relaxed) != frame {
            self.let_clicks_through();
        }
        // At login, the window manager may start after us.
        if self.desktop.supports_desktop_windows() != self.is_managed {
            return PaneState::Stale;
        }
        if is_display_off() || is_locked() {
            return PaneState::Hidden;
        }
        self.raise_over_other_desktops();
        match coverage::opaque_windows_over(root, frame, atoms) {
            Ok(windows) => PaneState::under(self.monitor.area, &windows),
            Err(_) => PaneState::Stale,
        }
    }
}

impl Drop for DesktopWindow {
    fn drop(&mut self) {
        if let Ok(request) = self.window.connection.destroy_window(self.window.id.get()) {
            request.check().ok();
        }
    }
}

impl HasWindowHandle for DesktopWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.window.window_handle()
    }
}

impl HasDisplayHandle for DesktopWindow {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.window.display_handle()
    }
}
