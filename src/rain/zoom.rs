//! The endless zoom. There is no camera position to wrap: each streak's depth runs down from
//! its birth, and new streaks keep arriving in the distance.

use bevy::prelude::*;

use super::{
    RainSystems,
    clock::RainClock,
    field::StreakOf,
    params::Params,
    streak::{FAR, Streak},
};
use crate::settings::choices::Layout;

/// The share of its brightness that a streak keeps at the greatest depth.
const FAR_BRIGHTNESS: f32 = 0.17;
/// Streaks this near are not dimmed at all.
const UNDIMMED_DEPTH: f32 = 28.0;

pub struct ZoomPlugin;

impl Plugin for ZoomPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(Update, approach_streaks.in_set(RainSystems::Age));
    }
}

/// A streak's depth: from 100, far, to 0, at the camera.
#[derive(Component, Clone, Copy)]
pub struct Depth(pub f32);

/// A streak's opacity, from 0 to 1: see [`Streak::opacity`].
#[derive(Component, Clone, Copy)]
pub struct Opacity(pub f32);

impl Depth {
    /// The share of its brightness that a streak keeps at this depth.
    pub fn dimming(self, params: &Params) -> f32 {
        if params.layout == Layout::Flat {
            return 1.0;
        }
        // With more nearness, distant streaks dim sooner, as if in fog.
        let closeness = ((FAR - self.0) / (FAR - UNDIMMED_DEPTH + 8.0 * params.nearness)).clamp(0.0, 1.0);
        FAR_BRIGHTNESS.lerp(1.0, closeness.powf(1.25 + 0.5 * params.nearness))
    }
}

fn approach_streaks(
    mut streaks: Query<(&Streak, &StreakOf, &mut Depth, &mut Opacity)>,
    fields: Query<&Params>,
    clock: Res<RainClock>,
) {
    let now = clock.now();
    for (streak, field, mut depth, mut opacity) in &mut streaks {
        let Ok(params) = fields.get(field.0) else { continue };
        depth.0 = streak.depth(&now, params);
        opacity.0 = streak.opacity(&now, params);
    }
}
