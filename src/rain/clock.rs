//! The rain's own time, and the running totals that settings speed up or slow down.
//!
//! The rain is a function of the totals, never of their rates, so a rate can change without a jump.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::RainSystems;
use crate::settings::Settings;

const COLOR_CYCLE_SECONDS: f64 = 60.0;
/// Old rates matter until what began to fade under them is black. This has room to spare.
const FADES_REMEMBERED: f64 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RainClock>().add_systems(Update, advance_clock.in_set(RainSystems::Clock));
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct RainClock {
    pub elapsed: Duration,
    pub paused: bool,
    /// Where the next frame is to be, in place of advancing with `Time`.
    pub jump_to: Option<Duration>,
    /// Seconds after which the rain repeats exactly, for a loop.
    pub period: Option<f64>,
    /// The seconds at which the message last changed, and the intro began.
    pub message_start: f64,
    pub intro_start: f64,
    /// Oldest first. Totals are computed from these, not summed frame by frame, so they do not
    /// depend on the frame rate.
    intervals: Vec<Interval>,
}

/// A stretch of time in which no rate changed.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Interval {
    start: f64,
    totals: Totals,
    /// What each total gains in a second.
    rates: Totals,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    /// Seconds of falling, at `speed` 1.
    pub fall: f64,
    /// Units of depth that the camera has covered.
    pub travel: f64,
    /// Mutations that an average glyph has been through.
    pub mutations: f64,
    /// Whole fades, from full brightness to black.
    pub fades: f64,
}

/// A reading of the clock.
#[derive(Clone, Copy, Debug, Deref)]
pub struct Moment {
    pub seconds: f64,
    #[deref]
    pub totals: Totals,
    /// Glyphs that began to fade before this fall total are black.
    pub faded_fall: f64,
}

impl Totals {
    pub(super) fn after(self, seconds: f64, rates: Self) -> Self {
        Self {
            fall: self.fall + rates.fall * seconds,
            travel: self.travel + rates.travel * seconds,
            mutations: self.mutations + rates.mutations * seconds,
            fades: self.fades + rates.fades * seconds,
        }
    }
}

impl RainClock {
    pub fn now(&self) -> Moment {
        self.at(self.elapsed.as_secs_f64())
    }

    /// The reading at a recent time, or at a future one if the settings hold.
    pub fn at(&self, seconds: f64) -> Moment {
        let interval = self.last_interval(|interval| interval.start <= seconds);
        let totals = interval.totals.after(seconds - interval.start, interval.rates);
        let faded_fall = self.totals_when(|totals| totals.fades, totals.fades - 1.0).fall;
        Moment { seconds, totals, faded_fall }
    }

    /// What each total gains in a second from now on.
    pub fn rates(&self) -> Totals {
        self.last_interval(|_| true).rates
    }

    /// All the totals at the time when one of them, which is always rising, was `value`.
    pub fn totals_when(&self, total: impl Fn(&Totals) -> f64, value: f64) -> Totals {
        let interval = self.last_interval(|interval| total(&interval.totals) <= value);
        interval.totals.after((value - total(&interval.totals)) / total(&interval.rates), interval.rates)
    }

    /// The fall total since which the rates have held, and the fades for each unit of fall since then.
    pub(super) fn fading_pace(&self) -> (f64, f64) {
        let Interval { totals, rates, .. } = self.last_interval(|_| true);
        (if self.intervals.len() > 1 { totals.fall } else { f64::MIN }, rates.fades / rates.fall)
    }

    /// Plays an intro of this length from its start. Someone who has paused sees its end instead.
    pub fn restart_intro(&mut self, seconds: f32) {
        self.intro_start = self.elapsed.as_secs_f64() - if self.paused { seconds.into() } else { 0.0 };
    }

    /// From 0 to 1 through the color cycle, which turns once in a loop.
    pub fn color_phase(&self) -> f32 {
        (self.elapsed.as_secs_f64() / self.period.unwrap_or(COLOR_CYCLE_SECONDS)).fract() as f32
    }

    /// The first interval stands for all earlier time.
    fn last_interval(&self, has_begun: impl FnMut(&Interval) -> bool) -> Interval {
        self.intervals
            .get(self.intervals.partition_point(has_begun).saturating_sub(1))
            .copied()
            .unwrap_or_default()
    }

    fn set_rates(&mut self, rates: Totals) {
        let now = self.now();
        let forgotten =
            self.intervals.partition_point(|interval| interval.totals.fades < now.fades - FADES_REMEMBERED);
        self.intervals.drain(..forgotten.saturating_sub(1));
        if rates != self.rates() {
            // While paused, an interval lasts no time. The first must stay, for the time before it.
            if self.intervals.len() > 1 {
                self.intervals.pop_if(|interval| interval.start == now.seconds);
            }
            self.intervals.push(Interval { start: now.seconds, totals: now.totals, rates });
        }
    }
}

fn advance_clock(mut clock: ResMut<RainClock>, time: Res<Time>, settings: Res<Settings>) {
    clock.set_rates(Totals {
        fall: settings.speed.into(),
        travel: settings.zoom.into(),
        mutations: settings.mutation.into(),
        fades: f64::from(settings.fade).recip(),
    });
    if let Some(time) = clock.jump_to.take() {
        clock.elapsed = time;
    } else if !clock.paused {
        // Virtual time has a limit on each step, so a stall is not caught up.
        clock.elapsed += time.delta();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rates(fall: f64, fade_seconds: f64) -> Totals {
        Totals { fall, fades: 1.0 / fade_seconds, ..default() }
    }

    #[test]
    fn a_fade_that_spans_a_change_of_rates_is_timed_by_both() {
        let mut clock = RainClock::default();
        clock.set_rates(rates(1.0, 4.0));
        clock.elapsed = Duration::from_secs(10);
        clock.set_rates(rates(5.0, 2.0));
        assert_eq!(clock.now().faded_fall, 6.0);
        // Half of the fade takes this second, and the other half took the two before.
        assert_eq!((clock.at(11.0).fall, clock.at(11.0).faded_fall), (15.0, 8.0));
    }

    #[test]
    fn old_rates_are_forgotten() {
        let mut clock = RainClock::default();
        for second in 0..1000 {
            clock.elapsed = Duration::from_secs(second);
            clock.set_rates(rates(1.0 + second as f64, 3.0));
        }
        assert!(clock.intervals.len() < 10);
    }
}
