//! The backend for another program's window, such as a screensaver host's. winit cannot draw in such a
//! window (bevy#13194), so this backend runs a small loop of its own around a child window.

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

use super::{Surface, waker::Sleeper};
use crate::platform::{self, Host, HostWindow};

/// How often to check what seldom changes: whether the host's window exists, is visible, and on which monitor.
const WATCH_INTERVAL: Duration = Duration::from_millis(300);
/// The longest sleep while resting. It is short, since the host's thread may be waiting for us to take a message.
const EVENT_INTERVAL: Duration = Duration::from_millis(100);

/// Makes a child window in the host's window. From now on, the program ends when the host's window closes.
pub fn attach(window: HostWindow) -> Result<Arc<Host>> {
    let host = Arc::new(Host::attach(window)?);
    // Another thread watches, because a driver can block for ever when it presents to a closed window.
    let watched = host.clone();
    thread::spawn(move || {
        while watched.size().is_some() {
            thread::sleep(WATCH_INTERVAL);
        }
        std::process::exit(0);
    });
    Ok(host)
}

/// Makes `app` draw in the host's window.
pub fn embed(app: &mut App, host: Arc<Host>) -> Result<()> {
    let handle = RawHandleWrapper::new(&WindowWrapper::new(host.clone()))?;
    let window = app.world_mut().spawn((Window::default(), handle)).id();
    let sleeper = Sleeper::new(app);
    app.set_runner(move |mut app| {
        app.finish();
        app.cleanup();
        run_until_closed(&mut app, &host, window, &sleeper);
        // Dropping a swap chain whose window has closed can hang.
        std::mem::forget(app);
        AppExit::Success
    });
    Ok(())
}

fn run_until_closed(app: &mut App, host: &Host, window: Entity, sleeper: &Sleeper) {
    let mut surface = Surface::new(UVec2::ZERO);
    let mut last_watched: Option<Instant> = None;
    let mut is_frame_due = true;
    while let Some(size) = host.size()
        && app.should_exit().is_none()
    {
        host.handle_events();
        let size = size.max(UVec2::ONE);
        let mut entity = app.world_mut().entity_mut(window);
        if size.as_ivec2() != surface.area.size() {
            surface.area.max = size.as_ivec2();
            host.resize_child(size);
            if let Some(mut window) = entity.get_mut::<Window>() {
                window.resolution.set_physical_resolution(size.x, size.y);
            }
        }
        if last_watched.is_none_or(|last| last.elapsed() >= WATCH_INTERVAL) {
            surface.refresh = host.refresh();
            surface.is_visible = host.is_visible() && !platform::is_display_off();
            last_watched = Some(Instant::now());
        }
        // Nothing tells us when the host's window needs repainting, so even paused rain is drawn.
        if is_frame_due || surface.is_visible || entity.get::<Surface>() != Some(&surface) {
            entity.insert(surface);
            app.update();
        }
        is_frame_due = sleeper.sleep_if_resting(app.world(), EVENT_INTERVAL);
    }
}
