//! `quality = "auto"`: eases off on battery, or when the machine cannot hold its frame rate.

use bevy::prelude::*;

use super::{DisplaySystems, battery::OnBattery, pace::Pace};
use crate::{
    rain::clock::RainClock,
    render::{GlowTier, progress::Progress},
    settings::{Settings, choices::Quality},
};

/// Each verdict covers this long, so one hiccup decides nothing.
const VERDICT_SECONDS: f64 = 3.0;
/// A frame is late when it takes this many times its share.
const LATE: f64 = 1.25;
/// The load that made it slow may have passed, so after this long it tries again. Each failed try
/// doubles the wait.
const RETRY_SECONDS: f64 = 600.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Governor>()
        .init_resource::<OnBattery>()
        .add_systems(Update, govern.in_set(DisplaySystems::Pace));
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    #[default]
    Full,
    CheapBloom,
    HalfRate,
}

#[derive(Resource, Default)]
pub struct Governor {
    for_speed: Step,
    for_battery: Step,
    /// Since `for_speed` last changed.
    calm_seconds: f64,
    retries: i32,
    tally: Tally,
}

/// The frames since the last verdict.
#[derive(Default)]
struct Tally {
    seconds: f64,
    frames: u32,
    late_frames: u32,
}

impl Step {
    fn lower(self) -> Self {
        if self == Self::Full { Self::CheapBloom } else { Self::HalfRate }
    }
}

impl Governor {
    pub fn step(&self) -> Step {
        self.for_speed.max(self.for_battery)
    }

    pub fn observe(&mut self, frame_seconds: f64, wanted_fps: f64, on_battery: bool) {
        self.tally.frames += 1;
        self.tally.late_frames += u32::from(frame_seconds * wanted_fps > LATE);
        self.tally.seconds += frame_seconds;
        if self.tally.seconds >= VERDICT_SECONDS {
            self.judge_speed();
            self.for_battery = if on_battery { self.for_battery.lower() } else { Step::Full };
        }
    }

    fn judge_speed(&mut self) {
        let Tally { seconds, frames, late_frames } = std::mem::take(&mut self.tally);
        self.calm_seconds += seconds;
        if late_frames * 3 > frames {
            (self.for_speed, self.calm_seconds) = (self.step().lower(), 0.0);
        } else if self.for_speed == Step::Full && self.calm_seconds >= RETRY_SECONDS {
            self.retries = 0;
        } else if self.calm_seconds >= RETRY_SECONDS * 2f64.powi(self.retries) {
            (self.for_speed, self.calm_seconds, self.retries) = (Step::Full, 0.0, self.retries + 1);
        }
    }
}

fn govern(
    mut governor: ResMut<Governor>,
    mut tier: ResMut<GlowTier>,
    settings: Res<Settings>,
    pace: Res<Pace>,
    on_battery: Res<OnBattery>,
    progress: Res<Progress>,
    clock: Res<RainClock>,
    time: Res<Time>,
) {
    if settings.is_changed() {
        // The load is different now, so the machine gets another chance.
        governor.for_speed = Step::Full;
    }
    if settings.quality != Quality::Auto {
        *governor = default();
    } else if !clock.paused && progress.complete_frames() > 1 {
        governor.observe(time.delta_secs_f64(), pace.fps, on_battery.get());
    }
    tier.set_if_neq(if governor.step() == Step::Full { GlowTier::Full } else { GlowTier::Cheap });
}
