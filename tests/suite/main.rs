//! Every integration test, in one binary, because each binary links Bevy.
//!
//! Tests that need a GPU, a display or other programs are ignored; `tests/run` includes them.

mod architecture;
mod camera;
mod changes;
mod color;
mod command_line;
mod export;
mod fonts;
mod keys;
mod light;
mod looks;
mod model;
mod panel;
mod picture;
mod pixels;
mod plugin;
mod recipes;
mod safety;
mod settings_file;
mod simulation;
mod support;
mod svg;
mod writing;

#[cfg(target_os = "linux")]
mod linux;
