//! The falling code of The Matrix, in real 3D depth, as a Bevy plugin.
//!
//! Add [`MatrixRainPlugin`], spawn a [`RainCamera`], and change the rain through [`RainSettings`]:
//!
//! ```no_run
//! use bevy::prelude::*;
//! use matrix_rain::{MatrixRainPlugin, RainCamera, RainSettings};
//!
//! fn main() {
//!     App::new().add_plugins((DefaultPlugins, MatrixRainPlugin::default())).add_systems(Startup, start).run();
//! }
//!
//! fn start(mut commands: Commands, mut rain: ResMut<RainSettings>) -> Result {
//!     commands.spawn(RainCamera { seed: 7 });
//!     rain.set("preset", "flight")?;
//!     rain.set("title", "Wake up")?;
//!     Ok(())
//! }
//! ```
//!
//! `examples/game.rs` shows the rain on a sprite.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `desktop`, the default | The `matrix-rain` program. It caps log levels for the whole build, so a game should turn it off |
//! | `particles` | Sparks and dust, if the app also has `bevy_hanabi::HanabiPlugin` |

// Printing panics when the terminal has gone.
#![warn(clippy::print_stderr, clippy::print_stdout, clippy::unwrap_used)]
// The plugin's modules also have what only the program calls.
#![cfg_attr(not(feature = "desktop"), allow(dead_code, unused_imports))]

mod content;
#[warn(missing_docs)]
mod plugin;
mod rain;
mod render;
mod settings;
mod writing;

pub use jiff;
pub use plugin::{MatrixRainPlugin, RainCamera, RainSettings, SettingError};

#[cfg(feature = "desktop")]
mod app;
#[cfg(feature = "desktop")]
mod cli;
#[cfg(feature = "desktop")]
mod config;
#[cfg(feature = "desktop")]
mod control;
#[cfg(feature = "desktop")]
mod export;
#[cfg(feature = "desktop")]
mod install;
#[cfg(feature = "desktop")]
mod platform;
#[cfg(feature = "desktop")]
mod power;
#[cfg(feature = "desktop")]
mod surface;
#[cfg(feature = "desktop")]
mod ui;

#[cfg(feature = "desktop")]
#[doc(hidden)]
pub mod internals;
