//! Words for whoever started the program.

use std::{
    fmt::Display,
    io::{self, Write},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

static ALLOWS_DIALOGS: AtomicBool = AtomicBool::new(true);

/// Writes a line to standard error. Losing it is no reason to stop.
pub fn tell(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}

pub fn complain(problem: impl Display) {
    tell(format_args!("matrix-rain: {problem}"));
}

/// Nobody is there to close a screensaver's dialog.
pub fn forbid_dialogs() {
    ALLOWS_DIALOGS.store(false, Relaxed);
}

/// Shows `text` in a dialog, if there is no terminal to take it.
pub fn alert(text: &str) {
    if ALLOWS_DIALOGS.load(Relaxed) {
        super::show_dialog(text);
    }
}

/// Reports the error that ends the program.
pub fn report_fatal(text: &str) {
    complain(text);
    alert(text);
}
