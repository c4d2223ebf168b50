//! The wallpaper's windows: children of the window that Explorer keeps behind the desktop's icons.

use std::{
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
    refresh_cache::RefreshCache,
};

/// An undocumented message that asks Progman, Explorer's desktop window, to put the desktop's picture
/// and its icons in separate windows.
const SPLIT_DESKTOP_MESSAGE: u32 = 0x052C;
const SPLIT_DESKTOP_WPARAM: usize = 0xD;
const SPLIT_DESKTOP_LPARAM: isize = 1;
const SPLIT_DESKTOP_TIMEOUT_MS: u32 = 1000;
/// How long a monitor's refresh rate is cached, since asking for it is slow.
const RATE_LIFETIME: Duration = Duration::from_secs(10);
/// A walk through the top-level windows stops here, since it could go on for ever if they are reordered meanwhile.
const MAX_TOP_WINDOWS: usize = 10_000;

pub fn open_backdrop() -> Result<Box<dyn Backdrop>> {
    Ok(Box::new(Explorer { rates: RefreshCache::new(RATE_LIFETIME) }))
}

struct Explorer {
    /// By monitor id.
    rates: RefreshCache<u64>,
}

impl Backdrop for Explorer {
    fn handle_events(&mut self) -> Result<bool> {
        handle_messages();
        Ok(false)
    }

    fn monitors(&mut self) -> Vec<Monitor> {
        let mut monitors = list_monitors();
        for monitor in &mut monitors {
            let id = monitor.id;
            monitor.refresh = self.rates.get_or_ask(id, Instant::now(), || refresh_of(id as HMONITOR));
        }
        monitors
    }

    fn open_pane(&mut self, monitor: &Monitor) -> Result<Arc<dyn Pane>> {
        let progman = progman().context("Explorer is not running")?;
        if picture_window().is_none() {
            split_desktop(progman);
        }
        let parent = picture_window().context("Explorer has no place behind its icons")?;
        let pane = DesktopChild {
            host: Host::attach(HostWindow::Id(parent as u64))?,
            parent: parent as isize,
            area: monitor.area,
        };
        // The monitor's corner has to be converted to the parent's coordinates. Screen coordinates may be
        // negative, while the parent's origin is the top left corner of all the monitors together.
        let mut corner = POINT { x: monitor.area.min.x, y: monitor.area.min.y };
        // SAFETY: `corner` is one writable point, and a dead handle only makes the calls fail.
        unsafe {
            MapWindowPoints(ptr::null_mut(), parent, &mut corner, 1);
            MoveWindow(pane.host.child(), corner.x, corner.y, monitor.area.width(), monitor.area.height(), 0);
        }
        Ok(Arc::new(pane))
    }
}

impl Drop for Explorer {
    /// Before Windows 11 24H2, our last frame would stay on the desktop until the user's picture is set again.
    /// From 24H2 on, where Progman has a WorkerW child, setting the picture would destroy that child.
    fn drop(&mut self) {
        if progman().is_some_and(|progman| find_window(progman, ptr::null_mut(), w!("WorkerW")).is_none()) {
            // SAFETY: with no path, the call shows the user's own picture again, and stores nothing.
            unsafe { SystemParametersInfoW(SPI_SETDESKWALLPAPER, 0, ptr::null_mut(), 0) };
        }
    }
}

struct DesktopChild {
    host: Host,
    /// The handle of Explorer's picture window when this pane was opened.
    parent: isize,
    area: IRect,
}

impl Pane for DesktopChild {
    /// A driver may not survive presenting to a window that was destroyed when Explorer ended.
    fn is_ready(&self) -> bool {
        self.host.size().is_some()
    }

