//! The part of the world that the camera can see, which is all that is simulated.
//!
//! The eye is at the origin. x is to the right, y is the way the rain falls, and z is ahead.

use std::ops::Range;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frustum {
    /// The normals of the four side planes, pointing inwards.
    sides: [Vec3; 4],
    /// The least and the greatest visible x, at a z of 1.
    left: f32,
    right: f32,
}

impl Frustum {
    /// `window` is the rectangle that the camera sees, at a distance of 1 along its axis.
    pub fn new(window: Rect, camera_to_world: Mat3) -> Self {
        let Rect { min, max } = window;
        let sides =
            [vec3(1.0, 0.0, -min.x), vec3(-1.0, 0.0, max.x), vec3(0.0, 1.0, -min.y), vec3(0.0, -1.0, max.y)];
        let corners = [min, max, vec2(min.x, max.y), vec2(max.x, min.y)];
        let corner_rays = corners.map(|corner| camera_to_world * corner.extend(1.0));
        let slopes = corner_rays.map(|ray| ray.x / ray.z);
        Self {
            sides: sides.map(|side| camera_to_world * side.normalize()),
            left: slopes.into_iter().fold(f32::MAX, f32::min),
            right: slopes.into_iter().fold(f32::MIN, f32::max),
        }
    }

    /// The range of x in which a column at `distance` passes through the view.
    pub fn across(&self, distance: f32) -> Range<f32> {
        self.left * distance..self.right * distance
    }

    /// The range of y in which a ball of `radius` touches the view, as it moves down the column at `x`
    /// and `distance`. `None` if the ball never touches the view.
    pub fn along(&self, x: f32, distance: f32, radius: f32) -> Option<Range<f32>> {
        let mut seen = f32::MIN..f32::MAX;
        for side in self.sides {
            // A side that is parallel to the fall gives an infinite limit, which keeps all or nothing.
            let limit = -(radius + side.x * x + side.z * distance) / side.y;
            if side.y.is_sign_positive() {
                seen.start = seen.start.max(limit);
            } else {
                seen.end = seen.end.min(limit);
            }
        }
        if seen.is_empty() { None } else { Some(seen) }
    }

    /// The distance at which the zoom carries a column out of the side of the view.
    pub fn exit_distance(&self, x: f32) -> f32 {
        let side_slope = if x < 0.0 { self.left } else { self.right };
        x / side_slope
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_is_seen_from_edge_to_edge_or_not_at_all() {
        let level = Frustum::new(Rect::new(-1.0, -0.5, 1.0, 0.5), Mat3::IDENTITY);
        assert_eq!(level.across(10.0), -10.0..10.0);
        assert_eq!(level.along(3.0, 10.0, 0.0), Some(-5.0..5.0));
        assert_eq!([-10.5, 10.5].map(|x| level.along(x, 10.0, 0.0)), [None, None]);
        assert!(level.along(10.5, 10.0, 1.0).is_some());
    }

    #[test]
    fn a_rolled_view_sees_less_of_the_columns_in_its_corners() {
        let diamond =
            Frustum::new(Rect::new(-1.0, -1.0, 1.0, 1.0), Mat3::from_rotation_z(45f32.to_radians()));
        let length = |x| diamond.along(x, 1.0, 0.0).map_or(0.0, |seen| seen.end - seen.start);
        assert!((length(0.0) - 2.83).abs() < 0.01 && (length(1.0) - 0.83).abs() < 0.01 && length(1.5) == 0.0);
    }
}
