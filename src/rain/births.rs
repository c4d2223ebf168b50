//! Decides when streaks are born, on a fixed tick, so that the frame rate plays no part.

use std::sync::Arc;

use bevy::prelude::*;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{
    clock::{Moment, RainClock},
    params::{MIN_STREAKS, Params},
    placement::{Placer, collide},
    repeat::Repeat,
    seeded_rng,
    streak::{Ramp, Streak},
};
use crate::settings::{MAX_DENSITY, choices::Layout};

const TICKS_PER_SECOND: f64 = 30.0;
/// A shortfall is made up over about this many ticks, so that streaks do not arrive as a wave.
const REFILL_TICKS: usize = 20;
/// Streaks that a higher density adds start to show over this many seconds, and each takes as long
/// again to fade in.
const TOP_UP_SECONDS: f64 = 0.45;
/// How many births are tried for each streak that is wanted. A flat grid can be full, so the search for
/// a place needs a limit.
pub(super) const TRIES_PER_STREAK: usize = 40;

/// A field's streaks, as plain data. `SpawnPlugin` makes their entities.
#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Births {
    placer: Placer,
    /// The last tick whose births have been decided.
    tick: i64,
    /// The total lifetime, in seconds, that the next births may have. Used only while there are more
    /// streaks than the target.
    seconds_to_spend: f64,
    pub(super) living: Vec<Living>,
    /// The entities of streaks that are over, until they are despawned.
    #[serde(skip)]
    pub(super) retired: Vec<Entity>,
    /// In a loop, the fixed list of births that is used instead of steering towards the target.
    #[serde(skip)]
    repeat: Option<Arc<Repeat>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Living {
    pub streak: Streak,
    /// `None` until the streak has been spawned.
    #[serde(skip)]
    pub entity: Option<Entity>,
}

impl Births {
    /// Starts with a full field, as if the rain had been falling for a long time.
    pub(super) fn new(seed: u64, params: &Params, clock: &RainClock) -> Self {
        let repeat = clock.period.map(|period| Arc::new(Repeat::new(seed, period, params, clock)));
        let placer = Placer::new(seed);
        let tick = current_tick(clock);
        let mut births =
            Self { placer, tick, seconds_to_spend: 0.0, living: Vec::new(), retired: Vec::new(), repeat };
        let streaks = match &births.repeat {
            Some(repeat) => repeat.born_in(time_of(tick) - repeat.longest_life..time_of(tick + 1)).collect(),
            None => grow(&mut births.placer, params.target(), &[], params, clock),
        };
        births.add(streaks);
        births.retire(&clock.at(time_of(tick)), params);
        births
    }

    /// Catches up with the clock. Returns whether any tick has passed.
    pub(super) fn advance(&mut self, params: &Params, clock: &RainClock) -> bool {
        let ticks = current_tick(clock) - self.tick;
        for _ in 0..ticks {
            self.step(params, clock);
        }
        ticks > 0
    }

    /// Follows a change of view. Existing streaks stay, and space that has come into view is filled with
    /// streaks of every age.
    pub(super) fn reframe(&mut self, old: &Params, new: &Params, clock: &RainClock) {
        let now = clock.now();
        self.retire(&now, new);
        let mut grown = grow(&mut self.placer, new.target(), &[], new, clock);
        grown.retain(|streak| {
            let is_newly_seen =
                streak.shown_rows(&now, old).is_empty() && !streak.shown_rows(&now, new).is_empty();
            is_newly_seen && has_room(streak, self.streaks(), new, clock)
        });
        grown.truncate(new.target_at(MAX_DENSITY).saturating_sub(self.living.len()));
        self.add(grown);
    }

    /// Follows a rise of the target. The added streaks are of every age, because newborn streaks would all
    /// fall together like a curtain.
    pub(super) fn top_up(&mut self, params: &Params, clock: &RainClock) {
        let lacking = params.target().saturating_sub(self.living.len());
        let mut grown = grow(&mut self.placer, lacking, &self.living, params, clock);
        for streak in &mut grown {
            let delay = seeded_rng(streak.seed, i64::MAX).random_range(1e-3..TOP_UP_SECONDS);
            streak.fade_in = Ramp { start: clock.now().seconds + delay, seconds: TOP_UP_SECONDS };
        }
        self.add(grown);
    }

