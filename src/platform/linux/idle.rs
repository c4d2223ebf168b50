//! Whether someone has been away from the desktop for a while.

use std::time::Duration;

use anyhow::{Context, Result};
use smithay_client_toolkit::reexports::protocols::ext::idle_notify::v1::client::{
    ext_idle_notification_v1::{Event, ExtIdleNotificationV1},
    ext_idle_notifier_v1::ExtIdleNotifierV1,
};
use wayland_client::{
    Connection, Dispatch, EventQueue, QueueHandle, delegate_noop, globals::registry_queue_init,
    protocol::wl_seat::WlSeat,
};
use x11rb::protocol::screensaver::ConnectionExt;

use super::{DisplayServer, bus::SessionBus, check_display, wayland::ignore_registry, x11::XWindow};

/// Watches for the user to be idle. It only queries the desktop, so it never delays the desktop's own lock.
pub struct IdleWatch {
    /// How long the user has to be away to count as idle.
    wait: Duration,
    source: Source,
    bus: SessionBus,
}

/// Where the idle state comes from.
enum Source {
    Wayland(EventQueue<IdleListener>, IdleListener),
    /// GNOME's idle monitor, over D-Bus.
    Mutter,
    X11(XWindow),
}

impl IdleWatch {
    pub fn new(wait: Duration) -> Result<Self> {
        check_display()?;
        let bus = SessionBus::connect();
        let source = if DisplayServer::current() == DisplayServer::X11 {
            Source::X11(XWindow::root()?)
        } else if let Ok(queue) = request_idle_notification(wait) {
            Source::Wayland(queue, IdleListener { is_idle: false })
        } else {
            Source::Mutter
        };
        let mut watch = Self { wait, source, bus };
        watch.is_idle().context(
            "this desktop does not say when it is idle; start `matrix-rain screensaver` from its idle daemon",
        )?;
        Ok(watch)
    }

    pub fn is_idle(&mut self) -> Result<bool> {
        let milliseconds = match &mut self.source {
            Source::Wayland(queue, listener) => {
                queue.roundtrip(listener)?;
                return Ok(listener.is_idle);
            }
            Source::Mutter => self.bus.idle_milliseconds().context("GNOME's idle monitor does not answer")?,
            Source::X11(root) => {
                root.connection.screensaver_query_info(root.id.get())?.reply()?.ms_since_user_input.into()
            }
        };
        Ok(Duration::from_millis(milliseconds) >= self.wait)
    }

    /// Whether the screensaver should not start. That includes a locked screen, since a saver behind
    /// the lock would be seen only after unlocking.
    pub fn is_inhibited(&self) -> bool {
        self.bus.is_inhibited() || self.bus.is_locked()
    }
}

/// Asks the Wayland compositor to say when the user has been idle for `wait`, and when that ends.
fn request_idle_notification(wait: Duration) -> Result<EventQueue<IdleListener>> {
    let (globals, queue) = registry_queue_init(&Connection::connect_to_env()?)?;
    let handle = queue.handle();
    let notifier: ExtIdleNotifierV1 = globals.bind(&handle, 1..=1, ())?;
    let seat: WlSeat = globals.bind(&handle, 1..=1, ())?;
    notifier.get_idle_notification(wait.as_millis() as u32, &seat, &handle, ());
    Ok(queue)
}

/// Receives the compositor's idle notifications.
struct IdleListener {
    is_idle: bool,
}

impl Dispatch<ExtIdleNotificationV1, ()> for IdleListener {
    fn event(
        state: &mut Self,
        _: &ExtIdleNotificationV1,
        event: Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        state.is_idle = matches!(event, Event::Idled);
    }
}

ignore_registry!(IdleListener);
delegate_noop!(IdleListener: ExtIdleNotifierV1);
delegate_noop!(IdleListener: ignore WlSeat);
