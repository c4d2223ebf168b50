//! How the rain arrives on an empty screen, and how it leaves one.

use std::ops::Range;

use bevy::prelude::*;

use super::{
    clock::RainClock,
    params::Params,
    streak::{CELL_REACH, Ramp, Streak},
};
use crate::settings::Settings;

/// The share of an intro that the rain takes to arrive. The rest is for the title and the picture.
const ARRIVAL_SHARE: f32 = 0.65;
/// How much of an arrival or a departure passes between its first streak and its last.
const STAGGER: f32 = 0.5;
/// The share of an intro or an outro in which the background comes from black, or goes to it.
const VEIL_SHARE: f32 = 0.25;

/// When the rain leaves, as it does only in an export.
#[derive(Resource, Clone, Copy)]
pub struct Outro(pub Ramp);

/// How far the intro and the outro have got, from 0 to 1.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Opening {
    pub intro: f32,
    pub outro: f32,
}

impl Default for Opening {
    fn default() -> Self {
        Self { intro: 1.0, outro: 0.0 }
    }
}

impl Opening {
    /// How much of the whole picture is black.
    pub fn veil(self) -> f32 {
        1.0 - (self.intro.min(1.0 - self.outro) / VEIL_SHARE).min(1.0)
    }

    /// How much is left of what is written, which goes before the last of the rain does.
    pub fn writing_left(self) -> f32 {
        (1.0 - self.outro * 1.6).max(0.0)
    }

    /// The rows of a streak that have arrived and not yet left. `None` means all.
    pub fn rows_of(self, streak: &Streak, distance: f32, params: &Params) -> Option<Range<i32>> {
        if self == Self::default() {
            return None;
        }
        let seen =
            params.frustum.along(streak.origin.x, distance, params.cell * CELL_REACH).unwrap_or(0.0..0.0);
        let lag = STAGGER * (streak.seed % 1024) as f32 / 1024.0;
        let front = |progress: f32| match (progress - lag) / (1.0 - STAGGER) {
            ..=0.0 => i32::MIN,
            1.0.. => i32::MAX,
            share => ((seen.start.lerp(seen.end, share) - streak.origin.y) / params.cell).ceil() as i32,
        };
        Some(front(self.outro)..front(self.intro / ARRIVAL_SHARE))
    }
}

pub(super) fn follow_clock(
    mut opening: ResMut<Opening>,
    mut clock: ResMut<RainClock>,
    settings: Res<Settings>,
    outro: Option<Res<Outro>>,
    mut length: Local<Option<f32>>,
) {
    let now = clock.now();
    if length.replace(settings.intro).is_some_and(|old| old != settings.intro) {
        clock.restart_intro(settings.intro);
    }
    let intro =
        if settings.intro == 0.0 { 1.0 } else { (now.seconds - clock.intro_start) as f32 / settings.intro };
    let outro = outro.map_or(0.0, |outro| outro.0.progress(&now));
    opening.set_if_neq(Opening { intro: intro.clamp(0.0, 1.0), outro: outro.clamp(0.0, 1.0) });
}
