//! A desktop window where the window manager knows of such a thing, and elsewhere, as on i3, an
//! unmanaged one at the bottom. Drawing on the root would be hidden by a compositor.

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

    fn knows_desktop_windows(&self) -> bool {
        self.root
            .numbers(self.root.id.get(), self.atoms._NET_SUPPORTED)
            .contains(&self.atoms._NET_WM_WINDOW_TYPE_DESKTOP)
    }

    /// `_NET_WM_STATE_BELOW` is left out: GNOME would put the window on the layer above the desktop.
    fn describe(&self, id: u32, monitor: &Monitor) -> Result<()> {
        let (connection, atoms, area) = (&*self.root.connection, self.atoms, monitor.area);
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
        let (position, size) =
            ((WmSizeHintsSpecification::UserSpecified, area.min.x, area.min.y), Some(area.size().into()));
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
        let (connection, is_managed) = (&self.root.connection, self.knows_desktop_windows());
        let id = NonZeroU32::new(connection.generate_id()?).context("the X server gave no window id")?;
        let (corner, size) = (monitor.area.min.as_i16vec2(), monitor.area.size().as_u16vec2());
        let look = CreateWindowAux::new()
            .background_pixel(0)
            .event_mask(EventMask::EXPOSURE)
            .override_redirect(u32::from(!is_managed));
        let (root, class) = (self.root.id.get(), WindowClass::INPUT_OUTPUT);
        connection
            .create_window(0, id.get(), root, corner.x, corner.y, size.x, size.y, 0, class, 0, &look)?
            .check()?;
        let pane = DesktopWindow {
            window: XWindow { id, ..self.root.clone() },
            desktop: self.clone(),
            monitor: *monitor,
            shaped_frame: AtomicU32::new(0),
            is_managed,
        };
        self.describe(id.get(), monitor)?;
        pane.pass_clicks_on();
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
    /// The frame that it was in when it last gave up clicks.
    shaped_frame: AtomicU32,
}

impl DesktopWindow {
    /// The desktop's own picture may start after us, or be raised by a click. Clear icons stay over us.
    fn rise_over_other_desktops(&self) {
        let (Desktop { root, atoms }, id) = (&self.desktop, self.window.id.get());
        let setup = root.connection.setup();
        let is_foreign = |window: &u32| window & !setup.resource_id_mask != setup.resource_id_base;
        let is_desktop = |&window: &u32| {
            root.numbers(window, atoms._NET_WM_WINDOW_TYPE).contains(&atoms._NET_WM_WINDOW_TYPE_DESKTOP)
        };
        let stack = root.numbers(root.id.get(), atoms._NET_CLIENT_LIST_STACKING);
        let over = stack.into_iter().skip_while(|&window| window != id).take_while(is_desktop);
        if over.filter(is_foreign).any(|window| coverage::is_opaque(root, window, atoms)) {
            _ = root.connection.configure_window(id, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE));
        }
    }

    fn pass_clicks_on(&self) {
        _ = self.window.connection.shape_rectangles(
            SO::SET,
            SK::INPUT,
            ClipOrdering::UNSORTED,
            self.window.id.get(),
            0,
            0,
            &[],
        );
    }
}

impl Pane for DesktopWindow {
    fn state(&self) -> PaneState {
        let Desktop { root, atoms } = &self.desktop;
        let Ok(frame) = coverage::frame_of(root, self.window.id.get()) else { return PaneState::Stale };
        // Openbox copies this to its frame only when it changes.
        if self.shaped_frame.swap(frame, Relaxed) != frame {
            self.pass_clicks_on();
        }
        // At login, the window manager may start after us.
        if self.desktop.knows_desktop_windows() != self.is_managed {
            return PaneState::Stale;
        }
        if is_display_off() || is_locked() {
            return PaneState::Hidden;
        }
        self.rise_over_other_desktops();
        coverage::opaque_windows_over(root, frame, atoms)
            .map_or(PaneState::Stale, |windows| PaneState::under(self.monitor.area, &windows))
    }
}

impl Drop for DesktopWindow {
    fn drop(&mut self) {
        _ = self.window.connection.destroy_window(self.window.id.get()).map(|request| request.check());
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
