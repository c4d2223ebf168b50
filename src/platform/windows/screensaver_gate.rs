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

/// Call on the window's own thread, as often as the answer changes.
pub fn allow_screensaver(window: &Window, is_allowed: bool) {
    // SAFETY: the procedure is static, and its data is a plain number.
    unsafe { SetWindowSubclass(super::handle_of(window), Some(on_message), 0, is_allowed.into()) };
}

unsafe extern "system" fn on_message(
    window: HWND,
    message: u32,
    w: WPARAM,
    l: LPARAM,
    _: usize,
    is_allowed: usize,
) -> LRESULT {
    // The low four bits are Windows' own.
    let starts_saver = message == WM_SYSCOMMAND && w & 0xFFF0 == SC_SCREENSAVE as usize;
    // SAFETY: the message is passed on as it came.
    unsafe {
        match starts_saver && is_allowed != 0 {
            true => DefWindowProcW(window, message, w, l),
            false => DefSubclassProc(window, message, w, l),
        }
    }
}
