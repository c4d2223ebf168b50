//! Drawing inside another program's window, through a child window: the preview in the screensaver dialog, or
//! the wallpaper.

use std::{num::NonZeroIsize, ptr};

use anyhow::{Context, Result, bail};
use bevy::math::UVec2;
use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, Win32WindowHandle, WindowHandle,
};
use windows_sys::{
    Win32::{
        Foundation::{HWND, RECT},
        System::LibraryLoader::GetModuleHandleW,
        UI::WindowsAndMessaging::*,
    },
    w,
};

use crate::platform::HostWindow;

/// Handles are kept as numbers, so that another thread can watch them.
pub struct Host {
    parent: isize,
    child: NonZeroIsize,
    module: isize,
}

impl Host {
    pub fn attach(window: HostWindow) -> Result<Self> {
        let HostWindow::Id(parent) = window else {
            bail!("--root is for X11; use `matrix-rain screensaver`")
        };
        let class_name = w!("MatrixRainPreview");
        // SAFETY: a null name asks for this program's own module.
        let module = unsafe { GetModuleHandleW(ptr::null()) };
        // SAFETY: the name is static, and the class outlives the call.
        unsafe {
            RegisterClassW(&WNDCLASSW {
                lpfnWndProc: Some(DefWindowProcW),
                hInstance: module,
                lpszClassName: class_name,
                ..Default::default()
            });
        }
        // The child is disabled, so that input goes to the host.
        let style = WS_CHILD | WS_VISIBLE | WS_DISABLED;
        // SAFETY: the class's name is static, and Windows checks the parent's handle.
        let child = unsafe {
            CreateWindowExW(
                0,
                class_name,
                ptr::null(),
                style,
                0,
                0,
                1,
                1,
                parent as HWND,
                ptr::null_mut(),
                module,
                ptr::null(),
            )
        };
        let child = NonZeroIsize::new(child as isize)
            .with_context(|| format!("there is no window {parent} to draw in"))?;
        Ok(Self { parent: parent as isize, child, module: module as isize })
    }

    /// The size of the host's window in pixels, or `None` once that window has gone.
    pub fn size(&self) -> Option<UVec2> {
        let mut area = RECT::default();
        // SAFETY: `area` is writable, and both calls only fail on a dead handle.
        let is_alive = unsafe {
            IsWindow(self.child.get() as HWND) != 0 && GetClientRect(self.parent as HWND, &mut area) != 0
        };
        is_alive.then_some(UVec2::new(area.right as u32, area.bottom as u32))
    }

    pub fn is_visible(&self) -> bool {
        // SAFETY: the call only fails on a dead handle.
        unsafe { IsWindowVisible(self.parent as HWND) != 0 }
    }

    pub fn refresh(&self) -> Option<f64> {
        super::refresh::refresh_at(self.parent as HWND)
    }

    pub fn resize_child(&self, size: UVec2) {
        // SAFETY: the call only fails on a dead handle.
        unsafe { MoveWindow(self.child.get() as HWND, 0, 0, size.x as i32, size.y as i32, 0) };
    }

    pub fn handle_events(&self) {
        handle_messages();
    }

    pub(super) fn child(&self) -> HWND {
        self.child.get() as HWND
    }
}

/// Handles this thread's waiting window messages. A host's thread blocks until its child windows have done so.
pub(super) fn handle_messages() {
    let mut message = MSG::default();
    // SAFETY: `message` is writable, and is dispatched as it was received.
    unsafe {
        while PeekMessageW(&mut message, ptr::null_mut(), 0, 0, PM_REMOVE) != 0 {
            DispatchMessageW(&message);
        }
    }
}

impl HasWindowHandle for Host {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        let mut handle = Win32WindowHandle::new(self.child);
        handle.hinstance = NonZeroIsize::new(self.module);
        // SAFETY: Windows checks a window handle on every use, so a dead handle gives errors.
        Ok(unsafe { WindowHandle::borrow_raw(handle.into()) })
    }
}

impl HasDisplayHandle for Host {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Ok(DisplayHandle::windows())
    }
}
