//! Runs a mode with no display, for the benchmark. The mode gets all its plugins except those for windows,
//! pacing and talking to other programs.

use anyhow::Result;
use bevy::prelude::*;

use super::{Mode, OffscreenRain, engine, live};
use crate::{
    config::layers::Layers,
    control,
    settings::{Setting, overrides::Overrides},
    surface::{offscreen::Offscreen, rest, waker::Waker, window::WindowPlan},
};

pub fn rehearse(mode: Mode, rain: OffscreenRain, configure: impl FnOnce(&mut App)) -> Result<Offscreen> {
    let flags = Overrides::taken_from(&rain.settings, |setting| setting != Setting::preset());
    let layers = Layers::new(None, flags);
    let fonts = mode.scan_fonts();
    OffscreenRain { settings: layers.resolve(), ..rain }.start(|app| {
        app.insert_resource(layers)
            .insert_resource(Waker::new(|| {}))
            .add_plugins((rest::plugin, control::plugin));
        if let Some(fonts) = fonts {
            app.insert_resource(engine::join(fonts))
                .insert_resource(WindowPlan::new(false, None))
                .add_plugins(bevy::input::InputPlugin);
        }
        live::add_shared_plugins(app, mode);
        configure(app);
    })
}
