//! The simulation, in world space. It knows no window, GPU or asset.
//!
//! Everything about a streak follows from its birth and the clock, so one seed gives the same
//! rain at any frame rate, and any moment can be reached without drawing those before it.

pub mod aim;
pub mod births;
pub mod clock;
pub mod fade;
pub mod field;
pub mod frustum;
pub mod glyph;
pub mod opening;
pub mod params;
mod placement;
mod repeat;
mod spawn;
pub mod streak;
pub mod trail;
pub mod zoom;

use bevy::prelude::*;
use rand::{SeedableRng, rngs::Xoshiro128PlusPlus};

pub struct RainPlugin;

impl Plugin for RainPlugin {
    fn build(&self, app: &mut App) {
        use RainSystems::*;
        app.configure_sets(Update, (Clock, Spawn, Age).chain().in_set(All))
            .add_plugins((spawn::SpawnPlugin, fade::FadePlugin, zoom::ZoomPlugin))
            .add_plugins((clock::plugin, glyph::plugin))
            .init_resource::<opening::Opening>()
            .add_systems(Update, opening::follow_clock.in_set(Age));
    }
}

/// These systems run while the rain is paused too: the clock stands still, but resizing and settings
/// still apply.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RainSystems {
    /// Contains the three sets below, which run in order.
    All,
    /// Advances the `RainClock`.
    Clock,
    /// Spawns and despawns streaks and their glyphs.
    Spawn,
    /// Brings depths, fades, mutations and the opening up to the clock's time.
    Age,
}

/// An independent generator for each `purpose` under one `seed`. Every platform draws the same numbers.
pub fn seeded_rng(seed: u64, purpose: i64) -> Xoshiro128PlusPlus {
    const ODD_MIXER: u64 = 0xD1B5_4A32_D192_ED03;
    Xoshiro128PlusPlus::seed_from_u64(seed.rotate_left(32) ^ (purpose as u64).wrapping_mul(ODD_MIXER))
}
