//! Which way the camera faces, and how far it wanders from that direction.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::frustum::Frustum;
use crate::settings::Settings;

/// The greatest yaw, pitch and roll that wandering adds, in degrees, at `wander` 100.
const MOST_WANDER: Vec3 = Vec3::new(8.0, 4.5, 4.0);
/// No edge of the view may look up or down more steeply than this angle, because the rain has no end in
/// those directions.
const STEEPEST_DEGREES: f32 = 75.0;

/// Angles are in radians. The camera's x is right, its y down, and it looks along z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    pitch: f32,
    slant: f32,
    /// The greatest yaw, pitch and roll that wandering adds.
    wander: Vec3,
    /// Half the size of the rectangle that the camera sees, at a distance of 1 along its axis.
    half_window: Vec2,
}

/// All that the camera can see, wherever it wanders.
pub(super) struct Coverage {
    pub frustum: Frustum,
    /// The area of the frustum's window, at a distance of 1.
    pub area: f32,
    /// The window's mean height, measured in the direction that the rain falls.
    pub height: f32,
}

impl Aim {
    pub fn new(settings: &Settings, half_window: Vec2) -> Self {
        let slant = settings.slant.to_radians();
        // The far ends of a very wide view would swing far, so such a view wanders less.
        let short = half_window.min_element();
        let long = half_window.max_element();
        let damping = Vec2::splat(1.6 / (1.0 + long * long)).extend(2.0 * short / long).min(Vec3::ONE);
        let wander = MOST_WANDER.map(f32::to_radians) * damping * settings.wander / 100.0;
        let half_height = half_window.dot(Vec2::new(slant.sin(), slant.cos()).abs());
        let pitch_limit =
            (STEEPEST_DEGREES.to_radians() - half_height.atan() - wander.element_sum()).max(0.0);
        Self {
            pitch: settings.pitch.to_radians().clamp(-pitch_limit, pitch_limit),
            slant,
            wander,
            half_window,
        }
    }

    /// The camera's rotation. `sway` is how far the yaw, pitch and roll have wandered, each from -1 to 1.
    pub fn camera_to_world(&self, sway: Vec3) -> Mat3 {
        self.base_rotation() * self.wander_rotation(sway)
    }

    pub fn is_upside_down(&self) -> bool {
        self.slant.cos() < -1e-3
    }

    pub(super) fn coverage(&self) -> Coverage {
        let on_window = |ray: Vec3| ray.xy() / ray.z;
        // The window includes the point that the zoom heads for, so a streak that has left never returns.
        let ahead = on_window(self.base_rotation().transpose() * Vec3::Z);
        let mut window = Rect::from_corners(ahead, ahead);
        // Every combination of -1, 0 and 1 for the yaw, pitch and roll.
        for index in 0..27 {
            let sway = Vec3::new((index % 3) as f32, (index / 3 % 3) as f32, (index / 9) as f32) - 1.0;
            for corner in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
                let ray = self.wander_rotation(sway) * (corner * self.half_window).extend(1.0);
                window = window.union_point(on_window(ray));
            }
        }
        let area = window.size().element_product();
        let across_rain = Vec2::new(self.slant.cos(), self.slant.sin()).abs();
        let width = window.size().dot(across_rain);
        Coverage { frustum: Frustum::new(window, self.base_rotation()), area, height: area / width }
    }

    /// The camera's rotation without any wandering.
    fn base_rotation(&self) -> Mat3 {
        Mat3::from_rotation_x(self.pitch) * Mat3::from_rotation_z(self.slant)
    }

    fn wander_rotation(&self, sway: Vec3) -> Mat3 {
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
                    let seen = aim.coverage().frustum.along(ray.x, ray.z, 0.01);
                    assert!(
                        ray.z > 0.0 && seen.is_some_and(|seen| seen.contains(&ray.y)),
                        "{half_window} {pitch} {slant}"
                    );
                }
            }
        }
    }
}
