//! Glyphs fade to black once they are far enough behind the head.

use bevy::prelude::*;

use super::{RainSystems, clock::RainClock};
use crate::settings::Settings;

pub struct FadePlugin;

impl Plugin for FadePlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(Update, fade_glyphs.in_set(RainSystems::Age));
    }
}

#[derive(Component)]
pub struct Fade {
    /// The fall total at which the fade starts.
    starts: f64,
    /// From 1 to 0. It scales the displayed (sRGB) value: linear in light would look like a
    /// hold and a sudden drop.
    pub brightness: f32,
}

impl Fade {
    pub(super) fn starting_at(starts: f64) -> Self {
        Self { starts, brightness: 1.0 }
    }
}

fn fade_glyphs(mut fades: Query<&mut Fade>, clock: Res<RainClock>, settings: Res<Settings>) {
    let (fall, per_fall) = (clock.now().fall, 1.0 / (settings.fade * settings.speed));
    fades.iter_mut().for_each(|mut fade| {
        let fade = fade.bypass_change_detection();
        fade.brightness = (1.0 - (fall - fade.starts) as f32 * per_fall).clamp(0.0, 1.0);
    });
}
