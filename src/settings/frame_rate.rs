//! Frame rates as exact ratios, since 29.97 stands for 30000/1001.

use std::{fmt, time::Duration};

const NANOS_PER_SECOND: u128 = 1_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRate {
    frames: u32,
    seconds: u32,
}

impl FrameRate {
    /// `fps` must be above zero. If it matches an NTSC rate to two decimal places, as 23.98 does, the result
    /// is exactly that NTSC rate.
    pub fn new(fps: f64) -> Self {
        // An NTSC rate is a whole nominal rate, such as 24, divided by 1.001.
        let nominal = (fps * 1.001).round();
        let is_ntsc = nominal > 1.0 && fps != nominal && (fps - nominal / 1.001).abs() < 0.005;
        if is_ntsc {
            Self { frames: nominal as u32 * 1000, seconds: 1001 }
        } else {
            Self { frames: (fps * 1000.0).round() as u32, seconds: 1000 }
        }
    }

    /// The rate that the `fps` setting asks for. A setting of 0 gives `usual` frames a second.
    pub fn from_setting(fps: f32, usual: u32) -> Self {
        Self::new(if fps == 0.0 { usual.into() } else { fps.into() })
    }

    pub fn per_second(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    /// The rate as ffmpeg takes it, such as `30000/1001`.
    pub fn ratio(self) -> String {
        format!("{}/{}", self.frames, self.seconds)
    }

    pub fn time_of(self, frame: u64) -> Duration {
        Duration::from_secs(frame * u64::from(self.seconds)) / self.frames
    }

    /// The frame that starts nearest to `time`. The arithmetic is in integers, so that two ranges which meet
    /// at `time` agree on the frame.
    pub fn nearest_frame(self, time: Duration) -> u64 {
        let divisor = NANOS_PER_SECOND * u128::from(self.seconds);
        ((time.as_nanos() * u128::from(self.frames) + divisor / 2) / divisor) as u64
    }
}

/// Writes three decimal places at most, which is enough to parse back as the same rate.
impl fmt::Display for FrameRate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        ((self.per_second() * 1000.0).round() / 1000.0).fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ntsc_rates_are_exact_and_others_are_as_given() {
        for (fps, ratio, shown) in [
            (29.97, "30000/1001", "29.97"),
            (23.976, "24000/1001", "23.976"),
            (23.98, "24000/1001", "23.976"),
            (59.94, "60000/1001", "59.94"),
            (119.88, "120000/1001", "119.88"),
            (1.0, "1000/1000", "1"),
            (12.5, "12500/1000", "12.5"),
        ] {
            assert_eq!(
                (FrameRate::new(fps).ratio(), FrameRate::new(fps).to_string()),
                (ratio.into(), shown.into())
            );
        }
    }

    #[test]
    fn a_frames_time_leads_back_to_it() {
        let rate = FrameRate::new(29.97);
        assert_eq!(rate.time_of(30_000), Duration::from_secs(1001));
        assert!((0..3000).all(|frame| rate.nearest_frame(rate.time_of(frame * 863)) == frame * 863));
    }
}
