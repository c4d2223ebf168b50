//! What the desktop tells over D-Bus: idleness, inhibitors and the lock.

use std::time::Duration;

use zbus::{
    blocking::{self, fdo::DBusProxy},
    export::serde::{Serialize, de::DeserializeOwned},
    zvariant::{DynamicType, Type},
};

const BUS_PATIENCE: Duration = Duration::from_secs(2);
/// The service, the object and the interface.
type Service = [&'static str; 3];
const MUTTER: Service =
    ["org.gnome.Mutter.IdleMonitor", "/org/gnome/Mutter/IdleMonitor/Core", "org.gnome.Mutter.IdleMonitor"];
const GNOME_SESSION: Service =
    ["org.gnome.SessionManager", "/org/gnome/SessionManager", "org.gnome.SessionManager"];
const POWERDEVIL: Service = [
    "org.kde.Solid.PowerManagement.PolicyAgent",
    "/org/kde/Solid/PowerManagement/PolicyAgent",
    "org.kde.Solid.PowerManagement.PolicyAgent",
];
const POWER_MANAGER: Service = [
    "org.freedesktop.PowerManagement",
    "/org/freedesktop/PowerManagement/Inhibit",
    "org.freedesktop.PowerManagement.Inhibit",
];
const LOCKERS: [Service; 2] = [
    ["org.gnome.ScreenSaver", "/org/gnome/ScreenSaver", "org.gnome.ScreenSaver"],
    ["org.freedesktop.ScreenSaver", "/ScreenSaver", "org.freedesktop.ScreenSaver"],
];
/// What each calls an inhibitor that keeps the screen as it is.
const GNOME_IDLE: u32 = 8;
const POWERDEVIL_SCREEN: u32 = 4;

/// With no session bus, it knows nothing.
pub struct SessionBus(Option<blocking::Connection>);

impl SessionBus {
    pub fn connect() -> Self {
        Self(
            blocking::connection::Builder::session()
                .and_then(|bus| bus.method_timeout(BUS_PATIENCE).build())
                .ok(),
        )
    }

    /// Only GNOME tells this.
    pub fn idle_milliseconds(&self) -> Option<u64> {
        self.call(MUTTER, "GetIdletime", &())
    }

    /// Whether a program, such as a video player, has asked for no screensaver.
    pub fn is_inhibited(&self) -> bool {
        self.call(GNOME_SESSION, "IsInhibited", &GNOME_IDLE)
            .or_else(|| self.call(POWERDEVIL, "HasInhibition", &POWERDEVIL_SCREEN))
            .or_else(|| self.call(POWER_MANAGER, "HasInhibit", &()))
            .unwrap_or(false)
    }

    /// On GNOME, a screen that is only blanked counts too.
    pub fn is_locked(&self) -> bool {
        LOCKERS.into_iter().any(|locker| self.call(locker, "GetActive", &()) == Some(true))
    }

    /// Never starts a service, which may be installed for some other desktop.
    fn call<T: DeserializeOwned + Type>(
        &self,
        [name, path, interface]: Service,
        method: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Option<T> {
        let bus = self.0.as_ref()?;
        DBusProxy::new(bus)
            .ok()?
            .name_has_owner(name.try_into().ok()?)
            .ok()
            .filter(|&is_running| is_running)?;
        bus.call_method(Some(name), path, Some(interface), method, body).ok()?.body().deserialize().ok()
    }
}
