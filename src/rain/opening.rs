//! The intro and the outro: how the rain arrives on an empty screen, and how it leaves.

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
/// The longest that a streak waits to arrive or leave, as a share of the whole arrival or departure.
const STAGGER: f32 = 0.5;
/// The share of an intro or an outro in which the background comes from black, or goes to it.
const VEIL_SHARE: f32 = 0.25;
/// How many times faster than the rain the writing leaves in an outro.
const WRITING_OUTRO_SPEED: f32 = 1.6;

/// The span of time in which the rain leaves. Only an export has an outro.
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
    /// How far the whole frame is faded to black, from 0 to 1.
    pub fn veil(self) -> f32 {
        1.0 - (self.intro.min(1.0 - self.outro) / VEIL_SHARE).min(1.0)
    }

    /// The writing's brightness, from 1 to 0. The writing is gone before the last of the rain is.
    pub fn writing_brightness(self) -> f32 {
        (1.0 - self.outro * WRITING_OUTRO_SPEED).max(0.0)
    }

    /// The rows of a streak that have arrived and not yet left. `None` means all of its rows.
    pub fn rows_of(self, streak: &Streak, distance: f32, params: &Params) -> Option<Range<i32>> {
        if self == Self::default() {
            return None;
        }
        let visible_y =
            params.frustum.along(streak.origin.x, distance, params.cell * CELL_REACH).unwrap_or(0.0..0.0);
        let delay = STAGGER * (streak.seed % 1024) as f32 / 1024.0;
        // The intro and the outro each move an edge down the streak, from the top of the view to the bottom.
        let edge_row = |progress: f32| match (progress - delay) / (1.0 - STAGGER) {
            ..=0.0 => i32::MIN,
            1.0.. => i32::MAX,
            share => {
                let y = visible_y.start.lerp(visible_y.end, share);
                ((y - streak.origin.y) / params.cell).ceil() as i32
            }
        };
        Some(edge_row(self.outro)..edge_row(self.intro / ARRIVAL_SHARE))
    }
}

pub(super) fn follow_clock(
    mut opening: ResMut<Opening>,
    mut clock: ResMut<RainClock>,
    settings: Res<Settings>,
    outro: Option<Res<Outro>>,
    mut last_intro_seconds: Local<Option<f32>>,
) {
    let now = clock.now();
    let previous = last_intro_seconds.replace(settings.intro);
    if previous.is_some_and(|old| old != settings.intro) {
        clock.restart_intro(settings.intro);
    }
    let intro =
        if settings.intro == 0.0 { 1.0 } else { (now.seconds - clock.intro_start) as f32 / settings.intro };
    let outro = outro.map_or(0.0, |outro| outro.0.progress(&now));
    opening.set_if_neq(Opening { intro: intro.clamp(0.0, 1.0), outro: outro.clamp(0.0, 1.0) });
}
