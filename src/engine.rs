//! The least of Bevy that draws the rain. Every mode starts from this app.

use anyhow::Result;
use bevy::{
    a11y::AccessibilityPlugin,
    camera::CameraPlugin,
    core_pipeline::CorePipelinePlugin,
    diagnostic::{DiagnosticsPlugin, FrameCountPlugin},
    mesh::MeshPlugin,
    post_process::bloom::BloomPlugin,
    prelude::*,
    render::{RenderPlugin, settings::RenderCreation},
    time::TimePlugin,
    window::ExitCondition,
};

use crate::{
    artwork::Artwork,
    outcome::{Failure, Notice},
    rain::RainPlugin,
    render::{RainRenderPlugin, gpu},
    settings::Settings,
    workarounds,
};

pub fn app(settings: Settings, output: gpu::Output) -> Result<App> {
    // The two slow parts of starting up overlap.
    let (artwork, gpu) = std::thread::scope(|scope| {
        let artwork = scope.spawn(|| Artwork::default().updated(&settings));
        let gpu = gpu::choose(settings.gpu, output).and_then(gpu::open);
        (artwork.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), gpu)
    });
    Ok(assemble(settings, artwork?, gpu?))
}

fn assemble(settings: Settings, artwork: Artwork, render_creation: RenderCreation) -> App {
    let mut app = App::new();
    app.insert_resource(settings)
        .insert_resource(artwork)
        .insert_resource(ClearColor(Color::BLACK))
        .init_resource::<Failure>()
        .add_message::<Notice>()
        .add_plugins((
            TaskPoolPlugin::default(),
            FrameCountPlugin,
            TimePlugin,
            TransformPlugin,
            DiagnosticsPlugin,
            WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                close_when_requested: false,
                ..default()
            },
            AccessibilityPlugin,
            AssetPlugin::default(),
            RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() },
            ImagePlugin::default(),
            MeshPlugin,
            CameraPlugin,
            CorePipelinePlugin,
            BloomPlugin,
        ))
        .add_plugins((RainPlugin, RainRenderPlugin, workarounds::stale_view_targets::plugin));
    app
}
