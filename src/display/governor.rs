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
    /// Never goes back up: coping at a lower step says nothing about the one above.
    for_speed: Step,
    for_battery: Step,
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
        self.frames += 1;
        self.late_frames += u32::from(frame_seconds * wanted_fps > LATE);
        self.seconds += frame_seconds;
        if self.seconds >= VERDICT_SECONDS {
            let is_slow = self.late_frames * 3 > self.frames;
            *self = Self {
                for_speed: if is_slow { self.step().lower() } else { self.for_speed },
                for_battery: if on_battery { self.for_battery.lower() } else { Step::Full },
                ..default()
            };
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
