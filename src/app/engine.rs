//! Builds an app from only those Bevy plugins that the rain needs. Every mode starts from this app.

use std::{
    sync::Arc,
    thread::{self, JoinHandle},
};

use anyhow::Result;
use bevy::{
    a11y::AccessibilityPlugin,
    camera::CameraPlugin,
    core_pipeline::CorePipelinePlugin,
    diagnostic::{DiagnosticsPlugin, FrameCountPlugin},
    mesh::MeshPlugin,
    prelude::*,
    render::RenderPlugin,
    time::TimePlugin,
    window::ExitCondition,
};
use jiff::ZonedDateTime;

use super::DiskFiles;
use crate::{
    content::{Content, loader::Loader},
    plugin::MatrixRainPlugin,
    power::{
        self, PowerSavingPlugin,
        gpu::{self, Needs, OpenGpu},
    },
    settings::Settings,
    surface::{self, offscreen::Offscreen},
    writing::wall_clock::WallClock,
};

/// A rain with no display.
#[derive(Clone)]
pub struct OffscreenRain {
    pub settings: Settings,
    /// In pixels.
    pub size: UVec2,
    pub seed: u64,
    pub files: DiskFiles,
    pub saves_power: bool,
}

impl OffscreenRain {
    /// Builds the app. `configure` may add plugins, or give the clock a period.
    /// Returns an error if anything that the settings name cannot be used.
    pub fn start(self, configure: impl FnOnce(&mut App)) -> Result<Offscreen> {
        let Self { settings, size, seed, files, saves_power } = self;
        // Loading the content and opening the GPU are both slow, so they run at the same time.
        let wanted = settings.clone();
        let loading = thread::spawn(move || {
            let mut loader = Loader::new(Arc::new(files));
            loader.load_all(&wanted).map(|content| (loader, content))
        });
        let gpu = gpu::open(Needs { preference: settings.gpu, presents: false, allows_software: true });
        let (loader, content) = join(loading)?;
        let has_particles = settings.particles;
        let mut app = assemble(settings, loader, content, gpu?, saves_power);
        app.insert_resource(WallClock::starting_at(ZonedDateTime::now()));
        if has_particles {
            power::add_particles(&mut app);
        }
        configure(&mut app);
        Offscreen::new(app, size, seed)
    }
}

/// Waits for `thread`'s result. If that thread panicked, the panic resumes on the calling thread.
pub(super) fn join<T>(thread: JoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

pub(super) fn assemble(
    settings: Settings,
    loader: Loader,
    content: Content,
    gpu: OpenGpu,
    saves_power: bool,
) -> App {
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
        ))
        .add_plugins((MatrixRainPlugin { time_of_day: Some(ZonedDateTime::now) }, surface::plugin));
    if saves_power {
        app.add_plugins(PowerSavingPlugin);
    }
    app
}
