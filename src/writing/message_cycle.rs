//! Which line of the message has its turn, and how far that turn has got.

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
const CLOCK_HOLD_SECONDS: f64 = 13.0;

/// The newest line from standard input, which takes the place of the `message` setting.
#[derive(Resource, Default, PartialEq)]
pub struct PipedLine(pub Option<String>);

#[derive(Resource, Default, PartialEq)]
pub struct MessageCycle {
    /// Each with how long it holds.
    lines: Vec<(String, f64)>,
    /// When there is an intro, or the line has just come, it is written in view. Otherwise it is already there.
    starts_blank: bool,
    delay: f64,
}

pub struct Turn {
    pub text: String,
    pub tells_time: bool,
    /// Counts turns, so that each has its own place.
    pub number: i64,
    pub age: f32,
    pub length: f32,
}

impl MessageCycle {
    pub fn new(settings: &Settings, piped: Option<&str>) -> Self {
        let hold =
            |usual: f64| if settings.message_hold > 0.0 { settings.message_hold.into() } else { usual };
        let text = |line: &str| (line.into(), hold((2.5 + 0.06 * line.chars().count() as f64).ceil()));
        let lines = piped.unwrap_or(&settings.message).lines().map(text);
        Self {
            lines: lines.chain(settings.clock.then(|| (CLOCK.into(), hold(CLOCK_HOLD_SECONDS)))).collect(),
            starts_blank: piped.is_some() || settings.intro > 0.0,
            delay: settings.intro.into(),
        }
    }

    /// The time it takes for every line to have one turn.
    pub fn seconds(&self) -> f64 {
        self.lines.iter().map(|(_, hold)| length_of(*hold)).sum()
    }

    /// In a loop, turns stretch to fit the period. `fill` fills in a line's placeholders.
    pub fn turn_at(&self, clock: &RainClock, fill: impl Fn(&str) -> String) -> Option<Turn> {
        let start = clock.message_start.max(clock.intro_start + self.delay);
        let mut seconds =
            clock.elapsed.as_secs_f64() - start + if self.starts_blank { 0.0 } else { SWEEP_SECONDS.into() };
        if self.lines.is_empty() || seconds < 0.0 {
            return None;
        }
        let mut stretch = 1.0;
        if let Some(period) = clock.period {
            seconds %= period;
            stretch = period / self.seconds() / (period / self.seconds()).floor().max(1.0);
        }
        let round = self.seconds() * stretch;
        let (mut age, first_number) = (seconds % round, (seconds / round) as i64 * self.lines.len() as i64);
        self.lines.iter().zip(first_number..).find_map(|((text, hold), number)| {
            let length = length_of(*hold) * stretch;
            age -= length;
            (age < 0.0).then(|| Turn {
                text: fill(text),
                tells_time: has_placeholder(text),
                number,
                age: (age + length) as f32,
                length: length as f32,
            })
        })
    }
}

fn length_of(hold: f64) -> f64 {
    hold + 2.0 * f64::from(SWEEP_SECONDS)
}

pub(super) fn follow_settings(
    mut cycle: ResMut<MessageCycle>,
    settings: Res<Settings>,
    piped: Res<PipedLine>,
    mut clock: ResMut<RainClock>,
) {
    let is_first = cycle.is_added();
    if (settings.is_changed() || piped.is_changed())
        && cycle.set_if_neq(MessageCycle::new(&settings, piped.0.as_deref()))
        && !is_first
    {
        clock.message_start = clock.elapsed.as_secs_f64();
    }
}
