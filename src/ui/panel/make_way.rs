//! Moves the title, the picture and messages out from behind the open panel, so that the user can see them
//! while editing them.

use bevy::{
    camera::RenderTarget,
    prelude::*,
    window::{PrimaryWindow, WindowRef},
};

use super::frame::{self, Root};
use crate::{rain::field::Field, render::view::View, writing::Obscured};

pub fn follow_panel(
    panel: Query<(), With<Root>>,
    window: Single<(Entity, &Window), With<PrimaryWindow>>,
    scale: Res<UiScale>,
    views: Query<(&View, &RenderTarget)>,
    mut fields: Query<(Entity, &Field, &mut Obscured)>,
) {
    let (primary, window) = *window;
    let covered_pixels = frame::RIGHT_EDGE * scale.0 * window.scale_factor();
    let is_primary = |target: &RenderTarget| match target {
        RenderTarget::Window(WindowRef::Entity(shown)) => *shown == primary,
        _ => false,
    };
    let covered_view = if panel.is_empty() {
        None
    } else {
        views.iter().find(|(_, target)| is_primary(target)).map(|(view, _)| view)
    };
    for (entity, field, mut obscured) in &mut fields {
        // A field larger than the view spans monitors. Its middle is elsewhere, so its writing is not moved.
        let is_covered =
            covered_view.is_some_and(|view| view.field == entity && view.area.size().as_vec2() == field.size);
        obscured.set_if_neq(Obscured(if is_covered { covered_pixels } else { 0.0 }));
    }
}
