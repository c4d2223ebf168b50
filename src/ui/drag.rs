//! A borderless window is dragged from anywhere, and resized from its edges.

use bevy::{
    math::CompassOctant,
    prelude::*,
    window::{SystemCursorIcon, WindowEvent},
};

use super::{OverlaySystems, Solid};
use crate::display::DisplayMode;

/// In logical pixels.
const EDGE: f32 = 8.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        drag_window.run_if(resource_equals(DisplayMode::Windowed)).in_set(OverlaySystems),
    );
}

/// Reads messages rather than button state, because X11 loses the release after a drag (winit#2999).
fn drag_window(
    mut events: MessageReader<WindowEvent>,
    mut window: Single<&mut Window>,
    solids: Query<(&ComputedNode, &UiGlobalTransform), With<Solid>>,
    mut cursor: Local<Vec2>,
) {
    for event in events.read() {
        match event {
            WindowEvent::CursorMoved(moved) => *cursor = moved.position,
            WindowEvent::MouseButtonInput(press)
                if press.button == MouseButton::Left && press.state.is_pressed() =>
            {
                let physical = *cursor * window.scale_factor();
                if solids.iter().any(|(node, transform)| node.contains_point(*transform, physical)) {
                    continue;
                }
                match edge_at(*cursor, &window) {
                    Some((direction, _)) => window.start_drag_resize(direction),
                    None => window.start_drag_move(),
                }
            }
            _ => {}
        }
    }
}

pub(super) fn edge_at(cursor: Vec2, window: &Window) -> Option<(CompassOctant, SystemCursorIcon)> {
    use {CompassOctant::*, SystemCursorIcon::*};
    let side = |along: f32, length: f32| i8::from(along >= length - EDGE) - i8::from(along < EDGE);
    Some(match (side(cursor.x, window.width()), side(cursor.y, window.height())) {
        (0, -1) => (North, NsResize),
        (0, 1) => (South, NsResize),
        (-1, 0) => (West, EwResize),
        (1, 0) => (East, EwResize),
        (-1, -1) => (NorthWest, NwseResize),
        (1, 1) => (SouthEast, NwseResize),
        (1, -1) => (NorthEast, NeswResize),
        (-1, 1) => (SouthWest, NeswResize),
        _ => return None,
    })
}
