//! The rain's own time, and the running totals that settings speed up or slow down.
//!
//! The rain is a function of the totals, never of their rates, so a rate can change without a jump.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::RainSystems;
use crate::settings::Settings;

const COLOR_CYCLE_SECONDS: f64 = 60.0;
/// Old rates are kept for this many whole fades. They matter only until the glyphs that began to fade
/// under them are black, which takes one fade, so this leaves a margin.
const FADES_REMEMBERED: f64 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RainClock>().add_systems(Update, advance_clock.in_set(RainSystems::Clock));
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct RainClock {
    pub elapsed: Duration,
    pub paused: bool,
    /// If set, the next frame jumps to this time instead of advancing with `Time`.
    pub jump_to: Option<Duration>,
    /// Seconds after which the rain repeats exactly, for a loop.
    pub period: Option<f64>,
    /// The elapsed seconds at which the message last changed.
    pub message_start: f64,
    /// The elapsed seconds at which the intro began.
    pub intro_start: f64,
    /// Oldest first. Totals are computed from these, not summed frame by frame, so they do not
    /// depend on the frame rate.
    intervals: Vec<Interval>,
}

/// A stretch of time in which no rate changed.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Interval {
    /// The elapsed seconds at which the interval began.
    start: f64,
    /// The totals at `start`.
    totals: Totals,
    /// What each total gains in a second.
    rates: Totals,
}

/// The running totals. The same type holds their rates, as gains per second.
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

/// How fast glyphs have been fading since the rates last changed.
pub(super) struct FadingPace {
    /// The fall total at the last change of rates, or `f64::MIN` if the clock remembers no change.
    pub since_fall: f64,
    /// Whole fades for each unit of the fall total.
    pub fades_per_fall: f64,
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

    /// The reading at a recent time, or at a future time if the settings do not change.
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

    /// All the totals at the time when the one that `total` picks was `value`. That total must always rise.
    pub fn totals_when(&self, total: impl Fn(&Totals) -> f64, value: f64) -> Totals {
        let interval = self.last_interval(|interval| total(&interval.totals) <= value);
        let seconds = (value - total(&interval.totals)) / total(&interval.rates);
        interval.totals.after(seconds, interval.rates)
    }

    pub(super) fn fading_pace(&self) -> FadingPace {
        let Interval { totals, rates, .. } = self.last_interval(|_| true);
        FadingPace {
            since_fall: if self.intervals.len() > 1 { totals.fall } else { f64::MIN },
            fades_per_fall: rates.fades / rates.fall,
        }
    }

    /// Plays an intro of this length from its start. While paused, skips to its end instead.
    pub fn restart_intro(&mut self, seconds: f32) {
        let skipped = if self.paused { f64::from(seconds) } else { 0.0 };
        self.intro_start = self.elapsed.as_secs_f64() - skipped;
    }

    /// Progress through the color cycle, from 0 to 1. A loop holds exactly one cycle.
    pub fn color_phase(&self) -> f32 {
        (self.elapsed.as_secs_f64() / self.period.unwrap_or(COLOR_CYCLE_SECONDS)).fract() as f32
    }

    /// The last interval for which `has_begun` is true. The first interval also covers all earlier time.
    fn last_interval(&self, has_begun: impl FnMut(&Interval) -> bool) -> Interval {
        let index = self.intervals.partition_point(has_begun).saturating_sub(1);
        self.intervals.get(index).copied().unwrap_or_default()
    }

    fn set_rates(&mut self, rates: Totals) {
        let now = self.now();
        let old_count =
            self.intervals.partition_point(|interval| interval.totals.fades < now.fades - FADES_REMEMBERED);
        // The last of the old intervals stays, because it reaches into the time that is remembered.
        self.intervals.drain(..old_count.saturating_sub(1));
        if rates != self.rates() {
            // While paused, the last interval may have lasted no time, and is replaced. The first interval
            // is never replaced, because it covers all earlier time.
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
        // Virtual time limits each step, so the rain does not race to catch up after a stall.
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
        assert_eq!(clock.at(11.0).fall, 15.0);
        assert_eq!(clock.at(11.0).faded_fall, 8.0);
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
