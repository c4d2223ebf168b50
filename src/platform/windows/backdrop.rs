//! The wallpaper's windows: children of the window that Explorer keeps behind the desktop's icons.

use std::{
    collections::HashMap,
    ptr,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use bevy::math::IRect;
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};
use windows_sys::{
    Win32::{
        Foundation::{HWND, LPARAM, POINT, RECT},
        Graphics::{
            Dwm::{DWMWA_CLOAKED, DwmGetWindowAttribute},
            Gdi::{EnumDisplayMonitors, HDC, HMONITOR, MapWindowPoints},
        },
        UI::WindowsAndMessaging::*,
    },
    core::{BOOL, PCWSTR},
    w,
};

use super::{Host, host::handle_messages, idle, refresh::refresh_of};
use crate::platform::{
    HostWindow,
    backdrop::{Backdrop, Monitor, Pane, PaneState},
};

/// Asks Progman to split the desktop's picture from its icons. It is undocumented.
const SPLIT_DESKTOP: (u32, usize, isize) = (0x052C, 0xD, 1);
const SHELL_PATIENCE_MS: u32 = 1000;
/// Asking for a refresh rate is slow.
const RATE_LIFETIME: Duration = Duration::from_secs(10);

pub fn open_backdrop() -> Result<Box<dyn Backdrop>> {
    Ok(Box::new(Explorer::default()))
}

#[derive(Default)]
struct Explorer {
    /// By monitor: its refresh rate, and when that was asked for.
    rates: HashMap<u64, (Option<f64>, Instant)>,
}

impl Backdrop for Explorer {
    fn handle_events(&mut self) -> Result<bool> {
        handle_messages();
        Ok(false)
    }

    fn monitors(&mut self) -> Vec<Monitor> {
        unsafe extern "system" fn collect(monitor: HMONITOR, _: HDC, area: *mut RECT, list: LPARAM) -> BOOL {
            // SAFETY: Windows passes a rectangle, and the list that it was given below.
            let (area, list) = unsafe { (rect_of(*area), &mut *(list as *mut Vec<Monitor>)) };
            list.push(Monitor {
                id: monitor as u64,
                area,
                refresh: None,
                is_primary: area.min.to_array() == [0, 0],
            });
            1
        }
        let mut monitors: Vec<Monitor> = Vec::new();
        // SAFETY: the list outlives the call.
        unsafe {
            EnumDisplayMonitors(ptr::null_mut(), ptr::null(), Some(collect), &raw mut monitors as LPARAM)
        };
        self.rates.retain(|_, (_, asked)| asked.elapsed() < RATE_LIFETIME);
        for Monitor { id, refresh, .. } in &mut monitors {
            *refresh =
                self.rates.entry(*id).or_insert_with(|| (refresh_of(*id as HMONITOR), Instant::now())).0;
        }
        monitors
    }

    fn open_pane(&mut self, monitor: &Monitor) -> Result<Arc<dyn Pane>> {
        let (progman, (message, first, second)) =
            (progman().context("Explorer is not running")?, SPLIT_DESKTOP);
        if picture_layer().is_none() {
            // SAFETY: the message carries no pointer, and a dead handle only makes the call fail.
            unsafe {
                SendMessageTimeoutW(
                    progman,
                    message,
                    first,
                    second,
                    SMTO_NORMAL,
                    SHELL_PATIENCE_MS,
                    ptr::null_mut(),
                )
            };
        }
        let layer = picture_layer().context("Explorer has no place behind its icons")?;
        let pane = DesktopChild {
            host: Host::attach(HostWindow::Id(layer as u64))?,
            layer: layer as isize,
            area: monitor.area,
        };
        // Monitors may have negative places, and the layer's own corner is the least of them.
        let mut corner = POINT { x: monitor.area.min.x, y: monitor.area.min.y };
        // SAFETY: `corner` is one writable point, and a dead handle only makes the calls fail.
        unsafe {
            MapWindowPoints(ptr::null_mut(), layer, &mut corner, 1);
            MoveWindow(pane.host.child(), corner.x, corner.y, monitor.area.width(), monitor.area.height(), 0);
        }
        Ok(Arc::new(pane))
    }
}

