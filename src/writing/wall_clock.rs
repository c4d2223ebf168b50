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
        stamps::Stamp,
        text::{COUNTDOWN, PLACEHOLDERS, has_placeholder},
    },
};

#[derive(Resource, Default)]
pub struct WallClock {
    source: TimeSource,
    /// Only the first countdown is shown. A second one runs while the panel's draft hides it, ready for Cancel.
    pub countdowns: Vec<RunningCountdown>,
}

enum TimeSource {
    /// A function that reads the real time.
    Read(fn() -> ZonedDateTime),
    /// The time of day at the rain's second 0. From then on, the time advances with the rain's clock.
    StartsAt(ZonedDateTime),
}

impl Default for TimeSource {
    fn default() -> Self {
        Self::StartsAt(Timestamp::UNIX_EPOCH.to_zoned_datetime(TimeZone::UTC))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RunningCountdown {
    /// The `countdown` setting as text, and the stamp of the change that asked for it.
    request: (String, Stamp),
    /// When the countdown ends, in milliseconds since 1970.
    end: Option<i64>,
}

impl WallClock {
    /// A clock that calls `read_time` whenever it needs the time.
    pub fn reading(read_time: fn() -> ZonedDateTime) -> Self {
        Self { source: TimeSource::Read(read_time), countdowns: Vec::new() }
    }

    /// For an export, whose time runs with its frames.
    pub fn starting_at(start: ZonedDateTime) -> Self {
        Self { source: TimeSource::StartsAt(start), countdowns: Vec::new() }
    }

    /// Makes [`Self::countdowns`] match `requests`. One that is running goes on, and any other starts now.
    pub fn run_countdowns(&mut self, requests: &[(Countdown, Stamp)], clock: &RainClock) {
        let run = |&(countdown, stamp): &(Countdown, Stamp)| {
            let request = (countdown.to_string(), stamp);
            if let Some(running) = self.countdowns.iter().find(|running| running.request == request) {
                return running.clone();
            }
            let end = if countdown == Countdown::None { None } else { countdown.end(&self.now(clock)) };
            RunningCountdown { request, end: end.map(Timestamp::as_millisecond) }
        };
        self.countdowns = requests.iter().map(run).collect();
    }

    /// Each line of the title with its placeholders filled in, and whether it had any. If no text mentions a
    /// running countdown, the countdown is added as the last line.
    pub fn title_lines(&self, settings: &Settings, clock: &RainClock) -> Vec<(String, bool)> {
        let is_unmentioned = counts_down(settings) && !settings.mentions(COUNTDOWN);
        let lines = settings.title.lines().chain(is_unmentioned.then_some(COUNTDOWN));
        lines.map(|line| (self.fill(line, settings, clock), has_placeholder(line))).collect()
    }

    /// The line with its placeholders filled in.
    pub(super) fn fill(&self, line: &str, settings: &Settings, clock: &RainClock) -> String {
        let mut line = line.to_owned();
        if !has_placeholder(&line) {
            return line;
        }
        let now = self.now(clock);
        let time_format = if settings.clock_format == ClockFormat::Hours24 { "%H:%M" } else { "%-I:%M %p" };
        let end = self.countdowns.first().and_then(|countdown| countdown.end);
        let milliseconds_left = end.map_or(0, |end| end - now.timestamp().as_millisecond());
        let values = [
            now.strftime(time_format).to_string(),
            now.strftime("%F").to_string(),
            countdown_text(milliseconds_left),
        ];
        for (name, value) in PLACEHOLDERS.iter().zip(values) {
            line = line.replace(name, &value);
        }
        line
    }

    fn now(&self, clock: &RainClock) -> ZonedDateTime {
        match &self.source {
            TimeSource::Read(read_time) => read_time(),
            TimeSource::StartsAt(start) => {
                start.saturating_add(SignedDuration::from_millis(clock.elapsed.as_millis() as i64))
            }
        }
    }
}

/// Whether the title or the message changes with the time.
pub fn tells_time(settings: &Settings) -> bool {
    has_placeholder(&settings.title) || has_placeholder(&settings.message) || counts_down(settings)
}

pub fn counts_down(settings: &Settings) -> bool {
    settings.countdown != Countdown::None
}

pub(super) fn follow_settings(
    mut wall_clock: ResMut<WallClock>,
    settings: Res<Settings>,
    clock: Res<RainClock>,
) {
    let matches_setting = |running: &RunningCountdown| {
        let (text, _stamp) = &running.request;
        *text == settings.countdown.to_string()
    };
    if settings.is_changed() && !wall_clock.countdowns.first().is_some_and(matches_setting) {
        wall_clock.run_countdowns(&[(settings.countdown, Stamp::default())], &clock);
    }
}

/// Rounds up to whole seconds, so that the text reaches 0:00 just as the time runs out, and stays there.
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
