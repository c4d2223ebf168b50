//! Whether the screen is locked. GNOME's and KDE's lock screens are not windows that we can detect, so this
//! asks over D-Bus.

use std::{sync::LazyLock, time::Duration};

use crate::platform::{polled_flag::PolledFlag, system::bus::SessionBus};

/// The poll can be slow while the screen is unlocked, since noticing a lock late only wastes a few frames.
const UNLOCKED_POLL: Duration = Duration::from_secs(3);
/// The poll is fast while the screen is locked, since noticing an unlock late would show frozen rain.
const LOCKED_POLL: Duration = Duration::from_millis(500);

pub fn is_locked() -> bool {
    static IS_LOCKED: LazyLock<PolledFlag> = LazyLock::new(|| {
        // The bus is lazy so that the polling thread connects to it, and no frame waits.
        let bus = LazyLock::new(SessionBus::connect);
        PolledFlag::new(move || if bus.is_locked() { (true, LOCKED_POLL) } else { (false, UNLOCKED_POLL) })
    });
    IS_LOCKED.get()
}