    /// Advances by one tick: retires the streaks that are over, and decides the births.
    fn step(&mut self, params: &Params, clock: &RainClock) {
        self.tick += 1;
        let now = clock.at(time_of(self.tick));
        let ended = self.retire(&now, params);
        if let Some(repeat) = self.repeat.clone() {
            // A loop's births fall between ticks, so each is added on the tick before and waits unseen.
            self.add(repeat.born_in(now.seconds..time_of(self.tick + 1)));
            return;
        }
        let count = self.living.len();
        let target = params.target();
        if count > target {
            self.give_birth_during_surplus(&now, params, clock);
            return;
        }
        let shortfall = target.saturating_sub(count);
        let gradual_refill = ended + shortfall.div_ceil(REFILL_TICKS);
        let below_minimum = MIN_STREAKS.saturating_sub(count);
        let wanted = gradual_refill.max(below_minimum).min(shortfall);
        self.give_birth(wanted, &now, params, clock);
    }

    /// Keeps new streaks coming while a surplus dies away. To sustain `target` streaks, the lifetimes of
    /// each second's births must add up to `target` seconds.
    fn give_birth_during_surplus(&mut self, now: &Moment, params: &Params, clock: &RainClock) {
        self.seconds_to_spend = self.seconds_to_spend.min(0.0) + params.target() as f64 / TICKS_PER_SECOND;
        while self.seconds_to_spend > 0.0 && self.living.len() < params.target_at(MAX_DENSITY) {
            let count = self.living.len();
            self.give_birth(1, now, params, clock);
            let Some(born) = self.living.get(count) else { break };
            self.seconds_to_spend -= born.streak.lifetime(params, clock);
        }
    }

    /// Adds `wanted` newborn streaks, or as many as there is room for.
    fn give_birth(&mut self, wanted: usize, now: &Moment, params: &Params, clock: &RainClock) {
        let count = self.living.len();
        for _ in 0..wanted * TRIES_PER_STREAK {
            let streak = self.placer.next(now, params, clock.rates());
            if has_room(&streak, self.streaks(), params, clock) {
                self.add([streak]);
            }
            if self.living.len() == count + wanted {
                break;
            }
        }
    }

    fn streaks(&self) -> impl Iterator<Item = &Streak> {
        self.living.iter().map(|living| &living.streak)
    }

    fn add(&mut self, streaks: impl IntoIterator<Item = Streak>) {
        self.living.extend(streaks.into_iter().map(|streak| Living { streak, entity: None }));
    }

    /// Removes the streaks that are over, and returns how many there were.
    fn retire(&mut self, now: &Moment, params: &Params) -> usize {
        let before = self.living.len();
        let is_over = |living: &mut Living| {
            now.seconds >= living.streak.fade_in.start && living.streak.is_over(now, params)
        };
        self.retired.extend(self.living.extract_if(.., is_over).filter_map(|living| living.entity));
        before - self.living.len()
    }
}

/// Makes up to `count` streaks of every age that have room beside the `living`. Births are tried at
/// times in the past, and the streaks that would still be alive are kept.
fn grow(
    placer: &mut Placer,
    count: usize,
    living: &[Living],
    params: &Params,
    clock: &RainClock,
) -> Vec<Streak> {
    let now = clock.now();
    let rates = clock.rates();
    let longest_life = placer.longest_life(params, clock);
    let mut grown = Vec::with_capacity(count);
    for _ in 0..count * TRIES_PER_STREAK {
        let newborn = placer.next(&now, params, rates);
        let streak = newborn.delayed(-placer.time_share() * longest_life, rates);
        let others = living.iter().map(|living| &living.streak).chain(&grown);
        if !streak.is_over(&now, params) && has_room(&streak, others, params, clock) {
            grown.push(streak);
        }
        if grown.len() == count {
            break;
        }
    }
    grown
}

/// Whether `streak` collides with none of the `others`. Only drops of the flat grid can collide.
fn has_room<'a>(
    streak: &Streak,
    mut others: impl Iterator<Item = &'a Streak>,
    params: &Params,
    clock: &RainClock,
) -> bool {
    let rates = clock.rates();
    params.layout == Layout::Depth || !others.any(|other| collide(streak, other, params, rates))
}

fn current_tick(clock: &RainClock) -> i64 {
    (clock.elapsed.as_secs_f64() * TICKS_PER_SECOND) as i64
}

fn time_of(tick: i64) -> f64 {
    tick as f64 / TICKS_PER_SECOND
}
