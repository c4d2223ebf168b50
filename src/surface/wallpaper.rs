//! The backend for the desktop's background. winit has no such windows, so this is a loop of our own.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use bevy::{
    prelude::*,
    window::{RawHandleWrapper, RequestRedraw, WindowWrapper},
};

use super::{
    Surface,
    order::primary_first,
    pacing::{NeverWaits, UsualFps},
    rest::Rest,
    waker::Sleeper,
};
use crate::{
    platform::{
        backdrop::{Backdrop, Monitor, Pane, PaneState},
        terminal::complain,
    },
    settings::{Settings, choices::Monitors},
};

pub const FPS: u32 = 30;
/// How often to look at the monitors, and at what covers them.
const WATCH_INTERVAL: Duration = Duration::from_millis(500);
/// While resting, the desktop's shell may be waiting for us to take a message.
const EVENT_INTERVAL: Duration = Duration::from_millis(100);

pub fn embed(app: &mut App, backdrop: Box<dyn Backdrop>) {
    let sleeper = Sleeper::new(app);
    app.insert_resource(UsualFps(FPS.into())).set_runner(move |mut app| {
        app.finish();
        app.cleanup();
        let mut wallpaper = Wallpaper {
            shown: Vec::new(),
            closed: Vec::new(),
            watched: None,
            has_complained: false,
            backdrop,
        };
        let mut is_due = true;
        while app.should_exit().is_none()
            && let Ok(is_lost) = wallpaper.backdrop.handle_events().inspect_err(report_loss)
        {
            if is_lost {
                app.world_mut().write_message(RequestRedraw);
            }
            if wallpaper.follow_desktop(app.world_mut()) || is_due || is_lost {
                wallpaper.draw(&mut app);
            }
            is_due = app.world().resource::<Rest>().0.is_none() || sleeper.sleep(EVENT_INTERVAL);
        }
        // The GPU's surfaces go before their windows do.
        wallpaper.close_where(app.world_mut(), |_| true);
        if app.should_exit().is_some() {
            drop(app);
        } else {
            // Dropping the GPU's surfaces can hang once the display has gone.
            std::mem::forget(app);
        }
        AppExit::Success
    });
}

fn report_loss(error: &anyhow::Error) {
    complain(format_args!("the display has gone: {error:#}"));
}

struct Wallpaper {
    shown: Vec<Shown>,
    /// Kept through the next frame, in which Bevy lets go of their surfaces.
    closed: Vec<Shown>,
    watched: Option<Instant>,
    has_complained: bool,
    backdrop: Box<dyn Backdrop>,
}

struct Shown {
    monitor: Monitor,
    pane: Arc<dyn Pane>,
    state: PaneState,
    entity: Entity,
}

impl Wallpaper {
    /// Returns whether anything has changed.
    fn follow_desktop(&mut self, world: &mut World) -> bool {
        if self.watched.is_none_or(|last| last.elapsed() >= WATCH_INTERVAL) {
            self.watched = Some(Instant::now());
            self.shown.iter_mut().for_each(|shown| shown.state = shown.pane.state());
            self.arrange(world);
        }
        let mut has_changed = !self.closed.is_empty();
        for Shown { monitor: Monitor { area, refresh, is_primary, .. }, pane, state, entity } in &self.shown {
            let is_visible = *state == PaneState::Seen && pane.is_ready();
            let surface = Surface { area: *area, refresh: *refresh, is_primary: *is_primary, is_visible };
            if world.get(*entity) != Some(&surface) {
                world.entity_mut(*entity).insert(surface);
                has_changed = true;
            }
        }
        has_changed
    }

    fn arrange(&mut self, world: &mut World) {
        let mut wanted =
            primary_first(self.backdrop.monitors(), |monitor| (monitor.area, monitor.is_primary));
        wanted.iter_mut().take(1).for_each(|first| first.is_primary = true);
        if world.resource::<Settings>().monitors == Monitors::Primary {
            wanted.truncate(1);
        }
        let is_same = |a: &Monitor, b: &Monitor| (a.id, a.area) == (b.id, b.area);
        self.close_where(world, |shown| {
            shown.state == PaneState::Stale || !wanted.iter().any(|monitor| is_same(monitor, &shown.monitor))
        });
        for monitor in wanted {
            if let Some(shown) = self.shown.iter_mut().find(|shown| is_same(&shown.monitor, &monitor)) {
                shown.monitor = monitor;
            } else if let Err(error) = self.open(monitor, world)
                && !std::mem::replace(&mut self.has_complained, true)
            {
                // The shell may be restarting, so the next look tries again.
                complain(format_args!("waiting for a place for the wallpaper: {error:#}"));
            }
        }
    }

    fn open(&mut self, monitor: Monitor, world: &mut World) -> Result<()> {
        let pane = self.backdrop.open_pane(&monitor)?;
        let mut window = Window::default();
        window.resolution.set_physical_resolution(monitor.area.width() as u32, monitor.area.height() as u32);
        let mut entity = world.spawn((window, RawHandleWrapper::new(&WindowWrapper::new(pane.clone()))?));
        if self.backdrop.never_tears() {
            entity.insert(NeverWaits);
        }
        self.shown.push(Shown { monitor, pane, state: PaneState::Seen, entity: entity.id() });
        Ok(())
    }

    fn close_where(&mut self, world: &mut World, is_unwanted: impl Fn(&Shown) -> bool) {
        for shown in self.shown.extract_if(.., |shown| is_unwanted(shown)) {
            world.despawn(shown.entity);
            self.closed.push(shown);
        }
    }

    fn draw(&mut self, app: &mut App) {
        let ready: Vec<_> =
            self.shown.iter().map(|shown| &shown.pane).filter(|pane| pane.is_ready()).collect();
        ready.iter().for_each(|pane| pane.before_frame());
        app.update();
        ready.iter().for_each(|pane| pane.after_frame());
        self.closed.clear();
    }
}
