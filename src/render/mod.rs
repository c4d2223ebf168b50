//! Draws the rain. This module only reads the simulation.
//!
//! A small camera draws the light that a view's glyphs give off, and runs Bevy's bloom on it. The view's own
//! camera then draws the sharp scene in HDR, and adds the two into the surface. With no glow or other
//! effect to add, glyphs are drawn straight into the surface.

pub mod camera;
mod cells;
pub mod colors;
pub mod extract;
mod fade_times;
mod glow;
mod instance;
mod occlusion;
mod packing;
#[cfg(feature = "particles")]
mod particles;
mod passes;
mod pipelines;
pub mod progress;
mod scene_format;
mod texture;
mod uniforms;
mod upload;
pub mod view;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};

pub use fade_times::ShowFadeTimes;
pub use glow::{GlowQuality, GlowReuse};

use crate::writing::WritingSystems;

pub struct RainRenderPlugin;

impl Plugin for RainRenderPlugin {
    fn build(&self, app: &mut App) {
        app.configure_sets(Update, ViewSystems.after(WritingSystems))
            .add_plugins((
                view::plugin,
                glow::plugin,
                cells::plugin,
                fade_times::plugin,
                extract::plugin,
                texture::plugin,
            ))
            .add_plugins((scene_format::plugin, pipelines::plugin, passes::plugin, progress::plugin));
    }

    /// The particle systems are added here and not in `build`, so that Hanabi may be added before this
    /// plugin or after it.
    #[cfg(feature = "particles")]
    fn finish(&self, app: &mut App) {
        if app.is_plugin_added::<bevy_hanabi::HanabiPlugin>() {
            particles::add_systems(app);
        }
    }
}

/// The systems that update each view's cameras, and prepare what the render world will extract.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewSystems;

/// Present for an export that will be laid over other footage. The frame's alpha then holds only the backing
/// of the title, the message and the picture.
#[derive(Resource)]
pub struct TransparentBackground;

/// Present while frames are drawn only to compile the pipelines. Those frames leave the streaks out.
#[derive(Resource)]
pub struct WarmingUp;

/// The render schedule of a view's camera.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct ScenePasses;

/// The render schedule of a view's glow camera.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct GlowPasses;
