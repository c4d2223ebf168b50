//! The simulation. It knows no window, GPU or asset.
//!
//! Everything about a streak follows from its birth and the clock, so one seed gives the same
//! rain at any frame rate, and any moment can be reached without drawing those before it.

mod births;
pub mod clock;
mod conception;
mod cycle;
pub mod fade;
pub mod field;
pub mod glyph;
pub mod message;
mod spawn;
pub mod stage;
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
            .add_plugins((clock::plugin, glyph::plugin, message::plugin));
    }
}

/// These run while paused too: the clock stands still, but resizing and settings still apply.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RainSystems {
    All,
    Clock,
    Spawn,
    Age,
}

/// Gives the same numbers on every platform.
type Dice = Xoshiro128PlusPlus;

/// An independent stream of chance for each `purpose` under one `seed`.
fn dice(seed: u64, purpose: i64) -> Dice {
    const ODD_MIXER: u64 = 0xD1B5_4A32_D192_ED03;
    Dice::seed_from_u64(seed.rotate_left(32) ^ (purpose as u64).wrapping_mul(ODD_MIXER))
}
