//! A fixed list of births that repeats, for exact loops.
//!
//! Each streak is born as the one before it ends. Wound round the loop `target` times, that one
//! chain covers every instant `target` times, so the count holds without feedback.

use std::ops::Range;

use super::{
    clock::RainClock,
    conception::{NEIGHBOURS, conceive},
    dice,
    stage::Stage,
    streak::Streak,
};

/// How far either side of a birth its neighbours are looked for, in seconds.
const NEIGHBOURLY_SECONDS: f64 = 10.0;
const LIFE_PRECISION_SECONDS: f64 = 1e-3;
/// The wait before another try when the flat grid is full.
const RETRY_SECONDS: f64 = 0.1;

pub struct Cycle {
    period: f64,
    /// Born within the first period, in order of birth.
    streaks: Vec<Streak>,
    longest_life: f64,
}

impl Cycle {
    pub fn new(seed: u64, period: f64, stage: &Stage, clock: &RainClock) -> Self {
        let mut cycle = Self { period, streaks: Vec::new(), longest_life: 0.0 };
        let mut dice = dice(seed, i64::MIN);
        let (mut wound, length) = (0.0, stage.target() as f64 * period);
        // Heavy rain looks less far, to keep to about the usual number of neighbours.
        let reach =
            NEIGHBOURLY_SECONDS.min(period) * (2.0 * NEIGHBOURS as f64 / stage.target() as f64).min(1.0);
        while wound < length {
            let born = wound % period;
            let neighbours = cycle.born_in(born - reach..born + reach, clock);
            let Some(streak) = conceive(&mut dice, clock.at(born), stage, &neighbours) else {
                wound += RETRY_SECONDS;
                continue;
            };
            let life = life_of(&streak, stage, clock);
            if wound + life / 2.0 < length {
                cycle.streaks.insert(cycle.first_from(born), streak);
                cycle.longest_life = cycle.longest_life.max(life);
            }
            wound += life;
        }
        cycle
    }

    pub fn longest_life(&self) -> f64 {
        self.longest_life
    }

    /// The births in any span of time, in order.
    pub fn born_in(&self, seconds: Range<f64>, clock: &RainClock) -> Vec<Streak> {
        let laps = (seconds.start / self.period).floor() as i64..=(seconds.end / self.period).floor() as i64;
        laps.flat_map(|lap| {
            let offset = lap as f64 * self.period;
            self.streaks[self.first_from(seconds.start - offset)..self.first_from(seconds.end - offset)]
                .iter()
                .map(move |streak| Streak { born: clock.at(streak.born.seconds + offset), ..*streak })
        })
        .collect()
    }

    fn first_from(&self, seconds: f64) -> usize {
        self.streaks.partition_point(|streak| streak.born.seconds < seconds)
    }
}

fn life_of(streak: &Streak, stage: &Stage, clock: &RainClock) -> f64 {
    let is_over_at = |age: f64| streak.is_over(&clock.at(streak.born.seconds + age), stage);
    let (mut alive, mut over) = (0.0, 1.0);
    while !is_over_at(over) {
        over *= 2.0;
    }
    while over - alive > LIFE_PRECISION_SECONDS {
        let middle = f64::midpoint(alive, over);
        *(if is_over_at(middle) { &mut over } else { &mut alive }) = middle;
    }
    over
}
