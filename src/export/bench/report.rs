//! The benchmark's figures, as text and as JSON.

use std::{collections::BTreeMap, fmt, time::Duration};

use bevy::math::UVec2;
use serde_json::json;

pub struct Report {
    pub adapter: String,
    pub size: UVec2,
    pub streaks: usize,
    pub glyphs: usize,
    /// CPU time per frame.
    pub cpu: Duration,
    /// The simulation's part of `cpu`.
    pub simulation: Duration,
    /// Sorted, and not empty.
    pub frame_times: Vec<Duration>,
    /// The GPU time of each pass. Empty if the GPU has no timers.
    pub pass_milliseconds: BTreeMap<String, f64>,
    pub resident_bytes: usize,
    pub first_frame: Duration,
}

impl Report {
    pub fn to_json(&self) -> serde_json::Result<String> {
        let [median, p95, p99] = self.percentiles();
        serde_json::to_string_pretty(&json!({
            "adapter": self.adapter,
            "width": self.size.x,
            "height": self.size.y,
            "frames": self.frame_times.len(),
            "streaks": self.streaks,
            "glyphs": self.glyphs,
            "cpu_ms_per_frame": milliseconds(self.cpu),
            "simulation_ms_per_frame": milliseconds(self.simulation),
            "gpu_ms_per_frame": self.gpu_milliseconds(),
            "gpu_ms_per_pass": self.pass_milliseconds,
            "frame_ms": { "mean": self.mean_frame_milliseconds(), "p50": median, "p95": p95, "p99": p99 },
            "resident_mb": self.resident_megabytes(),
            "first_frame_ms": milliseconds(self.first_frame),
        }))
    }

    fn mean_frame_milliseconds(&self) -> f64 {
        milliseconds(self.frame_times.iter().sum()) / self.frame_times.len() as f64
    }

    /// The 50th, 95th and 99th percentiles of the frame time, in milliseconds.
    fn percentiles(&self) -> [f64; 3] {
        [50, 95, 99]
            .map(|percent| milliseconds(self.frame_times[(self.frame_times.len() - 1) * percent / 100]))
    }

    fn gpu_milliseconds(&self) -> Option<f64> {
        self.pass_milliseconds.values().copied().reduce(|sum, pass| sum + pass)
    }

    fn resident_megabytes(&self) -> f64 {
        self.resident_bytes as f64 / f64::from(1 << 20)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { adapter, size, streaks, glyphs, .. } = self;
        let [cpu, simulation, first_frame] = [self.cpu, self.simulation, self.first_frame].map(milliseconds);
        let [median, p95, p99] = self.percentiles();
        let passes: Vec<_> =
            self.pass_milliseconds.iter().map(|(pass, time)| format!("{pass} {time:.2}")).collect();
        let gpu = self
            .gpu_milliseconds()
            .map_or("this GPU has no timers".into(), |gpu| format!("{gpu:.2} ms ({})", passes.join(", ")));
        writeln!(out, "{adapter}, {}x{}, {streaks} streaks, {glyphs} glyphs", size.x, size.y)?;
        writeln!(out, "CPU per frame   {cpu:.2} ms (simulation {simulation:.3})")?;
        writeln!(out, "GPU per frame   {gpu}")?;
        writeln!(out, "Frame time      {median:.2} ms (95%: {p95:.2}, 99%: {p99:.2})")?;
        writeln!(out, "Memory          {:.0} MB resident", self.resident_megabytes())?;
        writeln!(out, "First frame     {first_frame:.0} ms")
    }
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}
