//! Glyphs fade to black once they are far enough behind the head.

use bevy::prelude::*;

use super::{RainSystems, clock::RainClock};

pub struct FadePlugin;

impl Plugin for FadePlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(Update, fade_glyphs.in_set(RainSystems::Age));
    }
}

#[derive(Component)]
pub struct Fade {
    /// The fall total at which the fade starts.
    start_fall: f64,
    /// From 1 to 0. It scales the displayed (sRGB) value, because a fade that is linear in light looks
    /// like a hold and then a sudden drop.
    pub brightness: f32,
}

impl Fade {
    pub(super) fn new(start_fall: f64) -> Self {
        Self { start_fall, brightness: 1.0 }
    }
}

fn fade_glyphs(mut fades: Query<&mut Fade>, clock: Res<RainClock>) {
    let now = clock.now();
    let pace = clock.fading_pace();
    for mut table in fades.contiguous_iter_mut().into_iter().flatten() {
        // No system watches `Fade` for changes, and marking them would double the cost of this loop.
        for fade in table.bypass_change_detection() {
            let faded = if fade.start_fall >= pace.since_fall {
                (now.fall - fade.start_fall) * pace.fades_per_fall
            } else {
                // The rates have changed during this fade, so its start must be looked up.
                now.fades - clock.totals_when(|totals| totals.fall, fade.start_fall).fades
            };
            fade.brightness = (1.0 - faded as f32).clamp(0.0, 1.0);
        }
    }
}
