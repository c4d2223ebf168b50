//! Rain inside another program's window. winit cannot do that (bevy#13194), so this is a small
//! loop of our own, around a child window.

use std::{sync::Arc, thread, time::Duration};

use anyhow::Result;
use bevy::{
    camera::RenderTarget,
    prelude::*,
    window::{RawHandleWrapper, WindowRef, WindowWrapper},
};

use super::Host;
use crate::{display::pacing, rain::field::Field, render::view::View};

const WATCH_INTERVAL: Duration = Duration::from_millis(300);

pub fn embed(app: &mut App, host: Host, seed: u64) -> Result<()> {
    let host = Arc::new(host);
    let handle = RawHandleWrapper::new(&WindowWrapper::new(host.clone()))?;
    let world = app.add_plugins(pacing::plugin).world_mut();
    let window = world.spawn((Window::default(), handle)).id();
    let field = world.spawn_empty().id();
    let view =
        world.spawn((View::whole(field, UVec2::ONE), RenderTarget::Window(WindowRef::Entity(window)))).id();

    // A driver can wait for ever to present to a window that has gone.
    let watched = host.clone();
    thread::spawn(move || {
        while watched.size().is_some() {
            thread::sleep(WATCH_INTERVAL);
        }
        std::process::exit(0);
    });

    app.set_runner(move |mut app| {
        app.finish();
        app.cleanup();
        let mut shown = UVec2::ZERO;
        while let Some(size) = host.size().filter(|_| app.should_exit().is_none()) {
            let size = size.max(UVec2::ONE);
            host.handle_events();
            if size != std::mem::replace(&mut shown, size) {
                host.resize_child(size);
                let world = app.world_mut();
                world
                    .entity_mut(window)
                    .entry::<Window>()
                    .and_modify(|mut window| window.resolution.set_physical_resolution(size.x, size.y));
                world.entity_mut(field).insert(Field::new(seed, size));
                world.entity_mut(view).insert(View::whole(field, size));
            }
            app.update();
        }
        // Tearing down a swap chain whose window has gone can hang too.
        std::mem::forget(app);
        AppExit::Success
    });
    Ok(())
}
