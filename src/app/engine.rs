//! The least of Bevy that draws the rain. Every mode starts from this app.

use std::thread::{self, JoinHandle};

use anyhow::{Result, bail};
use bevy::{
    a11y::AccessibilityPlugin,
    camera::CameraPlugin,
    core_pipeline::CorePipelinePlugin,
    diagnostic::{DiagnosticsPlugin, FrameCountPlugin},
    mesh::MeshPlugin,
    post_process::bloom::BloomPlugin,
    prelude::*,
    render::RenderPlugin,
    time::TimePlugin,
    window::ExitCondition,
};

use crate::{
    content::{
        Content,
        loader::{Loader, Wish},
        picture::Decoder,
    },
    rain::RainPlugin,
    render::{
        RainRenderPlugin,
        gpu::{self, Needs, OpenGpu},
    },
    settings::Settings,
    surface::{self, offscreen::Offscreen},
    writing::{self, wall_clock::WallClock},
};

/// The rain with no display. `configure` may add plugins, or give the clock a period.
/// It fails if anything that the settings name cannot be used.
pub fn offscreen(
    settings: Settings,
    decoder: Decoder,
    size: UVec2,
    seed: u64,
    configure: impl FnOnce(&mut App),
) -> Result<Offscreen> {
    // The two slow parts of starting up overlap.
    let loading = start_loading(Wish::of(&settings), settings.clone(), decoder);
    let gpu = gpu::open(Needs { preference: settings.gpu, presents: false, allows_software: true });
    let (loader, content) = join(loading);
    if let Some(failure) = loader.failures().next() {
        bail!("{}", failure.text);
    }
    let mut app = assemble(settings, loader, content, gpu?);
    configure(app.insert_resource(WallClock::simulated()));
    Offscreen::new(app, size, seed)
}

pub(super) fn start_loading(
    wish: Wish,
    settings: Settings,
    decoder: Decoder,
) -> JoinHandle<(Loader, Content)> {
    thread::spawn(move || {
        let mut loader = Loader::new(decoder);
        let content = loader.load_now(&wish, &settings);
        (loader, content)
    })
}

pub(super) fn join<T>(thread: JoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

pub(super) fn assemble(settings: Settings, loader: Loader, content: Content, gpu: OpenGpu) -> App {
    let mut app = App::new();
    app.insert_resource(settings)
        .insert_resource(loader)
        .insert_resource(content)
        .insert_resource(ClearColor(Color::BLACK))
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
            RenderPlugin { render_creation: gpu.into(), synchronous_pipeline_compilation: true, ..default() },
            ImagePlugin::default(),
            MeshPlugin,
            CameraPlugin,
            CorePipelinePlugin,
            BloomPlugin,
        ))
        .add_plugins((RainPlugin, writing::plugin, RainRenderPlugin, surface::plugin));
    app
}
