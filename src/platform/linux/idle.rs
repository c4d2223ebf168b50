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

/// It only asks, so it never puts off the desktop's own lock.
pub struct IdleWatch {
    wait: Duration,
    source: Source,
    bus: SessionBus,
}

enum Source {
    Wayland(EventQueue<IsIdle>, IsIdle),
    Mutter,
    X11(XWindow),
}

impl IdleWatch {
    pub fn new(wait: Duration) -> Result<Self> {
        check_display()?;
        let mut watch = Self { wait, source: Source::Mutter, bus: SessionBus::connect() };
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
            Source::Mutter => self.bus.idle_milliseconds().context("GNOME's idle monitor does not answer")?,
            Source::X11(root) => {
                root.connection.screensaver_query_info(root.id.get())?.reply()?.ms_since_user_input.into()
            }
        };
        Ok(Duration::from_millis(milliseconds) >= self.wait)
    }

    /// A locked screen counts, since a saver behind it would be seen only after unlocking.
    pub fn is_inhibited(&self) -> bool {
        self.bus.is_inhibited() || self.bus.is_locked()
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

ignore_registry!(IsIdle);
delegate_noop!(IsIdle: ExtIdleNotifierV1);
delegate_noop!(IsIdle: ignore WlSeat);
