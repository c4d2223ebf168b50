//! A mode with no display, for the benchmark: all its plugins but those for windows, pacing and other programs.

use anyhow::Result;
use bevy::prelude::*;

use super::{Mode, engine, live};
use crate::{
    content::picture::sandbox,
    control,
    render::ReusesGlow,
    settings::{Setting, Settings, layers::Layers, overrides::Overrides},
    surface::{offscreen::Offscreen, rest, waker::Waker, window::WindowPlan},
};

pub fn rehearse(
    mode: Mode,
    settings: Settings,
    size: UVec2,
    seed: u64,
    configure: impl FnOnce(&mut App),
) -> Result<Offscreen> {
    let flags = Overrides::taken_from(&settings, |setting| setting != Setting::preset());
    let settings = Layers::new(None, flags.clone()).resolve();
    let fonts = mode.scan_fonts();
    engine::offscreen(settings, sandbox::decode, size, seed, |app| {
        app.insert_resource(Layers::new(None, flags))
            .insert_resource(Waker::new(|| {}))
            .insert_resource(ReusesGlow)
            .add_plugins((rest::plugin, control::plugin));
        if let Some(fonts) = fonts {
            app.insert_resource(engine::join(fonts))
                .insert_resource(WindowPlan::new(false, None))
                .add_plugins(bevy::input::InputPlugin);
        }
        live::add_interface(app, mode);
        configure(app);
    })
}
