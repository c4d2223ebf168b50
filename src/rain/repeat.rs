//! A fixed list of births that repeats, for exact loops.
//!
//! A streak that outlives the loop is on screen beside its own copies. Where the copies would pile up
//! in one column, the loop shows parts of many streaks' lives instead of the whole lives of a few.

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
/// The longest that a part of a life takes to fade in or out.
const LONGEST_RAMP_SECONDS: f64 = 3.0;
/// The search for more streaks ends after this many births in a row have been rejected.
const MOST_MISSES: usize = TRIES_PER_STREAK * 50;

pub struct Repeat {
    period: f64,
    rates: Totals,
    /// The streaks that first show within the first period, sorted by the time at which they do.
    streaks: Vec<Streak>,
    /// The longest lifetime among `streaks`, in seconds.
    pub longest_life: f64,
}

impl Repeat {
    pub fn new(seed: u64, period: f64, params: &Params, clock: &RainClock) -> Self {
        let mut placer = Placer::new(seed);
        let rates = clock.rates();
        let natural_life = placer.longest_life(params, clock);
        let longest_part = longest_part(period, params, rates).filter(|&part| part < natural_life);
        let mut repeat = Self { period, rates, streaks: Vec::new(), longest_life: 0.0 };
        let mut columns = Columns::new();
        // Add streaks until their lifetimes are enough to keep the target number on screen for a period.
        let mut seconds_left = params.target() as f64 * period;
        let mut misses = 0;
        while seconds_left > 0.0 && misses < MOST_MISSES {
            let newborn = placer.next(&clock.at(0.0), params, rates);
            let mut streak = newborn.delayed(placer.time_share() * period, rates);
            if let Some(part) = longest_part {
                streak = part_of(streak, part, natural_life, rates);
            }
            let is_seen = !streak.is_over(&clock.at(streak.fade_in.start), params);
            let is_accepted = is_seen
                && (params.layout == Layout::Depth
                    || repeat.claim(&mut columns, streak, natural_life, params));
            if !is_accepted {
                misses += 1;
                continue;
            }
            misses = 0;
            let life = streak.lifetime(params, clock);
            let fade_out_seconds = match streak.fade_out {
                Some(ramp) if ramp.start < streak.fade_in.start + life => ramp.seconds.min(life / 2.0),
                _ => 0.0,
            };
            seconds_left -= life - fade_out_seconds;
            repeat.longest_life = repeat.longest_life.max(life);
            repeat.streaks.push(streak);
        }
        repeat.streaks.sort_by(|a, b| a.fade_in.start.total_cmp(&b.fade_in.start));
        repeat
    }

    /// The streaks that first show within `seconds`, which may span any laps of the loop.
    pub fn born_in(&self, seconds: Range<f64>) -> impl Iterator<Item = Streak> {
        self.lap_starts(&seconds).flat_map(move |lap_start| {
            let first_index_from =
                |time: f64| self.streaks.partition_point(|streak| streak.fade_in.start < time - lap_start);
            let lap = &self.streaks[first_index_from(seconds.start)..first_index_from(seconds.end)];
            lap.iter().map(move |streak| streak.delayed(lap_start, self.rates))
        })
    }

    /// The start, in seconds, of each lap of the loop that overlaps `seconds`.
    fn lap_starts(&self, seconds: &Range<f64>) -> impl Iterator<Item = f64> + use<> {
        let period = self.period;
        let laps = (seconds.start / period).floor() as i64..=(seconds.end / period).floor() as i64;
        laps.map(move |lap| lap as f64 * period)
    }

    /// Takes a place in the flat grid for `drop`, unless a drop that starts within `reach` seconds of it, in
    /// any lap, would collide with it. Returns whether the place was free.
    fn claim(&self, columns: &mut Columns, drop: Streak, reach: f64, params: &Params) -> bool {
        let key = |seconds: f64| (drop.origin.x.floor() as i32, (seconds * 1e6) as i64);
        let near = drop.fade_in.start - reach..drop.fade_in.start + reach;
        let is_taken = self.lap_starts(&near).any(|lap_start| {
            let mut others = columns.range(key(near.start - lap_start)..key(near.end - lap_start));
            others.any(|(_, other)| collide(&drop, &other.delayed(lap_start, self.rates), params, self.rates))
        });
        if is_taken {
            return false;
        }
        let replaced = columns.insert(key(drop.fade_in.start), drop);
        replaced.is_none()
    }
}

/// The flat grid's drops, by column and then by the microsecond at which they first show.
type Columns = BTreeMap<(i32, i64), Streak>;

/// How many seconds a streak may show before its copies stand out. `None` if they never do.
fn longest_part(period: f64, params: &Params, rates: Totals) -> Option<f64> {
    let copies = match params.layout {
        Layout::Depth => (period * rates.travel / DEPTH_PER_COPY).floor().max(1.0),
        Layout::Flat => 1.0,
    };
    let copies_overlap = period * rates.fall < longest_lit(params, rates);
    copies_overlap.then_some(period * copies)
}

/// Cuts a streak down to at most `part` seconds, taken from a random age in its life. The part shows
/// from the time at which the whole streak would have been born.
fn part_of(newborn: Streak, part: f64, natural_life: f64, rates: Totals) -> Streak {
    let start = newborn.fade_in.start;
    let ramp_seconds = (part / 5.0).min(LONGEST_RAMP_SECONDS);
    // A negative age gives a part that keeps the streak's natural start, and is that much shorter.
    let age = seeded_rng(newborn.seed, i64::MIN).random_range(2.0 * ramp_seconds - part..natural_life);
    let fade_out = Some(Ramp { start: start + part + age.min(0.0) - ramp_seconds, seconds: ramp_seconds });
    if age > 0.0 {
        Streak { fade_in: Ramp { start, seconds: ramp_seconds }, fade_out, ..newborn.delayed(-age, rates) }
    } else {
        Streak { fade_out, ..newborn }
    }
}
