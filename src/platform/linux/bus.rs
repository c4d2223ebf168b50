//! Asks the desktop over D-Bus for the idle time, for screensaver inhibitors, and whether the screen is locked.

use std::time::Duration;

use zbus::{
    blocking::{self, fdo::DBusProxy},
    export::serde::{Serialize, de::DeserializeOwned},
    zvariant::{DynamicType, Type},
};

const CALL_TIMEOUT: Duration = Duration::from_secs(2);

/// Where a D-Bus method call is sent.
struct Service {
    name: &'static str,
    path: &'static str,
    interface: &'static str,
}

const MUTTER: Service = Service {
    name: "org.gnome.Mutter.IdleMonitor",
    path: "/org/gnome/Mutter/IdleMonitor/Core",
    interface: "org.gnome.Mutter.IdleMonitor",
};
const GNOME_SESSION: Service = Service {
    name: "org.gnome.SessionManager",
    path: "/org/gnome/SessionManager",
    interface: "org.gnome.SessionManager",
};
const POWERDEVIL: Service = Service {
    name: "org.kde.Solid.PowerManagement.PolicyAgent",
    path: "/org/kde/Solid/PowerManagement/PolicyAgent",
    interface: "org.kde.Solid.PowerManagement.PolicyAgent",
};
const POWER_MANAGER: Service = Service {
    name: "org.freedesktop.PowerManagement",
    path: "/org/freedesktop/PowerManagement/Inhibit",
    interface: "org.freedesktop.PowerManagement.Inhibit",
};
const LOCKERS: [Service; 2] = [
    Service {
        name: "org.gnome.ScreenSaver",
        path: "/org/gnome/ScreenSaver",
        interface: "org.gnome.ScreenSaver",
    },
    Service {
        name: "org.freedesktop.ScreenSaver",
        path: "/ScreenSaver",
        interface: "org.freedesktop.ScreenSaver",
    },
];

/// GNOME's flag for an inhibitor that keeps the session from going idle.
const GNOME_IDLE: u32 = 8;
/// PowerDevil's flag for an inhibitor that keeps the screen as it is.
const POWERDEVIL_SCREEN: u32 = 4;

/// The connection to the session bus. If there is no bus, every query returns `None` or false.
pub struct SessionBus(Option<blocking::Connection>);

impl SessionBus {
    pub fn connect() -> Self {
        let builder = blocking::connection::Builder::session();
        Self(builder.and_then(|builder| builder.method_timeout(CALL_TIMEOUT).build()).ok())
    }

    /// The time since the user's last input. Only GNOME reports it.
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

    /// On GNOME, a screen that is only blanked also counts as locked.
    pub fn is_locked(&self) -> bool {
        LOCKERS.into_iter().any(|locker| self.call(locker, "GetActive", &()) == Some(true))
    }

    /// Calls a method, but only if the service is already running. Otherwise the call would start the
    /// service, which may have been installed for some other desktop.
    fn call<T: DeserializeOwned + Type>(
        &self,
        Service { name, path, interface }: Service,
        method: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Option<T> {
        let bus = self.0.as_ref()?;
        let is_running = DBusProxy::new(bus).ok()?.name_has_owner(name.try_into().ok()?).ok()?;
        if !is_running {
            return None;
        }
        let reply = bus.call_method(Some(name), path, Some(interface), method, body).ok()?;
        reply.body().deserialize().ok()
    }
}
