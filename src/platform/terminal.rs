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

/// Shows `text` in a dialog, if there is no terminal to print it in.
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
