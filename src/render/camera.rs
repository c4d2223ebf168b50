//! The camera: where a point of the world lands in the picture of its field.

use bevy::prelude::*;

use crate::rain::{
    params::{FOCAL_LENGTH, Params},
    zoom::Depth,
};

/// A cell as the camera sees it, in the field's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projected {
    pub centre: Vec2,
    pub height: f32,
}

pub fn project(position: Vec2, depth: Depth, params: &Params) -> Projected {
    let scale = FOCAL_LENGTH / params.distance(depth.0);
    Projected { centre: position * scale, height: params.cell * scale }
}
