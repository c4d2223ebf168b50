//! Whether anyone can see the screen. Windows itself decides when the screensaver starts.

use std::{
    ffi::c_void,
    ptr,
    sync::{
        Once,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::{Result, bail};
use windows_sys::Win32::{
    System::{
        Power::{
            DEVICE_NOTIFY_SUBSCRIBE_PARAMETERS, POWERBROADCAST_SETTING, PowerSettingRegisterNotification,
        },
        SystemServices::GUID_CONSOLE_DISPLAY_STATE,
    },
    UI::{
        Shell::{QUNS_NOT_PRESENT, SHQueryUserNotificationState},
        WindowsAndMessaging::{
            DEVICE_NOTIFY_CALLBACK, GetSystemMetrics, PBT_POWERSETTINGCHANGE, SM_REMOTESESSION,
        },
    },
};

static IS_DISPLAY_OFF: AtomicBool = AtomicBool::new(false);

/// This type has no values, since Windows needs no idle watcher.
pub enum IdleWatch {}

impl IdleWatch {
    pub fn new(_wait: Duration) -> Result<Self> {
        bail!(
            "Windows starts the screensaver itself; set it up with `matrix-rain screensaver install --after MINUTES`"
        )
    }

    pub fn is_idle(&mut self) -> Result<bool> {
        match *self {}
    }

    pub fn is_inhibited(&self) -> bool {
        match *self {}
    }
}

pub fn is_display_off() -> bool {
    static SUBSCRIBE: Once = Once::new();
    SUBSCRIBE.call_once(subscribe_to_display_state);
    // A remote session is seen while the computer's own display is off.
    IS_DISPLAY_OFF.load(Relaxed) && !is_remote()
}

/// Asks Windows to call [`on_display_state`] whenever the display is switched on or off.
fn subscribe_to_display_state() {
    let subscription = Box::new(DEVICE_NOTIFY_SUBSCRIBE_PARAMETERS {
        Callback: Some(on_display_state),
        Context: ptr::null_mut(),
    });
    let recipient = Box::into_raw(subscription).cast();
    // SAFETY: the subscription is never freed, and the handle is writable.
    unsafe {
        PowerSettingRegisterNotification(
            &GUID_CONSOLE_DISPLAY_STATE,
            DEVICE_NOTIFY_CALLBACK,
            recipient,
            &mut ptr::null_mut(),
        )
    };
}

/// Whether the desktop is locked, or is hidden by a screensaver or by another user's session.
pub(super) fn is_user_away() -> bool {
    let mut state = 0;
    // SAFETY: `state` is writable.
    unsafe { SHQueryUserNotificationState(&mut state) };
    state == QUNS_NOT_PRESENT
}

pub(super) fn is_remote() -> bool {
    // SAFETY: the call has no preconditions.
    unsafe { GetSystemMetrics(SM_REMOTESESSION) != 0 }
}

unsafe extern "system" fn on_display_state(_: *const c_void, kind: u32, setting: *const c_void) -> u32 {
    const DISPLAY_OFF: u8 = 0;
    if kind == PBT_POWERSETTINGCHANGE {
        // SAFETY: for this kind of notification, Windows passes the setting that was subscribed to.
        let state = unsafe { (*setting.cast::<POWERBROADCAST_SETTING>()).Data[0] };
        IS_DISPLAY_OFF.store(state == DISPLAY_OFF, Relaxed);
    }
    0
}
