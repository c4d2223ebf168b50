//! The time of day, for `{clock}`, `{date}` and `{countdown}`.

use bevy::prelude::*;
use jiff::{SignedDuration, Timestamp, ZonedDateTime, tz::TimeZone};
use serde::{Deserialize, Serialize};

use crate::{
    rain::clock::RainClock,
    settings::{
        Settings,
        choices::ClockFormat,
        countdown::Countdown,
        text::{COUNTDOWN, PLACEHOLDERS},
    },
};

/// Times are milliseconds since 1970.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct WallClock {
    /// In an export, the time at the rain's second 0. From there it runs with the frames.
    origin: Option<i64>,
    /// The `countdown` setting, and when it ends.
    countdown: (String, Option<i64>),
}

impl WallClock {
    pub fn simulated() -> Self {
        Self { origin: Some(Timestamp::now().as_millisecond()), ..default() }
    }

    pub(super) fn time(&self, settings: &Settings, clock: &RainClock) -> String {
        let format = if settings.clock_format == ClockFormat::Hours24 { "%H:%M" } else { "%-I:%M %p" };
        self.now(clock).strftime(format).to_string()
    }

    /// Each line with its placeholders filled in, and whether it had any. A countdown that the title
    /// does not mention is its last line.
    pub fn title_lines(&self, settings: &Settings, clock: &RainClock) -> Vec<(String, bool)> {
        let is_unmentioned = counts_down(settings) && !settings.title.contains(COUNTDOWN);
        let fill = |line: &str| {
            if !has_placeholder(line) {
                return (line.into(), false);
            }
            let now = self.now(clock);
            let left = self.countdown.1.map_or(0, |end| end - now.timestamp().as_millisecond());
            let values = [self.time(settings, clock), now.strftime("%F").to_string(), countdown_text(left)];
            (
                PLACEHOLDERS
                    .iter()
                    .zip(values)
                    .fold(line.to_owned(), |line, (name, value)| line.replace(name, &value)),
                true,
            )
        };
        settings.title.lines().chain(is_unmentioned.then_some(COUNTDOWN)).map(fill).collect()
    }

    fn now(&self, clock: &RainClock) -> ZonedDateTime {
        let simulated = self
            .origin
            .and_then(|origin| Timestamp::from_millisecond(origin + clock.elapsed.as_millis() as i64).ok());
        simulated.unwrap_or_else(Timestamp::now).to_zoned_datetime(TimeZone::system())
    }
}

/// Whether the title changes with the time.
pub fn tells_time(settings: &Settings) -> bool {
    has_placeholder(&settings.title) || counts_down(settings)
}

fn has_placeholder(text: &str) -> bool {
    PLACEHOLDERS.iter().any(|name| text.contains(name))
}

pub fn counts_down(settings: &Settings) -> bool {
    settings.countdown != Countdown::None
}

pub(super) fn follow_settings(
    mut wall_clock: ResMut<WallClock>,
    settings: Res<Settings>,
    clock: Res<RainClock>,
) {
    if settings.is_changed() && settings.countdown.to_string() != wall_clock.countdown.0 {
        let end = settings.countdown.end(&wall_clock.now(&clock)).map(Timestamp::as_millisecond);
        wall_clock.countdown = (settings.countdown.to_string(), end);
    }
}

/// It reaches 0:00 as the time runs out, and stays there.
fn countdown_text(milliseconds_left: i64) -> String {
    let left = SignedDuration::from_millis(milliseconds_left.max(0) + 999);
    match (left.as_hours(), left.as_mins() % 60, left.as_secs() % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_countdown_shows_whole_seconds_and_stops_at_zero() {
        assert_eq!(
            [300_000, 299_001, 299_000, 1, -5000, 3_600_000].map(countdown_text),
            ["5:00", "5:00", "4:59", "0:01", "0:00", "1:00:00"]
        );
    }
}
