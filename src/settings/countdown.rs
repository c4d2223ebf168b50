//! The `countdown` setting: a length of time, or a time of day to count down to.

use std::{fmt, str::FromStr};

use jiff::{SignedDuration, Timestamp, ZonedDateTime, civil::Time};

const MAX_HOURS: i64 = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Countdown {
    #[default]
    None,
    Length(SignedDuration),
    Until(Time),
}

impl Countdown {
    /// When the countdown ends if it starts at `start`. A time of day that has passed means that time
    /// tomorrow.
    pub fn end(self, start: &ZonedDateTime) -> Option<Timestamp> {
        match self {
            Self::None => None,
            Self::Length(length) => start.timestamp().checked_add(length).ok(),
            Self::Until(time) => {
                let today = start.with().time(time).build().ok()?;
                let end = if today > *start { today } else { today.tomorrow().ok()? };
                Some(end.timestamp())
            }
        }
    }
}

impl FromStr for Countdown {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let advice = "write a length, such as 5m or 1h30m, or a time of day, such as \"at 18:30\" or 6:30pm";
        if text.is_empty() {
            return Ok(Self::None);
        }
        if text.starts_with("at ") || text.ends_with("am") || text.ends_with("pm") {
            let time = text.trim_start_matches("at ").replace(' ', "");
            let read = ["%H:%M", "%H:%M:%S", "%I:%M%P", "%I%P"]
                .into_iter()
                .find_map(|format| Time::strptime(format, &time).ok());
            return read.map(Self::Until).ok_or_else(|| format!("{text:?} is not a time of day; {advice}"));
        }
        if let Some((first, second)) = text.split_once(':')
            && !second.contains(':')
        {
            return Err(format!(
                "{text} could be a length or a time of day; write {first}m{second}s or \"at {text}\""
            ));
        }
        match parse_length(&text) {
            Some(length) if length.is_positive() && length <= SignedDuration::from_hours(MAX_HOURS) => {
                Ok(Self::Length(length))
            }
            Some(_) => Err(format!("{text} is not from 1 second to {MAX_HOURS} hours")),
            None => Err(format!("{text:?} is not a countdown; {advice}")),
        }
    }
}

/// Parses a length such as `1h 30m`, or a bare number of seconds. Fractions of a second are dropped.
fn parse_length(text: &str) -> Option<SignedDuration> {
    if let Ok(seconds) = text.parse::<i64>() {
        return Some(SignedDuration::from_secs(seconds));
    }
    let length: SignedDuration = text.parse().ok()?;
    Some(SignedDuration::from_secs(length.as_secs()))
}

impl fmt::Display for Countdown {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Length(length) => write!(formatter, "{length:#}"),
            Self::Until(time) => {
                let format = if time.second() == 0 { "%H:%M" } else { "%H:%M:%S" };
                write!(formatter, "at {}", time.strftime(format))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_a_length_or_the_next_such_time_of_day() {
        let start: ZonedDateTime = "2030-01-01T12:00:00+00:00[UTC]".parse().unwrap();
        for (text, seconds) in [
            ("5m", 300),
            ("90", 90),
            ("1h 30m", 5400),
            ("5 minutes", 300),
            ("0:05:00", 300),
            ("At 18:30", 23_400),
            ("6:30 PM", 23_400),
            ("11am", 82_800),
        ] {
            let countdown: Countdown = text.parse().unwrap();
            assert_eq!(
                countdown.end(&start).unwrap().duration_since(start.timestamp()).as_secs(),
                seconds,
                "{text}"
            );
            assert_eq!(countdown.to_string().parse(), Ok(countdown));
        }
    }

    #[test]
    fn what_is_unclear_says_how_to_write_it() {
        for (text, advice) in [
            ("5:00", "5m00s or \"at 5:00\""),
            ("at 25:00", "time of day"),
            ("soon", "5m"),
            ("0", "1 second"),
            ("101h", "100 hours"),
        ] {
            assert!(text.parse::<Countdown>().unwrap_err().contains(advice), "{text}");
        }
    }
}
