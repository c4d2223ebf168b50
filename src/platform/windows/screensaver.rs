//! The settings of Windows' screensaver timer. Windows reads them from the registry only at login, so a
//! change also has to be made in the running session.

use std::ptr;

use windows_sys::Win32::UI::WindowsAndMessaging::{
    SPI_SETSCREENSAVEACTIVE, SPI_SETSCREENSAVETIMEOUT, SystemParametersInfoW,
};

#[derive(Clone, Copy)]
pub enum Timing {
    /// 1 if the screensaver is switched on, or else 0. Choosing "(None)" in Windows' dialog makes it 0.
    IsActive,
    /// The idle time before the screensaver starts.
    WaitSeconds,
}

impl Timing {
    /// The name of the value under `Control Panel\Desktop`. The number is stored as text.
    pub fn registry_name(self) -> &'static str {
        match self {
            Self::IsActive => "ScreenSaveActive",
            Self::WaitSeconds => "ScreenSaveTimeOut",
        }
    }

    /// Changes the setting in the running session only. Returns whether Windows accepted the value.
    pub fn set_for_this_login(self, value: u32) -> bool {
        let action = match self {
            Self::IsActive => SPI_SETSCREENSAVEACTIVE,
            Self::WaitSeconds => SPI_SETSCREENSAVETIMEOUT,
        };
        // SAFETY: neither action takes a pointer.
        unsafe { SystemParametersInfoW(action, value, ptr::null_mut(), 0) != 0 }
    }
}
