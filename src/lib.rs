//! The falling code of The Matrix. `docs/architecture.md` shows how the parts fit.

// Printing panics when the terminal has gone.
#![warn(clippy::print_stderr, clippy::print_stdout, clippy::unwrap_used)]

pub mod artwork;
mod bench;
pub mod cli;
mod commands;
pub mod display;
mod engine;
pub mod export;
mod files;
mod info;
pub mod input;
mod live;
pub mod offscreen;
mod outcome;
mod platform;
pub mod rain;
pub mod render;
mod saver;
pub mod settings;
mod tuning;
mod ui;
mod wind_down;
mod workarounds;

use std::process::ExitCode;

pub fn main() -> ExitCode {
    platform::prepare();
    let cli = match cli::parse(std::env::args_os().collect()) {
        Ok(cli) => cli,
        Err(usage) => {
            if usage.use_stderr() && !cli::is_saver_line(std::env::args_os().collect()) {
                platform::alert(&usage.to_string());
            }
            usage.exit()
        }
    };
    let is_saver = cli.is_saver();
    let report = move |text: String| {
        outcome::complain(&text);
        if !is_saver {
            platform::alert(&text);
        }
    };
    // The engine panics on a missing system library or a driver that misbehaves.
    std::panic::set_hook(Box::new(move |panic| {
        report(format!(
            "{panic}\nThis is unexpected. Please report it, with the output of `matrix-rain info`."
        ));
    }));
    match commands::run(cli) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            report(format!("{cause:#}"));
            ExitCode::FAILURE
        }
    }
}
