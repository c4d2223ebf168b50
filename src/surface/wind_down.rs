//! Keeps a part of the engine running for a few frames after its last use, so that it can finish.

/// A change takes this many frames to pass through layout, pipelines, drawing and clean-up.
const FRAMES: u8 = 4;

/// Counts down the frames since the last use. The default value is not running.
#[derive(Clone, Copy, Default)]
pub struct WindDown {
    frames_left: u8,
}

impl WindDown {
    pub const RUNNING: Self = Self { frames_left: FRAMES };

    /// Call once a frame.
    pub fn tick(&mut self, is_used: bool) {
        self.frames_left = if is_used { FRAMES } else { self.frames_left.saturating_sub(1) };
    }

    pub fn is_running(self) -> bool {
        self.frames_left > 0
    }
}
