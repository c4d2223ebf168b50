//! A field is one volume of rain. Positions on screen are measured in the field's units: pixels of a
//! 1920x1080 screen, from the centre, with y downwards.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(super) const REFERENCE_AREA: f32 = 1920.0 * 1080.0;
/// Glyphs stop shrinking at 1280x720, to stay legible. Smaller views get fewer streaks instead.
const SMALLEST_SCALE: f32 = 720.0 / 1080.0;

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub seed: u64,
    /// In physical pixels.
    pub size: Vec2,
    /// Physical pixels for each of the field's units.
    pub scale: f32,
}

/// The field that a streak belongs to.
#[derive(Component)]
#[relationship(relationship_target = Streaks)]
pub struct StreakOf(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = StreakOf, linked_spawn)]
pub struct Streaks(Vec<Entity>);

impl Field {
    /// A field that fills one screen of `size`.
    pub fn new(seed: u64, size: UVec2) -> Self {
        Self::spanning(seed, size, size)
    }

    /// A field of `size` whose rain is as dense as it would be on `screen` alone.
    pub fn spanning(seed: u64, size: UVec2, screen: UVec2) -> Self {
        let scale = (screen.as_vec2().element_product() / REFERENCE_AREA).sqrt().max(SMALLEST_SCALE);
        Self { seed, size: size.as_vec2(), scale }
    }

    /// Half of the width and the height, in the field's units.
    pub fn half_extent(&self) -> Vec2 {
        self.size / self.scale / 2.0
    }
}
