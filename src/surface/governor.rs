//! `quality = "auto"`: eases off on battery, or when the machine cannot hold its frame rate.

use bevy::prelude::*;

use super::{SurfaceSystems, battery::OnBattery, pace::Pace};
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
        .add_systems(Update, govern.in_set(SurfaceSystems::Pace));
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    #[default]
    Full,
    CheapBloom,
    HalfRate,
    /// No bloom, at 20 frames a second or less.
    Software,
}

/// The processor is drawing a mode that runs for hours with nobody there.
#[derive(Resource)]
pub struct UnwatchedSoftware;

#[derive(Resource, Default)]
pub struct Governor {
    for_speed: Step,
    for_battery: Step,
    for_software: Step,
    /// Since `for_speed` last changed.
    calm_seconds: f64,
    retries: i32,
    tally: Tally,
    /// The settings that `for_speed` is a verdict on.
    load: Option<Settings>,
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
        self.for_speed.max(self.for_battery).max(self.for_software)
    }

    /// A different load gives the machine another chance. New words, which a script may send all day, are none.
    fn follow(&mut self, settings: &Settings) {
        let load = Some(Settings { message: default(), title: default(), ..settings.clone() });
        if self.load != load {
            (self.load, self.for_speed) = (load, Step::Full);
        }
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
    software: Option<Res<UnwatchedSoftware>>,
) {
    if settings.is_changed() {
        governor.follow(&settings);
    }
    if settings.quality != Quality::Auto {
        *governor = default();
    } else if software.is_some() {
        governor.for_software = Step::Software;
    } else if !clock.paused && progress.complete_frames() > 1 {
        governor.observe(time.delta_secs_f64(), pace.fps, on_battery.get());
    }
    tier.set_if_neq(match governor.step() {
        Step::Full => GlowTier::Full,
        Step::CheapBloom | Step::HalfRate => GlowTier::Cheap,
        Step::Software => GlowTier::Halo,
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The steps taken in some `minutes` by a machine whose frames take `cost` at each.
    fn steps(governor: &mut Governor, cost: [f64; 3], on_battery: bool, minutes: f64) -> Vec<Step> {
        let (mut steps, mut now) = (vec![governor.step()], 0.0);
        while now < minutes * 60.0 {
            let fps = Pace::new(Some(60.0), None, default(), governor.step()).fps;
            let hiccup = if now % 10.0 < 0.1 { 0.25 } else { 0.0 };
            let frame = (cost[governor.step() as usize] + hiccup).max(1.0 / fps);
            governor.observe(frame, fps, on_battery);
            steps.push(governor.step());
            now += frame;
        }
        steps.dedup();
        steps
    }

    #[test]
    fn auto_steps_down_only_as_far_as_needed_and_never_hunts() {
        use Step::*;
        assert_eq!(steps(&mut Governor::default(), [0.005; 3], false, 9.0), [Full]);
        assert_eq!(steps(&mut Governor::default(), [0.025, 0.012, 0.012], false, 9.0), [Full, CheapBloom]);
        assert_eq!(
            steps(&mut Governor::default(), [0.03, 0.025, 0.025], false, 9.0),
            [Full, CheapBloom, HalfRate]
        );
    }

    #[test]
    fn auto_starts_over_for_a_new_look_but_not_for_new_words() {
        let mut governor = Governor::default();
        governor.follow(&default());
        steps(&mut governor, [0.1; 3], false, 1.0);
        governor.follow(&Settings { message: "hi".into(), title: "there".into(), ..default() });
        assert_eq!(governor.step(), Step::HalfRate);
        governor.follow(&Settings { density: 1, ..default() });
        assert_eq!(governor.step(), Step::Full);
    }

    #[test]
    fn auto_eases_off_on_battery_and_returns_on_mains() {
        let mut governor = Governor::default();
        assert_eq!(
            steps(&mut governor, [0.005; 3], true, 9.0),
            [Step::Full, Step::CheapBloom, Step::HalfRate]
        );
        assert_eq!(steps(&mut governor, [0.005; 3], false, 9.0), [Step::HalfRate, Step::Full]);
    }

    #[test]
    fn auto_returns_after_a_slow_spell_and_tries_ever_less_often_on_a_slow_machine() {
        let mut governor = Governor::default();
        for _spell in 0..3 {
            assert_eq!(steps(&mut governor, [0.1; 3], false, 1.0).last(), Some(&Step::HalfRate));
            assert_eq!(steps(&mut governor, [0.005; 3], false, 25.0), [Step::HalfRate, Step::Full]);
        }
        let day = steps(&mut governor, [0.025, 0.012, 0.012], false, 24.0 * 60.0);
        assert_eq!(day.iter().filter(|step| **step == Step::Full).count(), 1 + 7);
    }
}
