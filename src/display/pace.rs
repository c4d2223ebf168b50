//! Which frame rate suits a display, and what holds it there.

use bevy::{prelude::*, window::PresentMode};

/// Rates such as 59.94 and 119.88 Hz count as reaching 60.
const ABOUT_SIXTY: f64 = 57.0;
/// A limit just above the refresh rate never waits while vsync does, and takes over where it
/// does not: in a covered window, or on a software renderer.
const BACKSTOP: f64 = 1.02;

#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    pub fps: f64,
    refresh: f64,
}

impl Pace {
    /// An `fps` of 0 takes the lowest whole fraction of `refresh` that reaches about 60, so that
    /// every frame stays on screen equally long.
    pub fn new(refresh: f64, fps: u32, halved: bool) -> Self {
        let divisor = (refresh / ABOUT_SIXTY).floor().max(1.0) * if halved { 2.0 } else { 1.0 };
        Self { fps: if fps == 0 { refresh / divisor } else { fps.into() }, refresh }
    }

    pub fn is_held_by_vsync(self) -> bool {
        (self.fps - self.refresh).abs() < 0.5
    }

    /// The rate given to `bevy_framepace`.
    pub fn limit(self) -> f64 {
        if self.is_held_by_vsync() { self.fps * BACKSTOP } else { self.fps }
    }

    /// Below the refresh rate the queue never fills, so vsync stops tearing and never waits.
    pub fn present_mode(self) -> PresentMode {
        if self.fps < self.refresh + 0.5 { PresentMode::Fifo } else { PresentMode::AutoNoVsync }
    }
}
