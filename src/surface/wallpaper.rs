//! The backend for the desktop's background. winit has no such windows, so this backend runs its own loop.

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
    monitor_order::primary_first,
    pacing::{NeverWaits, UsualFps},
    waker::Sleeper,
};
use crate::{
    platform::{
        backdrop::{Backdrop, Monitor, Pane, PaneState},
        terminal::complain,
    },
    settings::{Settings, choices::Monitors},
};

/// The wallpaper's frame rate when the `fps` setting gives none.
pub const FPS: u32 = 30;
/// How often to check the monitors, and what covers them.
const WATCH_INTERVAL: Duration = Duration::from_millis(500);
/// The longest sleep while resting. It is short, since the shell may be waiting for us to take a message.
const EVENT_INTERVAL: Duration = Duration::from_millis(100);

/// Makes `app` draw on the desktop's background.
pub fn embed(app: &mut App, backdrop: Box<dyn Backdrop>) {
    let sleeper = Sleeper::new(app);
    app.insert_resource(UsualFps(FPS.into())).set_runner(move |mut app| {
        app.finish();
        app.cleanup();
        let mut wallpaper = Wallpaper {
            open: Vec::new(),
            closed: Vec::new(),
            last_watched: None,
            has_complained: false,
            backdrop,
        };
        wallpaper.run(&mut app, &sleeper);
        // `wallpaper` keeps the closed panes, so that the GPU's surfaces are dropped before their windows.
        wallpaper.close_where(app.world_mut(), |_| true);
        let Some(exit) = app.should_exit() else {
            // The display has gone, and then dropping the GPU's surfaces can hang.
            std::mem::forget(app);
            return AppExit::error();
        };
        drop(app);
        exit
    });
}

struct Wallpaper {
    open: Vec<WallpaperWindow>,
    /// Closed windows are kept through the next frame, in which Bevy drops their GPU surfaces.
    closed: Vec<WallpaperWindow>,
    last_watched: Option<Instant>,
    /// Whether a failure to open a window has been reported since a window last opened.
    has_complained: bool,
    backdrop: Box<dyn Backdrop>,
}

/// The wallpaper on one monitor: the system's window, and the entity that stands for it in Bevy.
struct WallpaperWindow {
    monitor: Monitor,
    pane: Arc<dyn Pane>,
    state: PaneState,
    entity: Entity,
}

impl Wallpaper {
    /// Draws and rests until the app exits or the display has gone.
    fn run(&mut self, app: &mut App, sleeper: &Sleeper) {
        let mut is_frame_due = true;
        while app.should_exit().is_none() {
            let is_picture_lost = match self.backdrop.handle_events() {
                Ok(is_picture_lost) => is_picture_lost,
                Err(error) => {
                    complain(format_args!("the display has gone: {error:#}"));
                    return;
                }
            };
            if is_picture_lost {
                app.world_mut().write_message(RequestRedraw);
            }
            let has_changed = self.follow_desktop(app.world_mut());
            if has_changed || is_frame_due || is_picture_lost {
                self.draw(app);
            }
            is_frame_due = sleeper.sleep_if_resting(app.world(), EVENT_INTERVAL);
        }
    }

    /// Brings the windows and their [`Surface`]s up to date. Returns whether anything has changed.
    fn follow_desktop(&mut self, world: &mut World) -> bool {
        if self.last_watched.is_none_or(|last| last.elapsed() >= WATCH_INTERVAL) {
            self.last_watched = Some(Instant::now());
            for window in &mut self.open {
                window.state = window.pane.state();
            }
            self.arrange(world);
        }
        let mut has_changed = !self.closed.is_empty();
        for WallpaperWindow { monitor, pane, state, entity } in &self.open {
            let Monitor { area, refresh, is_primary, .. } = *monitor;
            let is_visible = *state == PaneState::Seen && pane.is_ready();
            let surface = Surface { area, refresh, is_primary, is_visible };
            if world.get(*entity) != Some(&surface) {
                world.entity_mut(*entity).insert(surface);
                has_changed = true;
            }
        }
        has_changed
    }

    /// Keeps one window on each monitor that should have one.
    fn arrange(&mut self, world: &mut World) {
        let mut wanted =
            primary_first(self.backdrop.monitors(), |monitor| (monitor.area, monitor.is_primary));
        // Wayland names no primary monitor.
        if let Some(first) = wanted.first_mut() {
            first.is_primary = true;
        }
        if world.resource::<Settings>().monitors == Monitors::Primary {
            wanted.truncate(1);
        }
        let is_same = |a: &Monitor, b: &Monitor| a.id == b.id && a.area == b.area;
        self.close_where(world, |window| {
            window.state == PaneState::Stale
                || !wanted.iter().any(|monitor| is_same(monitor, &window.monitor))
        });
        for monitor in wanted {
            if let Some(window) = self.open.iter_mut().find(|window| is_same(&window.monitor, &monitor)) {
                window.monitor = monitor;
            } else if let Err(error) = self.open_window(monitor, world)
                && !self.has_complained
            {
                self.has_complained = true;
                // The shell may be restarting, so the next call tries again.
                complain(format_args!("waiting for a place for the wallpaper: {error:#}"));
            }
        }
    }

    fn open_window(&mut self, monitor: Monitor, world: &mut World) -> Result<()> {
        let pane = self.backdrop.open_pane(&monitor)?;
        let mut window = Window::default();
        window.resolution.set_physical_resolution(monitor.area.width() as u32, monitor.area.height() as u32);
        let mut entity = world.spawn((window, RawHandleWrapper::new(&WindowWrapper::new(pane.clone()))?));
        if self.backdrop.never_tears() {
            entity.insert(NeverWaits);
        }
        self.open.push(WallpaperWindow { monitor, pane, state: PaneState::Seen, entity: entity.id() });
        self.has_complained = false;
        Ok(())
    }

    fn close_where(&mut self, world: &mut World, is_unwanted: impl Fn(&WallpaperWindow) -> bool) {
        for window in self.open.extract_if(.., |window| is_unwanted(window)) {
            world.despawn(window.entity);
            self.closed.push(window);
        }
    }

    fn draw(&mut self, app: &mut App) {
        let ready: Vec<_> =
            self.open.iter().map(|window| &window.pane).filter(|pane| pane.is_ready()).collect();
        for pane in &ready {
            pane.before_frame();
        }
        app.update();
        for pane in &ready {
            pane.after_frame();
        }
        self.closed.clear();
    }
}
