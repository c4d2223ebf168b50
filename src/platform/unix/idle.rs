//! Whether someone has been away from the desktop for a while.

use std::time::Duration;

use anyhow::{Context, Result};
use smithay_client_toolkit::reexports::protocols::ext::idle_notify::v1::client::{
    ext_idle_notification_v1::{Event, ExtIdleNotificationV1},
    ext_idle_notifier_v1::ExtIdleNotifierV1,
};
use wayland_client::{
    Connection, Dispatch, EventQueue, QueueHandle, delegate_noop,
    globals::{GlobalListContents, registry_queue_init},
    protocol::{wl_registry, wl_seat::WlSeat},
};
use x11rb::protocol::screensaver::ConnectionExt;
use zbus::{
    blocking::{self, fdo::DBusProxy},
    export::serde::{Serialize, de::DeserializeOwned},
    zvariant::{DynamicType, Type},
};

use super::{DisplayServer, check_display, x11::XWindow};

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

/// It only asks, so it never puts off the desktop's own lock.
pub struct IdleWatch {
    wait: Duration,
    source: Source,
    bus: Option<blocking::Connection>,
}

enum Source {
    Wayland(EventQueue<IsIdle>, IsIdle),
    Mutter,
    X11(XWindow),
}

impl IdleWatch {
    pub fn new(wait: Duration) -> Result<Self> {
        check_display()?;
        let bus =
            blocking::connection::Builder::session().and_then(|bus| bus.method_timeout(BUS_PATIENCE).build());
        let mut watch = Self { wait, source: Source::Mutter, bus: bus.ok() };
        if DisplayServer::current() == DisplayServer::X11 {
            watch.source = Source::X11(XWindow::root()?);
        } else if let Ok(queue) = ask_compositor(wait) {
            watch.source = Source::Wayland(queue, IsIdle(false));
        }
        watch.is_idle().context(
            "this desktop does not say when it is idle; start `matrix-rain screensaver` from its idle daemon",
        )?;
        Ok(watch)
    }

    pub fn is_idle(&mut self) -> Result<bool> {
        let milliseconds = match &mut self.source {
            Source::Wayland(queue, is_idle) => return Ok(queue.roundtrip(is_idle).map(|_| is_idle.0)?),
            Source::Mutter => {
                self.call(MUTTER, "GetIdletime", &()).context("GNOME's idle monitor does not answer")?
            }
            Source::X11(root) => {
                root.connection.screensaver_query_info(root.id.get())?.reply()?.ms_since_user_input.into()
            }
        };
        Ok(Duration::from_millis(milliseconds) >= self.wait)
    }

    /// Whether a program, such as a video player, has asked over D-Bus for no screensaver. So in effect has
    /// a locked screen, behind which a saver would be seen only after unlocking.
    pub fn is_inhibited(&self) -> bool {
        self.call(GNOME_SESSION, "IsInhibited", &GNOME_IDLE)
            .or_else(|| self.call(POWERDEVIL, "HasInhibition", &POWERDEVIL_SCREEN))
            .or_else(|| self.call(POWER_MANAGER, "HasInhibit", &()))
            .unwrap_or(false)
            || LOCKERS.into_iter().any(|locker| self.call(locker, "GetActive", &()) == Some(true))
    }

    /// Never starts a service, which may be installed for some other desktop.
    fn call<T: DeserializeOwned + Type>(
        &self,
        [name, path, interface]: Service,
        method: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Option<T> {
        let bus = self.bus.as_ref()?;
        DBusProxy::new(bus)
            .ok()?
            .name_has_owner(name.try_into().ok()?)
            .ok()
            .filter(|&is_running| is_running)?;
        bus.call_method(Some(name), path, Some(interface), method, body).ok()?.body().deserialize().ok()
    }
}

fn ask_compositor(wait: Duration) -> Result<EventQueue<IsIdle>> {
    let (globals, queue) = registry_queue_init(&Connection::connect_to_env()?)?;
    let handle = queue.handle();
    let notifier: ExtIdleNotifierV1 = globals.bind(&handle, 1..=1, ())?;
    notifier.get_idle_notification(
        wait.as_millis() as u32,
        &globals.bind::<WlSeat, _, _>(&handle, 1..=1, ())?,
        &handle,
        (),
    );
    Ok(queue)
}

struct IsIdle(bool);

impl Dispatch<ExtIdleNotificationV1, ()> for IsIdle {
    fn event(
        state: &mut Self,
        _: &ExtIdleNotificationV1,
        event: Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        state.0 = matches!(event, Event::Idled);
    }
}

impl Dispatch<wl_registry::WlRegistry, GlobalListContents> for IsIdle {
    fn event(
        _: &mut Self,
        _: &wl_registry::WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

delegate_noop!(IsIdle: ExtIdleNotifierV1);
delegate_noop!(IsIdle: ignore WlSeat);
