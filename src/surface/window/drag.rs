//! A borderless window is dragged from anywhere, and resized from its edges.

use bevy::{
    ecs::system::NonSendMarker,
    input::mouse::MouseButtonInput,
    math::CompassOctant,
    prelude::*,
    window::{SystemCursorIcon, WindowEvent},
    winit::WINIT_WINDOWS,
};

use super::WindowPlan;
use crate::platform;

/// In logical pixels.
const EDGE: f32 = 8.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, drag_window.run_if(|plan: Res<WindowPlan>| plan.is_windowed));
}

/// A press on this UI node never drags the window.
#[derive(Component, Default)]
pub struct BlocksDrag;

/// Reads messages rather than button state, because X11 loses the release after a drag (winit#2999).
fn drag_window(
    mut events: MessageReader<WindowEvent>,
    window: Single<(Entity, &mut Window)>,
    blockers: Query<(&ComputedNode, &UiGlobalTransform), With<BlocksDrag>>,
    mut cursor: Local<Vec2>,
    mut was_started: Local<bool>,
    _main_thread: NonSendMarker,
) {
    let (entity, mut window) = window.into_inner();
    let mut held_at = None;
    for event in events.read() {
        match event {
            WindowEvent::CursorMoved(moved) => *cursor = moved.position,
            WindowEvent::MouseButtonInput(MouseButtonInput { button: MouseButton::Left, state, .. }) => {
                held_at = state.is_pressed().then_some(*cursor);
                // A release that reaches us has missed the window manager, which would drag for ever.
                if std::mem::take(&mut *was_started) && !state.is_pressed() {
                    WINIT_WINDOWS.with_borrow(|windows| {
                        windows.get_window(entity).map(|native| platform::cancel_drag(native))
                    });
                }
            }
            _ => {}
        }
    }
    let is_free = |at: &Vec2| {
        !blockers.iter().any(|(node, place)| node.contains_point(*place, *at * window.scale_factor()))
    };
    if let Some(at) = held_at.filter(is_free) {
        *was_started = true;
        match edge_at(at, &window) {
            Some((direction, _)) => window.start_drag_resize(direction),
            None => window.start_drag_move(),
        }
    }
}

pub fn edge_at(cursor: Vec2, window: &Window) -> Option<(CompassOctant, SystemCursorIcon)> {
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
