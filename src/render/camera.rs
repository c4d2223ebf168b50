//! The camera: projects a point of the world to its place on screen, in the field's units.

use std::f64::consts::TAU;

use bevy::prelude::*;

use crate::rain::{
    clock::RainClock,
    params::{FOCAL_LENGTH, Params},
    zoom::Depth,
};

/// The periods of the camera's wandering: from side to side, up and down, and round its axis.
const WANDER_SECONDS: [f64; 3] = [47.0, 71.0, 59.0];

/// A field's camera at one moment.
#[derive(Clone, Copy)]
pub struct Projector<'a> {
    params: &'a Params,
    pub camera_to_world: Mat3,
}

/// A cell as the camera sees it, in the field's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projected {
    pub centre: Vec2,
    pub height: f32,
}

impl<'a> Projector<'a> {
    pub fn new(params: &'a Params, clock: &RainClock) -> Self {
        let sway = |seconds: f64| {
            // A loop must hold a whole number of cycles.
            let cycle = clock.period.map_or(seconds, |period| period / (period / seconds).round().max(1.0));
            // A shortened cycle swings less far, so that the camera moves no faster.
            let amplitude = (cycle / seconds).min(1.0);
            let angle = clock.elapsed.as_secs_f64() / cycle * TAU;
            (angle.sin() * amplitude) as f32
        };
        Self { params, camera_to_world: params.aim.camera_to_world(WANDER_SECONDS.map(sway).into()) }
    }

    pub fn project(&self, position: Vec2, depth: Depth) -> Projected {
        self.project_at(position, self.params.distance(depth.0))
    }

    pub(super) fn project_at(&self, position: Vec2, distance: f32) -> Projected {
        let in_camera = self.camera_to_world.transpose() * position.extend(distance);
        let scale = FOCAL_LENGTH / in_camera.z;
        Projected { centre: in_camera.xy() * scale, height: self.params.cell * scale }
    }
}

/// How far out of focus a streak is: the radius of its blur, in cells.
pub(super) fn blur_at(depth: Depth, params: &Params, depth_of_field: f32) -> f32 {
    /// The greatest blur in front of the focus and behind it, in cells.
    const MOST_IN_FRONT: f32 = 0.24;
    const MOST_BEHIND: f32 = 0.3;
    /// The depth that is in focus when `nearness` is 0, and when it is 1.
    const FAR_FOCUS_DEPTH: f32 = 42.0;
    const NEAR_FOCUS_DEPTH: f32 = 19.0;
    let focus_distance = params.distance(FAR_FOCUS_DEPTH.lerp(NEAR_FOCUS_DEPTH, params.nearness));
    let ratio = params.distance(depth.0) / focus_distance;
    let full_blur =
        if ratio < 1.0 { MOST_IN_FRONT * (1.0 - ratio) } else { MOST_BEHIND * (1.0 - ratio.recip()).powi(2) };
    depth_of_field * full_blur
}
