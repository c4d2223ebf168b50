//! Which line has its turn, and how far that turn has got.

use crate::settings::{Settings, choices::ClockFormat};

pub const CLOCK_CHARACTERS: &str = "0123456789:APM";
/// The time that heads take to write a line, and again to wash it away.
pub const SWEEP_SECONDS: f32 = 3.5;

#[derive(Default, PartialEq)]
pub struct Playlist(Vec<Line>);

#[derive(PartialEq)]
enum Line {
    Text(String),
    Clock(ClockFormat),
}

pub struct Turn {
    pub text: String,
    /// Counts turns, so that each has its own place.
    pub number: i64,
    pub age: f32,
    pub length: f32,
}

impl Line {
    fn seconds(&self) -> f64 {
        let hold = match self {
            Self::Text(text) => (2.5 + 0.06 * text.chars().count() as f64).ceil(),
            Self::Clock(_) => 13.0,
        };
        hold + 2.0 * f64::from(SWEEP_SECONDS)
    }

    fn text(&self) -> String {
        let time = |format| jiff::ZonedDateTime::now().strftime(format).to_string();
        match self {
            Self::Text(text) => text.clone(),
            Self::Clock(ClockFormat::Hours24) => time("%H:%M"),
            Self::Clock(ClockFormat::Hours12) => time("%-I:%M %p"),
        }
    }
}

impl Playlist {
    pub fn new(settings: &Settings) -> Self {
        let lines = settings.message.lines().map(|line| Line::Text(line.into()));
        Self(lines.chain(settings.clock.then_some(Line::Clock(settings.clock_format))).collect())
    }

    /// The time it takes for every line to have one turn.
    pub fn seconds(&self) -> f64 {
        self.0.iter().map(Line::seconds).sum()
    }

    /// At 0 the first line is already written. In a loop, turns stretch to fit the period.
    pub(super) fn turn_at(&self, seconds: f64, period: Option<f64>) -> Option<Turn> {
        if self.0.is_empty() {
            return None;
        }
        let (mut seconds, mut stretch) = (seconds + f64::from(SWEEP_SECONDS), 1.0);
        if let Some(period) = period {
            seconds %= period;
            stretch = period / self.seconds() / (period / self.seconds()).floor().max(1.0);
        }
        let round = self.seconds() * stretch;
        let (mut age, first_number) = (seconds % round, (seconds / round) as i64 * self.0.len() as i64);
        self.0.iter().zip(first_number..).find_map(|(line, number)| {
            let length = line.seconds() * stretch;
            age -= length;
            (age < 0.0).then(|| Turn {
                text: line.text(),
                number,
                age: (age + length) as f32,
                length: length as f32,
            })
        })
    }
}
