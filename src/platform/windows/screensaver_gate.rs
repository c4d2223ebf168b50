//! A full-screen winit window swallows `SC_SCREENSAVE` (`WM_SYSCOMMAND` in winit's
//! `windows/event_loop.rs`), which keeps the screensaver, and so its lock, from ever starting.
//! This passes the message to Windows before winit sees it.
//!
//! Tested by `the_full_screen_app_lets_the_screensaver_start`.

use windows_sys::Win32::{
    Foundation::{HWND, LPARAM, LRESULT, WPARAM},
    Graphics::Gdi::SC_SCREENSAVE,
    UI::{
        Shell::{DefSubclassProc, SetWindowSubclass},
        WindowsAndMessaging::{DefWindowProcW, WM_SYSCOMMAND},
    },
};
use winit::window::Window;

/// Sets whether the screensaver may start over `window`. Call it on the window's own thread, whenever that
/// changes.
pub fn allow_screensaver(window: &Window, is_allowed: bool) {
    // SAFETY: the procedure is static, and its data is a plain number.
    unsafe { SetWindowSubclass(super::handle_of(window), Some(on_message), 0, is_allowed.into()) };
}

unsafe extern "system" fn on_message(
    window: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
    _: usize,
    is_allowed: usize,
) -> LRESULT {
    // Windows uses the low four bits of the command internally, so they are masked off.
    let starts_saver = message == WM_SYSCOMMAND && wparam & 0xFFF0 == SC_SCREENSAVE as usize;
    // SAFETY: the message is passed on as it came.
    unsafe {
        if starts_saver && is_allowed != 0 {
            DefWindowProcW(window, message, wparam, lparam)
        } else {
            DefSubclassProc(window, message, wparam, lparam)
        }
    }
}
