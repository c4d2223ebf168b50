//! Every integration test, in one binary, because each binary links Bevy.
//!
//! Tests that need a GPU, a display or other programs are ignored; `tests/run` includes them.

mod architecture;
mod camera;
mod color;
mod command_line;
mod content;
mod export;
mod keys;
mod light;
mod looks;
mod pixels;
mod safety;
mod settings_file;
mod simulation;
mod support;

#[cfg(target_os = "linux")]
mod linux;
