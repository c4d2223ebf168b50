//! What Linux and macOS have in common.

mod process;
mod signals;
pub mod socket;

use winit::window::Window;

pub use process::{detach, leave_idle_daemon, program_path, restart, supervise};
pub use signals::catch_interrupts;
pub(super) use signals::prepare_helper;

/// Unix needs no setup at the start of the process.
pub fn prepare() {}

/// On Unix, errors go only to standard error.
pub(super) fn show_dialog(_text: &str) {}

/// A plain `recv`, since a Unix thread has no window messages to handle while it waits.
pub fn receive_in_message_loop<T>(receiver: &crossbeam_channel::Receiver<T>) -> Option<T> {
    receiver.recv().ok()
}

pub fn focus(window: &Window) {
    window.focus_window();
}

/// On Unix, a window does not block the screensaver unless it asks to.
pub fn allow_screensaver(_window: &Window, _is_allowed: bool) {}

/// Always `None`, since the refresh rate that winit reports is already exact on Unix.
pub fn exact_refresh(_monitor_name: &str) -> Option<f64> {
    None
}
