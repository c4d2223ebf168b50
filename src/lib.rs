//! The falling code of The Matrix. `docs/architecture.md` shows how the parts fit.

// Printing panics when the terminal has gone.
#![warn(clippy::print_stderr, clippy::print_stdout, clippy::unwrap_used)]

pub mod app;
pub mod cli;
pub mod content;
pub mod control;
mod desktop;
mod export;
mod platform;
pub mod rain;
pub mod render;
pub mod settings;
pub mod surface;
mod ui;
pub mod writing;
