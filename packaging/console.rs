//! `matrix-rain.com`, a console program that runs `matrix-rain.exe` and waits for it to end.
//!
//! The `.exe` is a GUI program, so that a double-click opens no console, but shells do not wait for a GUI
//! program. cmd and PowerShell find the `.com` first, and do wait for it.

#[cfg(windows)]
#[path = "../src/platform/windows/inheritance.rs"]
mod inheritance;

use std::{env, error::Error, process};

fn main() {
    process::exit(run().unwrap_or_else(|error| {
        eprintln!("matrix-rain: cannot start the .exe that belongs beside this program: {error}");
        1
    }));
}

fn run() -> Result<i32, Box<dyn Error>> {
    // Ignores Ctrl+C. The `.exe` shares our console, so it gets Ctrl+C too, and may clean up before it ends.
    ctrlc::set_handler(|| {})?;
    #[cfg(windows)]
    inheritance::keep_standard_handles_private();
    let program = env::current_exe()?.with_extension("exe");
    if program == env::current_exe()? {
        return Err("this program has to be named .com".into());
    }
    let status = process::Command::new(program).args(env::args_os().skip(1)).status()?;
    Ok(status.code().unwrap_or(1))
}
