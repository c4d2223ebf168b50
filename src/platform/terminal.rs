//! Messages for the user, on standard error or in a dialog.

use std::{
    fmt::Display,
    io::{self, Write},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

static ALLOWS_DIALOGS: AtomicBool = AtomicBool::new(true);

/// Writes a line to standard error. Unlike `eprintln!`, this does not panic if the write fails.
pub fn tell(line: impl Display) {
    writeln!(io::stderr(), "{line}").ok();
}

pub fn complain(problem: impl Display) {
    tell(format_args!("matrix-rain: {problem}"));
}

/// Makes [`alert`] do nothing. A screensaver calls this, since nobody is there to close its dialogs.
pub fn forbid_dialogs() {
    ALLOWS_DIALOGS.store(false, Relaxed);
}

/// Offers `text` to `show_dialog`, which shows it only on Windows, and only if there is no terminal.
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
