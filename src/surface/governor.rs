//! `quality = "auto"`: lowers the quality on battery, or when the machine cannot hold its frame rate.

use bevy::prelude::*;

use super::{SurfaceSystems, battery::OnBattery, pace::Pace};
use crate::{
    rain::clock::RainClock,
    render::{GlowQuality, progress::Progress},
    settings::{Settings, choices::Quality},
};

/// Speed is judged over periods of this length, so that one slow frame decides nothing.
const VERDICT_SECONDS: f64 = 3.0;
/// A frame is late when it takes more than this many times the wanted frame time.
const LATE_FACTOR: f64 = 1.25;
/// Full quality is tried again after this long, since whatever slowed the machine may have passed.
/// Each failed try doubles the wait.
const RETRY_SECONDS: f64 = 600.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Governor>()
        .init_resource::<OnBattery>()
        .add_systems(Update, govern.in_set(SurfaceSystems::Pace));
}

/// How far the quality has been lowered. A greater step is cheaper to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    #[default]
    Full,
    CheapBloom,
    /// Cheap bloom, at half the frame rate.
    HalfRate,
    /// No bloom, at 20 frames a second or less.
    Software,
}

/// Present when a software renderer draws a mode that runs unattended for hours, such as the screensaver.
#[derive(Resource)]
pub struct UnattendedSoftwareRenderer;

/// Holds a step for each reason to lower the quality. The cheapest of them applies.
#[derive(Resource, Default)]
pub struct Governor {
    for_speed: Step,
    for_battery: Step,
    for_software: Step,
    /// Seconds since a verdict last set `for_speed`.
    calm_seconds: f64,
    /// How often full quality has been tried again since it last held for [`RETRY_SECONDS`].
    retries: i32,
    recent: RecentFrames,
    /// The settings under which `for_speed` was measured, without their text.
    judged_settings: Option<Settings>,
}

/// The frames since the last verdict.
#[derive(Default)]
struct RecentFrames {
    seconds: f64,
    frames: u32,
    late_frames: u32,
}

impl Step {
    /// The next cheaper step, as far as `HalfRate`.
    fn lower(self) -> Self {
        if self == Self::Full { Self::CheapBloom } else { Self::HalfRate }
    }
}

impl Governor {
    pub fn step(&self) -> Step {
        self.for_speed.max(self.for_battery).max(self.for_software)
    }

    /// New settings may be cheaper to draw, so they reset the step for speed. A change of text does not,
    /// since a script may send text all day.
    fn follow_settings(&mut self, settings: &Settings) {
        let without_text = Some(Settings { message: default(), title: default(), ..settings.clone() });
        if self.judged_settings != without_text {
            self.judged_settings = without_text;
            self.for_speed = Step::Full;
        }
    }

    /// Counts one frame, and gives a verdict once every [`VERDICT_SECONDS`].
    pub fn observe(&mut self, frame_seconds: f64, wanted_fps: f64, on_battery: bool) {
        self.recent.frames += 1;
        self.recent.late_frames += u32::from(frame_seconds * wanted_fps > LATE_FACTOR);
        self.recent.seconds += frame_seconds;
        if self.recent.seconds >= VERDICT_SECONDS {
            self.judge_speed();
            self.for_battery = if on_battery { self.for_battery.lower() } else { Step::Full };
        }
    }

    fn judge_speed(&mut self) {
        let RecentFrames { seconds, frames, late_frames } = std::mem::take(&mut self.recent);
        self.calm_seconds += seconds;
        let is_too_slow = late_frames * 3 > frames;
        if is_too_slow {
            self.for_speed = self.step().lower();
            self.calm_seconds = 0.0;
        } else if self.for_speed == Step::Full && self.calm_seconds >= RETRY_SECONDS {
            self.retries = 0;
        } else if self.calm_seconds >= RETRY_SECONDS * 2f64.powi(self.retries) {
            self.for_speed = Step::Full;
            self.calm_seconds = 0.0;
            self.retries += 1;
        }
    }
}

fn govern(
    mut governor: ResMut<Governor>,
    mut tier: ResMut<GlowQuality>,
    settings: Res<Settings>,
    pace: Res<Pace>,
    on_battery: Res<OnBattery>,
    progress: Res<Progress>,
    clock: Res<RainClock>,
    time: Res<Time>,
    software: Option<Res<UnattendedSoftwareRenderer>>,
) {
    if settings.is_changed() {
        governor.follow_settings(&settings);
    }
    if settings.quality != Quality::Auto {
        *governor = default();
    } else if software.is_some() {
        governor.for_software = Step::Software;
    } else if !clock.paused && progress.complete_frames() > 1 {
        governor.observe(time.delta_secs_f64(), pace.fps, on_battery.get());
    }
    tier.set_if_neq(match governor.step() {
        Step::Full => GlowQuality::Full,
        Step::CheapBloom | Step::HalfRate => GlowQuality::Cheap,
        Step::Software => GlowQuality::Halo,
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The steps that the governor takes within `minutes`. `cost` is a frame's time in seconds at each step.
    fn steps(governor: &mut Governor, cost: [f64; 3], on_battery: bool, minutes: f64) -> Vec<Step> {
        let mut steps = vec![governor.step()];
        let mut now = 0.0;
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
    fn auto_starts_over_for_new_settings_but_not_for_new_text() {
        let mut governor = Governor::default();
        governor.follow_settings(&default());
        steps(&mut governor, [0.1; 3], false, 1.0);
        governor.follow_settings(&Settings { message: "hi".into(), title: "there".into(), ..default() });
        assert_eq!(governor.step(), Step::HalfRate);
        governor.follow_settings(&Settings { density: 1, ..default() });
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
    fn auto_returns_after_a_slow_period_and_tries_ever_less_often_on_a_slow_machine() {
        let mut governor = Governor::default();
        for _period in 0..3 {
            assert_eq!(steps(&mut governor, [0.1; 3], false, 1.0).last(), Some(&Step::HalfRate));
            assert_eq!(steps(&mut governor, [0.005; 3], false, 25.0), [Step::HalfRate, Step::Full]);
        }
        let day = steps(&mut governor, [0.025, 0.012, 0.012], false, 24.0 * 60.0);
        assert_eq!(day.iter().filter(|step| **step == Step::Full).count(), 1 + 7);
    }
}
