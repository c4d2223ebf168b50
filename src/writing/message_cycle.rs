//! The lines of the message take turns. In its turn a line is written, holds, and is washed away.

use bevy::prelude::*;

use crate::{
    rain::clock::RainClock,
    settings::{
        Settings,
        text::{CLOCK, has_placeholder},
    },
};

/// The time that heads take to write a line, and again to wash it away.
pub const SWEEP_SECONDS: f32 = 3.5;
/// Unless `message_hold` is set, a line holds for a base time plus a time for each character, and the
/// clock holds for a fixed time.
const BASE_HOLD_SECONDS: f64 = 2.5;
const HOLD_SECONDS_PER_CHARACTER: f64 = 0.06;
const CLOCK_HOLD_SECONDS: f64 = 13.0;

/// The newest line from standard input, which takes the place of the `message` setting.
#[derive(Resource, Default, PartialEq)]
pub struct PipedLine(pub Option<String>);

#[derive(Resource, Default, PartialEq)]
pub struct MessageCycle {
    lines: Vec<Line>,
    /// Whether the first line is seen being written, as it is after an intro or when it was piped in.
    /// Otherwise the cycle starts with that line already there.
    starts_blank: bool,
    /// The cycle waits for the intro to end.
    intro_seconds: f64,
}

#[derive(PartialEq)]
struct Line {
    text: String,
    hold_seconds: f64,
}

impl Line {
    fn turn_seconds(&self) -> f64 {
        self.hold_seconds + 2.0 * f64::from(SWEEP_SECONDS)
    }
}

/// One showing of one line.
pub struct Turn {
    /// The line, with its placeholders filled in.
    pub text: String,
    pub tells_time: bool,
    /// Counts the turns. It seeds the line's position, so that each turn has a different one.
    pub number: i64,
    /// Seconds since the turn began.
    pub age: f32,
    /// Seconds that the whole turn lasts.
    pub length: f32,
}

impl MessageCycle {
    pub fn new(settings: &Settings, piped: Option<&str>) -> Self {
        let hold_or =
            |usual: f64| if settings.message_hold > 0.0 { f64::from(settings.message_hold) } else { usual };
        let mut lines = Vec::new();
        for text in piped.unwrap_or(&settings.message).lines() {
            let reading_seconds =
                BASE_HOLD_SECONDS + HOLD_SECONDS_PER_CHARACTER * text.chars().count() as f64;
            lines.push(Line { text: text.into(), hold_seconds: hold_or(reading_seconds.ceil()) });
        }
        if settings.clock {
            lines.push(Line { text: CLOCK.into(), hold_seconds: hold_or(CLOCK_HOLD_SECONDS) });
        }
        Self {
            lines,
            starts_blank: piped.is_some() || settings.intro > 0.0,
            intro_seconds: settings.intro.into(),
        }
    }

    /// The length of a round, in which every line has one turn.
    pub fn seconds(&self) -> f64 {
        self.lines.iter().map(Line::turn_seconds).sum()
    }

    /// The turn that is in progress at the clock's time. `fill` fills in a line's placeholders.
    pub fn turn_at(&self, clock: &RainClock, fill: impl Fn(&str) -> String) -> Option<Turn> {
        let start = clock.message_start.max(clock.intro_start + self.intro_seconds);
        let skipped = if self.starts_blank { 0.0 } else { f64::from(SWEEP_SECONDS) };
        let mut seconds = clock.elapsed.as_secs_f64() - start + skipped;
        if self.lines.is_empty() || seconds < 0.0 {
            return None;
        }
        // In a loop, turns stretch so that a whole number of rounds fills the period.
        let mut stretch = 1.0;
        if let Some(period) = clock.period {
            seconds %= period;
            let rounds = period / self.seconds();
            stretch = rounds / rounds.floor().max(1.0);
        }
        let round_seconds = self.seconds() * stretch;
        let first_number = (seconds / round_seconds) as i64 * self.lines.len() as i64;
        let mut seconds_left = seconds % round_seconds;
        for (line, number) in self.lines.iter().zip(first_number..) {
            let length = line.turn_seconds() * stretch;
            seconds_left -= length;
            if seconds_left < 0.0 {
                return Some(Turn {
                    text: fill(&line.text),
                    tells_time: has_placeholder(&line.text),
                    number,
                    age: (seconds_left + length) as f32,
                    length: length as f32,
                });
            }
        }
        None
    }
}

/// Rebuilds the cycle when the message changes, and restarts it from its first line.
pub(super) fn follow_settings(
    mut cycle: ResMut<MessageCycle>,
    settings: Res<Settings>,
    piped: Res<PipedLine>,
    mut clock: ResMut<RainClock>,
) {
    if !settings.is_changed() && !piped.is_changed() {
        return;
    }
    let is_first_run = cycle.is_added();
    let has_changed = cycle.set_if_neq(MessageCycle::new(&settings, piped.0.as_deref()));
    if has_changed && !is_first_run {
        clock.message_start = clock.elapsed.as_secs_f64();
    }
}
