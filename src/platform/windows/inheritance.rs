//! Which handles a child process inherits. `packaging/console.rs` also includes this file.

use std::{io, os::windows::io::AsRawHandle};

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

/// Stops child processes from inheriting our standard handles. A child that needs them is given its own copies.
/// Otherwise a wallpaper that we start would hold our caller's pipes open.
pub fn keep_standard_handles_private() {
    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: a null handle only makes the call fail.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}
