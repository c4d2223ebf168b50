//! Whether the screen is locked. GNOME's and KDE's lock screens are no windows that we could see.

use std::{sync::LazyLock, time::Duration};

use crate::platform::{polled_flag::PolledFlag, system::bus::SessionBus};

/// Noticing the lock late costs a few frames. Noticing its end late would show frozen rain.
const UNLOCKED_POLL: Duration = Duration::from_secs(3);
const LOCKED_POLL: Duration = Duration::from_millis(500);

pub fn is_locked() -> bool {
    static IS_LOCKED: LazyLock<PolledFlag> = LazyLock::new(|| {
        let bus = LazyLock::new(SessionBus::connect);
        PolledFlag::new(move || if bus.is_locked() { (true, LOCKED_POLL) } else { (false, UNLOCKED_POLL) })
    });
    IS_LOCKED.get()
}
