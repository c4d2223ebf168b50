//! What Linux and macOS have in common.

mod process;
mod signals;
pub mod socket;

use winit::window::Window;

pub use process::{detach, leave_idle_daemon, program_path, restart, supervise};
pub use signals::catch_interrupts;
pub(super) use signals::prepare_helper;

pub fn prepare() {}

/// Errors go to standard error alone here.
pub(super) fn show_dialog(_text: &str) {}

/// No thread has messages to handle here.
pub fn receive_in_message_loop<T>(receiver: &crossbeam_channel::Receiver<T>) -> Option<T> {
    receiver.recv().ok()
}

pub fn focus(window: &Window) {
    window.focus_window();
}

/// No window here holds the screensaver off unasked.
pub fn allow_screensaver(_window: &Window, _is_allowed: bool) {}

/// winit's figure is exact here.
pub fn exact_refresh(_monitor_name: &str) -> Option<f64> {
    None
}
