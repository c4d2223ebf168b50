//! Which way the camera faces, and how far it wanders from that.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::frustum::Frustum;
use crate::settings::Settings;

/// At `wander` 100, in degrees: to the side, up or down, and round the camera's axis.
const MOST_WANDER: Vec3 = Vec3::new(8.0, 4.5, 4.0);
/// No edge of the view may look more steeply than this along the rain, where it has no end.
const STEEPEST_DEGREES: f32 = 75.0;

/// Angles are in radians. The camera's x is right, its y down, and it looks along z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    pitch: f32,
    slant: f32,
    wander: Vec3,
    /// Half of what the camera sees, at one unit along its axis.
    half_window: Vec2,
}

impl Aim {
    pub fn new(settings: &Settings, half_window: Vec2) -> Self {
        let slant = settings.slant.to_radians();
        // The far ends of a very wide view would swing far, so such a view turns less.
        let (short, long) = (half_window.min_element(), half_window.max_element());
        let calm = Vec2::splat(1.6 / (1.0 + long * long)).extend(2.0 * short / long).min(Vec3::ONE);
        let wander = MOST_WANDER.map(f32::to_radians) * calm * settings.wander / 100.0;
        let half_height = half_window.dot(Vec2::new(slant.sin(), slant.cos()).abs());
        let room = (STEEPEST_DEGREES.to_radians() - half_height.atan() - wander.element_sum()).max(0.0);
        Self { pitch: settings.pitch.to_radians().clamp(-room, room), slant, wander, half_window }
    }

    /// Each part of `sway`, from -1 to 1, is how far that turn has wandered.
    pub fn camera_to_world(&self, sway: Vec3) -> Mat3 {
        self.steady() * self.turn(sway)
    }

    pub fn is_upside_down(&self) -> bool {
        self.slant.cos() < -1e-3
    }

    /// What the camera can see wherever it wanders, and that window's area and mean height along the rain.
    pub(super) fn frustum(&self) -> (Frustum, f32, f32) {
        let on_window = |ray: Vec3| ray.xy() / ray.z;
        let signs = (0..27)
            .map(|index| Vec3::new((index % 3) as f32, (index / 3 % 3) as f32, (index / 9) as f32) - 1.0);
        let corners = [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)];
        let seen = signs.flat_map(|sway| {
            corners.map(|corner| on_window(self.turn(sway) * (corner * self.half_window).extend(1.0)))
        });
        // With the point that the zoom heads for inside it, nothing that has left ever comes back.
        let ahead = on_window(self.steady().transpose() * Vec3::Z);
        let window = seen.fold(Rect::from_corners(ahead, ahead), |window, point| window.union_point(point));
        let (size, across) = (window.size(), Vec2::new(self.slant.cos(), self.slant.sin()).abs());
        (
            Frustum::new(window, self.steady()),
            size.element_product(),
            size.element_product() / size.dot(across),
        )
    }

    fn steady(&self) -> Mat3 {
        Mat3::from_rotation_x(self.pitch) * Mat3::from_rotation_z(self.slant)
    }

    fn turn(&self, sway: Vec3) -> Mat3 {
        let Vec3 { x: yaw, y: pitch, z: roll } = self.wander * sway;
        Mat3::from_euler(EulerRot::YXZ, yaw, pitch, roll)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_the_camera_sees_is_simulated_however_it_turns() {
        for half_window in [vec2(0.74, 0.41), vec2(0.41, 0.74), vec2(4.4, 0.41), vec2(0.07, 2.5)] {
            for (pitch, slant) in [(0.0, 0.0), (35.0, 0.0), (-35.0, 45.0), (20.0, 90.0), (-10.0, 180.0)] {
                let aim = Aim::new(&Settings { pitch, slant, wander: 100.0, ..default() }, half_window);
                for step in 0..200 {
                    let wave = |rate: f32| (step as f32 * rate).sin();
                    let corner = vec2(wave(0.7), wave(1.1)).signum() * half_window;
                    let ray = aim.camera_to_world(vec3(wave(1.0), wave(2.3), wave(3.7))) * corner.extend(1.0);
                    let seen = aim.frustum().0.along(ray.x, ray.z, 0.01);
                    assert!(
                        ray.z > 0.0 && seen.is_some_and(|seen| seen.contains(&ray.y)),
                        "{half_window} {pitch} {slant}"
                    );
                }
            }
        }
    }
}
