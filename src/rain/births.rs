//! Decides when streaks are born, on a fixed tick, so that the frame rate plays no part.

use bevy::prelude::*;

use super::{
    clock::{Moment, RainClock},
    conception::{NEIGHBOURS, conceive},
    cycle::Cycle,
    dice,
    stage::{MIN_STREAKS, Stage},
    streak::Streak,
};
use crate::settings::MAX_DENSITY;

pub const TICKS_PER_SECOND: f64 = 30.0;
/// Rain that falls unseen before the first frame, at normal speed.
const WARM_UP_SECONDS: f64 = 45.0;
/// A shortfall is made up over about this many ticks, so that streaks do not arrive as a wave.
const REFILL_TICKS: usize = 20;

#[derive(Component)]
pub struct Births {
    seed: u64,
    tick: i64,
    /// The stage that the living were last checked against.
    pub stage: Stage,
    /// Oldest first.
    pub living: Vec<Streak>,
    /// Replaces density feedback in a loop.
    cycle: Option<Cycle>,
}

impl Births {
    /// Rain that has been falling for a while by now.
    pub fn warmed(seed: u64, stage: Stage, clock: &RainClock) -> Self {
        let cycle = clock.period.map(|period| Cycle::new(seed, period, &stage, clock));
        let warm_up = (WARM_UP_SECONDS / f64::from(stage.speed.min(1.0)))
            .max(cycle.as_ref().map_or(0.0, Cycle::longest_life));
        let ticks = (warm_up * TICKS_PER_SECOND).ceil() as i64;
        let mut births = Self { seed, tick: current_tick(clock) - ticks, stage, living: Vec::new(), cycle };
        for done in 1..=ticks {
            let share = (2.0 * done as f32 / ticks as f32).min(1.0);
            births.step((stage.target() as f32 * share) as usize, clock);
        }
        births
    }

    /// Catches up with the clock. Returns the newborn, or `None` if no tick has passed.
    pub fn advance(&mut self, clock: &RainClock) -> Option<&[Streak]> {
        if self.tick >= current_tick(clock) {
            return None;
        }
        let newest = self.living.last().map_or(f64::MIN, |streak| streak.born.seconds);
        while self.tick < current_tick(clock) {
            self.step(self.stage.target(), clock);
        }
        Some(&self.living[self.living.partition_point(|streak| streak.born.seconds <= newest)..])
    }

    pub fn last_tick(&self, clock: &RainClock) -> Moment {
        clock.at(self.tick as f64 / TICKS_PER_SECOND)
    }

    /// Adapts to a resize: streaks stay, and ground that was out of view gets grown rain.
    pub fn resize(&mut self, stage: Stage, clock: &RainClock) {
        let (old, now) = (self.stage.half_extent, self.last_tick(clock));
        self.stage = stage;
        self.living.retain(|streak| !streak.is_over(&now, &stage));
        if stage.half_extent.cmple(old + 1.0).all() {
            return;
        }
        let was_unseen = |streak: &Streak| {
            let pose = streak.pose(&now, &stage);
            let rows = streak.shown_rows(&now, &stage);
            pose.top.x.abs() > old.x
                || pose.centre_of(rows.start).y > old.y
                || pose.centre_of(rows.end).y < -old.y
        };
        let grown = Self::warmed(self.seed ^ u64::from(old.x.to_bits()), stage, clock).living;
        let room = Stage { density: MAX_DENSITY, ..stage }.target().saturating_sub(self.living.len());
        self.living.extend(grown.into_iter().filter(was_unseen).take(room));
        self.living.sort_by(|a, b| a.born.seconds.total_cmp(&b.born.seconds));
    }

    fn step(&mut self, target: usize, clock: &RainClock) {
        self.tick += 1;
        let (now, stage) = (self.last_tick(clock), self.stage);
        self.living.retain(|streak| !streak.is_over(&now, &stage));
        if let Some(cycle) = &self.cycle {
            // A loop's births fall between ticks. They wait, unseen, from the tick before.
            let next_tick = (self.tick + 1) as f64 / TICKS_PER_SECOND;
            self.living.extend(cycle.born_in(now.seconds..next_tick, clock));
            return;
        }
        let short = target.saturating_sub(self.living.len());
        let usual = (target / 100 + 1).max(short.div_ceil(REFILL_TICKS));
        let mut dice = dice(self.seed, self.tick);
        for _ in 0..usual.max(MIN_STREAKS.saturating_sub(self.living.len())).min(short) {
            let neighbours = &self.living[self.living.len().saturating_sub(NEIGHBOURS)..];
            self.living.extend(conceive(&mut dice, now, &stage, neighbours));
        }
    }
}

fn current_tick(clock: &RainClock) -> i64 {
    (clock.elapsed.as_secs_f64() * TICKS_PER_SECOND) as i64
}
