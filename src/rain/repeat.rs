//! A fixed list of births that repeats, for exact loops.
//!
//! A streak that outlives the loop is on screen beside its own copies. Where those would pile up
//! in one column, the loop shows a part of many streaks' lives instead of the whole of a few.

use std::{collections::BTreeMap, ops::Range};

use rand::RngExt;

use super::{
    births::TRIES_PER_STREAK,
    clock::{RainClock, Totals},
    params::Params,
    placement::{Placer, collide, longest_lit},
    seeded_rng,
    streak::{Ramp, Streak},
};
use crate::settings::choices::Layout;

/// For each of this much depth between a streak and its copy, one more copy passes unnoticed.
const DEPTH_PER_COPY: f64 = 2.0;
const LONGEST_RAMP_SECONDS: f64 = 3.0;

pub struct Repeat {
    period: f64,
    rates: Totals,
    /// Those that first show within the first period, in that order.
    streaks: Vec<Streak>,
    pub longest_life: f64,
}

impl Repeat {
    pub fn new(seed: u64, period: f64, params: &Params, clock: &RainClock) -> Self {
        let (mut placer, rates) = (Placer::new(seed), clock.rates());
        let natural_life = placer.longest_life(params, clock);
        let longest_part = longest_part(period, params, rates).filter(|&part| part < natural_life);
        let mut repeat = Self { period, rates, streaks: Vec::new(), longest_life: 0.0 };
        let mut columns = Columns::new();
        // Streaks are added until their seconds on screen come to the target's.
        let (mut seconds_left, mut misses) = (params.target() as f64 * period, 0);
        while seconds_left > 0.0 && misses < TRIES_PER_STREAK * 50 {
            let mut streak =
                placer.next(&clock.at(0.0), params, rates).delayed(placer.spread() * period, rates);
            if let Some(part) = longest_part {
                streak = part_of(streak, part, natural_life, rates);
            }
            misses += 1;
            let is_seen = !streak.is_over(&clock.at(streak.fade_in.start), params);
            if is_seen
                && (params.layout == Layout::Depth
                    || repeat.claim(&mut columns, streak, natural_life, params))
            {
                let life = streak.lifetime(params, clock);
                let eased_out = streak.fade_out.filter(|ramp| ramp.start < streak.fade_in.start + life);
                seconds_left -= life - eased_out.map_or(0.0, |ramp| ramp.seconds.min(life / 2.0));
                (repeat.longest_life, misses) = (repeat.longest_life.max(life), 0);
                repeat.streaks.push(streak);
            }
        }
        repeat.streaks.sort_by(|a, b| a.fade_in.start.total_cmp(&b.fade_in.start));
        repeat
    }

    /// The streaks that first show in any span of time.
    pub fn born_in(&self, seconds: Range<f64>) -> impl Iterator<Item = Streak> {
        self.laps_in(&seconds).flat_map(move |offset| {
            let first_from =
                |time: f64| self.streaks.partition_point(|streak| streak.fade_in.start < time - offset);
            let lap = &self.streaks[first_from(seconds.start)..first_from(seconds.end)];
            lap.iter().map(move |streak| streak.delayed(offset, self.rates))
        })
    }

    /// When each lap that touches a span of time starts.
    fn laps_in(&self, seconds: &Range<f64>) -> impl Iterator<Item = f64> + use<> {
        let period = self.period;
        let laps = (seconds.start / period).floor() as i64..=(seconds.end / period).floor() as i64;
        laps.map(move |lap| lap as f64 * period)
    }

    /// Takes a place in the flat grid for `drop`, unless another drop has it in some lap.
    fn claim(&self, columns: &mut Columns, drop: Streak, reach: f64, params: &Params) -> bool {
        let key = |seconds: f64| (drop.origin.x.floor() as i32, (seconds * 1e6) as i64);
        let near = drop.fade_in.start - reach..drop.fade_in.start + reach;
        let is_taken = self.laps_in(&near).any(|offset| {
            let mut others = columns.range(key(near.start - offset)..key(near.end - offset));
            others.any(|(_, other)| collide(&drop, &other.delayed(offset, self.rates), params, self.rates))
        });
        !is_taken && columns.insert(key(drop.fade_in.start), drop).is_none()
    }
}

/// The flat grid's drops, by column and then by microsecond.
type Columns = BTreeMap<(i32, i64), Streak>;

/// How long a streak may show before its copies stand out, if they ever do.
fn longest_part(period: f64, params: &Params, rates: Totals) -> Option<f64> {
    let copies = match params.layout {
        Layout::Depth => (period * rates.travel / DEPTH_PER_COPY).floor().max(1.0),
        Layout::Flat => 1.0,
    };
    (period * rates.fall < longest_lit(params, rates)).then_some(period * copies)
}

/// At most `part` seconds from anywhere in a newborn's life, shown from when it would have been born.
fn part_of(newborn: Streak, part: f64, natural_life: f64, rates: Totals) -> Streak {
    let (start, seconds) = (newborn.fade_in.start, (part / 5.0).min(LONGEST_RAMP_SECONDS));
    // A part that starts before the birth keeps its natural start, and is that much shorter.
    let age = seeded_rng(newborn.seed, i64::MIN).random_range(2.0 * seconds - part..natural_life);
    let fade_out = Some(Ramp { start: start + part + age.min(0.0) - seconds, seconds });
    match age > 0.0 {
        true => Streak { fade_in: Ramp { start, seconds }, fade_out, ..newborn.delayed(-age, rates) },
        false => Streak { fade_out, ..newborn },
    }
}
