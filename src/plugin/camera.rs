//! A camera that has a field of rain to itself.

use bevy::prelude::*;

use crate::{
    rain::{RainSystems, field::Field},
    render::view::View,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, fit_to_target.before(RainSystems::All));
}

/// Fills its `RenderTarget` with rain: the primary window, unless you give it another window or an image.
///
/// It draws nothing else, and its `Camera::order` is -1, so that an image is ready before your own cameras show it.
/// For a camera of yours to draw over the rain in one window, give that camera a clear color of `Color::NONE` and
/// a `CameraOutputMode::Write` that blends.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(View::whole(Entity::PLACEHOLDER, UVec2::ONE))]
pub struct RainCamera {
    /// The same seed gives the same rain.
    pub seed: u64,
}

fn fit_to_target(
    mut commands: Commands,
    mut cameras: Query<(Entity, &RainCamera, &Camera, &mut View, Option<&Field>)>,
) {
    for (entity, rain_camera, camera, mut view, field) in &mut cameras {
        // Bevy measures a target at the end of a camera's first frame. A minimised window has no size.
        let Some(size) = camera.physical_target_size().filter(|size| size.min_element() > 0) else {
            continue;
        };
        let fitting = Field::new(rain_camera.seed, size);
        if field != Some(&fitting) {
            commands.entity(entity).insert(fitting);
        }
        view.set_if_neq(View::whole(entity, size));
    }
}