    fn state(&self) -> PaneState {
        let mut area = RECT::default();
        // SAFETY: `area` is writable, and a dead handle only makes the call fail.
        unsafe { GetWindowRect(self.host.child(), &mut area) };
        // Unlocking, a new picture or a restart of Explorer can replace the parent, and a change of monitors
        // can move it.
        if rect_of(area) != self.area || picture_window() != Some(self.parent as HWND) {
            PaneState::Stale
        } else if idle::is_display_off() || idle::is_user_away() || idle::is_remote() {
            PaneState::Hidden
        } else {
            let over_desktop =
                top_windows().take_while(|&window| !holds_icons(window) && window != self.parent as HWND);
            let opaque_areas: Vec<IRect> = over_desktop.filter_map(opaque_area).collect();
            PaneState::under(self.area, &opaque_areas)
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

/// Lists the monitors, without their refresh rates.
fn list_monitors() -> Vec<Monitor> {
    unsafe extern "system" fn collect(monitor: HMONITOR, _: HDC, area: *mut RECT, list: LPARAM) -> BOOL {
        // SAFETY: Windows passes a valid rectangle.
        let area = rect_of(unsafe { *area });
        // SAFETY: Windows passes back the pointer to the list that it was given below.
        let list = unsafe { &mut *(list as *mut Vec<Monitor>) };
        list.push(Monitor {
            id: monitor as u64,
            area,
            refresh: None,
            is_primary: area.min.to_array() == [0, 0],
        });
        // Continues the enumeration.
        1
    }
    let mut monitors: Vec<Monitor> = Vec::new();
    // SAFETY: the list outlives the call.
    unsafe { EnumDisplayMonitors(ptr::null_mut(), ptr::null(), Some(collect), &raw mut monitors as LPARAM) };
    monitors
}

/// Asks Explorer to create the window that [`picture_window`] finds.
fn split_desktop(progman: HWND) {
    // SAFETY: the message carries no pointer, and a dead handle only makes the call fail.
    unsafe {
        SendMessageTimeoutW(
            progman,
            SPLIT_DESKTOP_MESSAGE,
            SPLIT_DESKTOP_WPARAM,
            SPLIT_DESKTOP_LPARAM,
            SMTO_NORMAL,
            SPLIT_DESKTOP_TIMEOUT_MS,
            ptr::null_mut(),
        )
    };
}

/// The WorkerW window in which Explorer shows the desktop's picture. From Windows 11 24H2 on, it is a child of
/// Progman. Before that, it is the top-level window under the window that holds the icons.
fn picture_window() -> Option<HWND> {
    let under_icons = || {
        let icons = top_windows().find(|&window| holds_icons(window))?;
        find_window(ptr::null_mut(), icons, w!("WorkerW"))
    };
    find_window(progman()?, ptr::null_mut(), w!("WorkerW")).or_else(under_icons)
}

fn progman() -> Option<HWND> {
    find_window(ptr::null_mut(), ptr::null_mut(), w!("Progman"))
}

fn holds_icons(window: HWND) -> bool {
    find_window(window, ptr::null_mut(), w!("SHELLDLL_DefView")).is_some()
}

/// The top-level windows, from front to back.
fn top_windows() -> impl Iterator<Item = HWND> {
    let next = |&after: &HWND| find_window(ptr::null_mut(), after, ptr::null());
    std::iter::successors(next(&ptr::null_mut()), next).take(MAX_TOP_WINDOWS)
}

/// The next child of `parent` below `after` that has this `class`. A null `parent` searches the top-level
/// windows, a null `after` starts at the front, and a null `class` matches any window.
fn find_window(parent: HWND, after: HWND, class: PCWSTR) -> Option<HWND> {
    // SAFETY: the class is a static string or null, and a dead handle only makes the call fail.
    let window = unsafe { FindWindowExW(parent, after, class, ptr::null()) };
    (!window.is_null()).then_some(window)
}

/// The screen rectangle that `window` covers, or `None` if the window is not shown or may be transparent.
fn opaque_area(window: HWND) -> Option<IRect> {
    let mut area = RECT::default();
    let mut cloaked = 0u32;
    // SAFETY: both outputs are writable and of the sizes given, and a dead handle only makes the calls fail.
    unsafe {
        let may_be_transparent =
            GetWindowLongW(window, GWL_EXSTYLE) as u32 & (WS_EX_LAYERED | WS_EX_TRANSPARENT) != 0;
        if IsWindowVisible(window) == 0 || IsIconic(window) != 0 || may_be_transparent {
            return None;
        }
        // A cloaked window counts as visible but is not shown, as when it is on another virtual desktop.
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
