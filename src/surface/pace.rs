//! Which frame rate suits a display, and whether vsync or the frame limiter holds that rate.

use bevy::{prelude::*, window::PresentMode};

use super::governor::Step;

/// The refresh rate to assume when none is reported, in hertz.
const USUAL_REFRESH: f64 = 60.0;
/// This share of a rate counts as reaching that rate, so that 59.94 counts as 60.
const NEAR_ENOUGH: f64 = 0.95;
/// A frame rate within this many hertz of the refresh rate counts as equal to it.
const SAME_RATE_HERTZ: f64 = 0.5;
const MAX_SOFTWARE_FPS: f64 = 20.0;
/// At the full refresh rate, the limiter is set this many times higher. It then never waits while vsync
/// works, and takes over where vsync does not: in a covered window, or on a software renderer.
const BACKSTOP: f64 = 1.02;

/// The frame rate to aim for when the `fps` setting gives none.
#[derive(Resource, Clone, Copy)]
pub struct UsualFps(pub f64);

impl Default for UsualFps {
    fn default() -> Self {
        Self(60.0)
    }
}

/// The frame rate that the app is holding.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    pub fps: f64,
    /// The display's refresh rate, in hertz.
    refresh: f64,
}

impl Pace {
    /// With no `fps`, the rate is `refresh / n`, so that every frame stays on screen equally long. `n` is the
    /// largest whole number that gives nearly the `usual` rate or more, such as 2 for 60 fps at 144 Hz.
    pub fn new(reported_refresh: Option<f64>, fps: Option<f64>, usual: UsualFps, step: Step) -> Self {
        let refresh = true_refresh(reported_refresh);
        let divisor = (refresh / (usual.0 * NEAR_ENOUGH)).floor().max(1.0);
        let divisor = match step {
            Step::Full | Step::CheapBloom => divisor,
            Step::HalfRate => divisor * 2.0,
            Step::Software => (refresh / MAX_SOFTWARE_FPS).ceil(),
        };
        Self { fps: fps.unwrap_or(refresh / divisor), refresh }
    }

    /// The rate given to `bevy_framepace`.
    pub fn limit(self) -> f64 {
        let is_held_by_vsync = (self.fps - self.refresh).abs() < SAME_RATE_HERTZ;
        if is_held_by_vsync { self.fps * BACKSTOP } else { self.fps }
    }

    /// Vsync stays on below the refresh rate too. The frame queue never fills there, so vsync prevents
    /// tearing without waiting.
    pub fn present_mode(self) -> PresentMode {
        if self.fps < self.refresh + SAME_RATE_HERTZ { PresentMode::Fifo } else { PresentMode::AutoNoVsync }
    }
}

/// Corrects a reported refresh rate. Where Windows gives no exact rate, it drops the fraction, as in 59 for
/// 59.94 and 143 for 143.9, and it says 0 or 1 for "the default".
fn true_refresh(reported: Option<f64>) -> f64 {
    let Some(hertz) = reported.filter(|&hertz| hertz > 1.0) else { return USUAL_REFRESH };
    // A rate that is one below a multiple of 5 or 6 was rounded down, except 24, 84 and 144, which are real.
    let nominal = hertz + 1.0;
    let was_rounded_down = (nominal % 6.0 == 0.0 || nominal % 5.0 == 0.0) && hertz % 12.0 != 0.0;
    if was_rounded_down { nominal / 1.001 } else { hertz }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 1000 frames stay on a display of `refresh` hertz for too many or too few refreshes.
    fn uneven_frames(pace: Pace, refresh: f64) -> usize {
        // The limiter lets a frame go, and the display shows it at the next free refresh.
        let mut released = 0.3 / refresh;
        let mut shown_at = Vec::<f64>::new();
        for _ in 0..1000 {
            released += 1.0 / pace.limit();
            let next_free = shown_at.last().map_or(0.0, |last| last + 1.0);
            shown_at.push((released * refresh).ceil().max(next_free));
        }
        shown_at.windows(2).filter(|pair| pair[1] - pair[0] != (refresh / pace.fps).round()).count()
    }

    #[test]
    fn every_frame_stays_on_screen_equally_long() {
        let rates = [(59.94, 59.94), (60.0, 60.0), (75.0, 75.0), (119.88, 59.94), (120.0, 60.0)];
        for (refresh, fps) in
            rates.into_iter().chain([(143.9, 71.95), (144.0, 72.0), (165.0, 82.5), (240.0, 60.0)])
        {
            let pace = Pace::new(Some(refresh), None, default(), Step::Full);
            assert_eq!((pace.fps, uneven_frames(pace, refresh)), (fps, 0), "{refresh} Hz");
        }
    }

    #[test]
    fn whole_hertz_from_windows_pace_evenly() {
        for (reported, refresh) in [(59.0, 59.94), (119.0, 119.88), (143.0, 143.9), (0.0, 60.0), (1.0, 60.0)]
        {
            assert_eq!(
                uneven_frames(Pace::new(Some(reported), None, default(), Step::Full), refresh),
                0,
                "{reported}"
            );
        }
        assert_eq!(
            Pace::new(Some(59.0), Some(60.0), default(), Step::Full).present_mode(),
            PresentMode::Fifo,
            "no tearing"
        );
    }

    #[test]
    fn an_explicit_rate_is_held_as_given() {
        for (fps, mode) in [(24.0, PresentMode::Fifo), (200.0, PresentMode::AutoNoVsync)] {
            let pace = Pace::new(Some(60.0), Some(fps), default(), Step::HalfRate);
            assert_eq!((pace.limit(), pace.present_mode()), (fps, mode));
        }
    }

    #[test]
    fn a_wallpaper_gets_about_thirty_and_half_that_on_battery() {
        let fps = |hertz, step| Pace::new(Some(hertz), None, UsualFps(30.0), step).fps;
        assert_eq!(
            [fps(60.0, Step::Full), fps(144.0, Step::Full), fps(60.0, Step::HalfRate)],
            [30.0, 28.8, 15.0]
        );
    }

    #[test]
    fn a_software_renderer_gets_at_most_twenty_even_frames() {
        assert_eq!(
            [60.0, 144.0].map(|hertz| Pace::new(Some(hertz), None, default(), Step::Software).fps),
            [20.0, 18.0]
        );
    }
}
