//! The rain's own time, and the running totals that settings speed up or slow down.

use std::time::Duration;

use bevy::prelude::*;

use super::RainSystems;
use crate::settings::Settings;

const COLOR_CYCLE_SECONDS: f64 = 60.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RainClock>().add_systems(Update, advance_clock.in_set(RainSystems::Clock));
}

#[derive(Resource, Default)]
pub struct RainClock {
    pub elapsed: Duration,
    pub paused: bool,
    /// Where the next frame is to be, in place of advancing with `Time`.
    pub jump_to: Option<Duration>,
    /// Seconds after which the rain repeats exactly, for a loop.
    pub period: Option<f64>,
    /// When a rate last changed. Totals are computed from here, not summed frame by frame,
    /// so they do not depend on the frame rate.
    anchor: Moment,
    /// What each total gains in a second.
    rates: Moment,
}

/// A reading of the clock.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moment {
    pub seconds: f64,
    /// Seconds of falling, at `speed` 1.
    pub fall: f64,
    /// Units of depth the camera has covered.
    pub travel: f64,
    /// Mutations that an average glyph has been through.
    pub churn: f64,
}

impl RainClock {
    pub fn now(&self) -> Moment {
        self.at(self.elapsed.as_secs_f64())
    }

    /// The reading at any time, past or future, if the settings hold.
    pub fn at(&self, seconds: f64) -> Moment {
        let since = seconds - self.anchor.seconds;
        Moment {
            seconds,
            fall: self.anchor.fall + self.rates.fall * since,
            travel: self.anchor.travel + self.rates.travel * since,
            churn: self.anchor.churn + self.rates.churn * since,
        }
    }

    /// The reading when the fall total was `fall`.
    pub fn at_fall(&self, fall: f64) -> Moment {
        self.at(self.anchor.seconds + (fall - self.anchor.fall) / self.rates.fall)
    }

    pub fn color_phase(&self) -> f32 {
        color_phase(self.elapsed, self.period)
    }
}

/// From 0 to 1 through the color cycle, which turns once in a loop.
pub fn color_phase(elapsed: Duration, period: Option<f64>) -> f32 {
    (elapsed.as_secs_f64() / period.unwrap_or(COLOR_CYCLE_SECONDS)).fract() as f32
}

fn advance_clock(mut clock: ResMut<RainClock>, time: Res<Time>, settings: Res<Settings>) {
    let rates = Moment {
        seconds: 1.0,
        fall: settings.speed.into(),
        travel: settings.zoom.into(),
        churn: settings.mutation.into(),
    };
    if rates != clock.rates {
        clock.anchor = clock.now();
        clock.rates = rates;
    }
    if let Some(time) = clock.jump_to.take() {
        clock.elapsed = time;
    } else if !clock.paused {
        // Virtual time has a limit on each step, so a stall is not caught up.
        clock.elapsed += time.delta();
    }
}
