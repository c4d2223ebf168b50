//! One glyph as the only thing in view. The simulation is stopped, and one of its streaks is posed by hand.

use std::ops::Range;

use bevy::prelude::*;
use matrix_rain::internals::{
    Depth, FOCAL_LENGTH, Fade, Glyph, Head, Opacity, Params, RainClock, RainSystems, Streak, Trail,
};

use super::frame::{Frame, Renderer};

/// A view this small has one and a half of the field's units to the pixel.
const UNITS_PER_PIXEL: f32 = 1.5;

pub struct Portrait {
    pub renderer: Renderer,
    streak: Entity,
    glyph: Entity,
    /// In pixels.
    pub cell: f32,
    /// In pixels, across and down.
    pub shift: f32,
    pub depth: f32,
    /// 0 makes it the head.
    pub rows_behind_head: f32,
    pub is_top_in_view: bool,
}

impl Portrait {
    pub fn new(settings: &str, cell: f32, side: u32) -> Self {
        let mut renderer = Renderer::new(settings, side, side);
        let app = &mut renderer.0.app;
        app.configure_sets(Update, RainSystems::All.run_if(|| false));
        let world = app.world_mut();
        let mut streaks: Vec<_> = world
            .query::<(Entity, &Trail)>()
            .iter(world)
            .map(|(streak, trail)| (trail.glyphs.front().copied(), streak))
            .collect();
        streaks.sort();
        let (glyph, streak) = streaks.pop().unwrap();
        for (_, other) in streaks {
            world.despawn(other);
        }
        let (glyph, mut trail) = (glyph.unwrap(), world.get_mut::<Trail>(streak).unwrap());
        (trail.glyphs, trail.end_row) = ([glyph].into(), 1);
        world.get_mut::<Fade>(glyph).unwrap().brightness = 1.0;
        Self {
            renderer,
            streak,
            glyph,
            cell,
            shift: 0.0,
            depth: 20.0,
            rows_behind_head: 50.0,
            is_top_in_view: false,
        }
    }

    pub fn of(&mut self, glyph: u16) -> Frame {
        let world = self.renderer.0.app.world_mut();
        let fall = world.resource::<RainClock>().now().fall;
        let mut params = world.query::<&mut Params>().single_mut(world).unwrap();
        let pixel = UNITS_PER_PIXEL * params.distance(self.depth) / FOCAL_LENGTH;
        params.cell = self.cell * pixel;
        let mut streak = world.get_mut::<Streak>(self.streak).unwrap();
        (streak.origin, streak.step, streak.is_born_in_view) =
            (Vec2::splat(self.shift * pixel), 0.1, self.is_top_in_view);
        streak.born.fall = fall - f64::from(self.rows_behind_head) * 0.1;
        world.entity_mut(self.streak).insert((Depth(self.depth), Opacity(1.0)));
        world.entity_mut(self.glyph).insert(Glyph(glyph)).remove::<Head>();
        if self.rows_behind_head == 0.0 {
            world.entity_mut(self.glyph).insert(Head);
        }
        self.renderer.at(0.0)
    }
}

/// Each glyph in turn, `cell` pixels high.
pub fn portraits(settings: &str, cell: f32, glyphs: Range<u16>) -> Vec<Frame> {
    let mut portrait = Portrait::new(settings, cell, (cell * 1.5) as u32);
    glyphs.map(|glyph| portrait.of(glyph)).collect()
}
