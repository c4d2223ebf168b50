//! One file for each fault in the engine. Each names its test; delete it when that passes without it.

pub mod overlay_refresh;
pub mod stale_monitors;
pub mod stale_view_targets;
pub mod unplugged_windows;
