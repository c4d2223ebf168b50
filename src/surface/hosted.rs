//! The backend for another program's window. winit cannot draw in one (bevy#13194), so this is a
//! small loop of our own, around a child window.

use std::{
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use bevy::{
    prelude::*,
    window::{RawHandleWrapper, WindowWrapper},
};

use super::{Surface, rest::Rest, waker::Sleeper};
use crate::platform::{self, Host, HostWindow};

/// How often to look at what seldom changes: whether the host is there, in sight, and on which monitor.
const WATCH_INTERVAL: Duration = Duration::from_millis(300);

/// From now on, the program ends when the host's window goes.
pub fn attach(window: HostWindow) -> Result<Arc<Host>> {
    let host = Arc::new(Host::attach(window)?);
    // A driver can wait for ever to present to a window that has gone.
    let watched = host.clone();
    thread::spawn(move || {
        while watched.size().is_some() {
            thread::sleep(WATCH_INTERVAL);
        }
        std::process::exit(0);
    });
    Ok(host)
}

pub fn embed(app: &mut App, host: Arc<Host>) -> Result<()> {
    let handle = RawHandleWrapper::new(&WindowWrapper::new(host.clone()))?;
    let entity = app.world_mut().spawn((Window::default(), handle)).id();
    let sleeper = Sleeper::new(app);
    app.set_runner(move |mut app| {
        app.finish();
        app.cleanup();
        let (mut surface, mut watched) = (Surface::new(UVec2::ZERO), None::<Instant>);
        let mut is_due = true;
        while let Some(size) = host.size().filter(|_| app.should_exit().is_none()) {
            host.handle_events();
            let (size, mut entity) = (size.max(UVec2::ONE), app.world_mut().entity_mut(entity));
            if size.as_ivec2() != surface.area.size() {
                surface.area.max = size.as_ivec2();
                host.resize_child(size);
                entity
                    .entry::<Window>()
                    .and_modify(|mut window| window.resolution.set_physical_resolution(size.x, size.y));
            }
            if watched.is_none_or(|last| last.elapsed() >= WATCH_INTERVAL) {
                (surface.refresh, surface.is_visible, watched) =
                    (host.refresh(), host.is_visible() && !platform::is_display_off(), Some(Instant::now()));
            }
            // Nothing tells us when the host's window needs repainting, so even paused rain is drawn.
            if is_due || surface.is_visible || entity.get() != Some(&surface) {
                entity.insert(surface);
                app.update();
            }
            // The sleep is short, since the host's own thread may be waiting for us to take a message.
            is_due = app.world().resource::<Rest>().0.is_none() || sleeper.sleep(WATCH_INTERVAL / 3);
        }
        // Tearing down a swap chain whose window has gone can hang too.
        std::mem::forget(app);
        AppExit::Success
    });
    Ok(())
}