impl Drop for Explorer {
    /// Before 24H2, our last frame would stay until the picture is set again. Since then, that call would destroy the layer.
    fn drop(&mut self) {
        if progman().is_some_and(|progman| find(progman, ptr::null_mut(), w!("WorkerW")).is_none()) {
            // SAFETY: with no path, the call shows the user's own picture again, and stores nothing.
            unsafe { SystemParametersInfoW(SPI_SETDESKWALLPAPER, 0, ptr::null_mut(), 0) };
        }
    }
}

struct DesktopChild {
    host: Host,
    layer: isize,
    area: IRect,
}

impl Pane for DesktopChild {
    /// A driver may not survive presenting to a window that went with Explorer.
    fn is_ready(&self) -> bool {
        self.host.size().is_some()
    }

    fn state(&self) -> PaneState {
        let mut area = RECT::default();
        // SAFETY: `area` is writable, and a dead handle only makes the call fail.
        unsafe { GetWindowRect(self.host.child(), &mut area) };
        // Unlocking, a new picture or a restart of Explorer can replace the layer, and another monitor can move it.
        if rect_of(area) != self.area || picture_layer() != Some(self.layer as HWND) {
            PaneState::Stale
        } else if idle::is_display_off() || idle::is_user_away() || idle::is_remote() {
            PaneState::Hidden
        } else {
            let over_desktop =
                top_windows().take_while(|&window| !holds_icons(window) && window != self.layer as HWND);
            PaneState::under(self.area, &over_desktop.filter_map(opaque_area).collect::<Vec<_>>())
        }
    }
}

impl Drop for DesktopChild {
    fn drop(&mut self) {
        // SAFETY: a dead handle only makes the call fail.
        unsafe { DestroyWindow(self.host.child()) };
    }
}

impl HasWindowHandle for DesktopChild {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.host.window_handle()
    }
}

impl HasDisplayHandle for DesktopChild {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.host.display_handle()
    }
}

/// Since 24H2 it is a child of Progman. Before, it is the WorkerW under the window that holds the icons.
fn picture_layer() -> Option<HWND> {
    let under_icons =
        || find(ptr::null_mut(), top_windows().find(|&window| holds_icons(window))?, w!("WorkerW"));
    find(progman()?, ptr::null_mut(), w!("WorkerW")).or_else(under_icons)
}

fn progman() -> Option<HWND> {
    find(ptr::null_mut(), ptr::null_mut(), w!("Progman"))
}

fn holds_icons(window: HWND) -> bool {
    find(window, ptr::null_mut(), w!("SHELLDLL_DefView")).is_some()
}

/// From front to back. A list that is reordered meanwhile could go on for ever, so it is cut.
fn top_windows() -> impl Iterator<Item = HWND> {
    let next = |&after: &HWND| find(ptr::null_mut(), after, ptr::null());
    std::iter::successors(next(&ptr::null_mut()), next).take(10_000)
}

fn find(parent: HWND, after: HWND, class: PCWSTR) -> Option<HWND> {
    // SAFETY: the class is a static string or null, and a dead handle only makes the call fail.
    Some(unsafe { FindWindowExW(parent, after, class, ptr::null()) }).filter(|window| !window.is_null())
}

fn opaque_area(window: HWND) -> Option<IRect> {
    let (mut area, mut cloaked) = (RECT::default(), 0u32);
    // SAFETY: both outputs are writable and of the sizes given, and a dead handle only makes the calls fail.
    unsafe {
        let may_be_clear =
            GetWindowLongW(window, GWL_EXSTYLE) as u32 & (WS_EX_LAYERED | WS_EX_TRANSPARENT) != 0;
        if IsWindowVisible(window) == 0 || IsIconic(window) != 0 || may_be_clear {
            return None;
        }
        // As on another virtual desktop.
        DwmGetWindowAttribute(
            window,
            DWMWA_CLOAKED as u32,
            (&raw mut cloaked).cast(),
            size_of::<u32>() as u32,
        );
        (cloaked == 0 && GetWindowRect(window, &mut area) != 0).then(|| rect_of(area))
    }
}

fn rect_of(area: RECT) -> IRect {
    IRect::new(area.left, area.top, area.right, area.bottom)
}
