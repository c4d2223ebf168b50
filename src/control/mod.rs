//! How the running rain is controlled. Keys, the panel, the tray, scripts and the settings file's watcher
//! each write a [`Request`], and only requests change what the rain does.

pub mod apply;
pub mod background;
pub mod bindings;
pub mod dismiss;
pub mod input;
pub mod load;
pub mod notice;
pub mod pending_sets;
pub mod pipe;
pub mod problems;
pub mod reload;
pub mod remote;
mod repeated_settings;
pub mod tray;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{config::change::Change, surface::SurfaceSystems};

pub fn plugin(app: &mut App) {
    app.add_message::<Request>()
        .add_message::<notice::Notice>()
        .configure_sets(
            Update,
            (ControlSystems::Ask, ControlSystems::Apply, ControlSystems::Resolve)
                .chain()
                .before(SurfaceSystems::All),
        )
        .add_plugins((background::plugin, apply::plugin, load::plugin));
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ControlSystems {
    /// Writes requests that take effect in this frame.
    Ask,
    /// Carries out the requests.
    Apply,
    /// Updates the settings from the layers.
    Resolve,
}

#[derive(Message, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    Change(Change),
    /// Shows a line from a pipe, in place of the `message` setting. It is never saved.
    ShowPipedLine(String),
    TogglePause,
    SetPaused(bool),
    ToggleFullScreen,
    ToggleFadeTimes,
    ToggleStats,
    ToggleHelp,
    OpenPanel,
    Screenshot,
    /// Closes the panel or the key list, or else quits.
    Back,
    /// The window's close button: quits, but asks first if the panel has changes that are not saved.
    Close,
    Quit,
}

/// A run condition: `request` was made an odd number of times this frame.
pub fn toggled(request: Request) -> impl FnMut(MessageReader<Request>) -> bool + Clone {
    move |mut requests| requests.read().filter(|made| **made == request).count() % 2 == 1
}
