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

/// The width of the border in which a press resizes the window, in logical pixels.
const EDGE_WIDTH: f32 = 8.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, drag_window.run_if(|plan: Res<WindowPlan>| plan.is_windowed));
}

/// A press on this UI node never drags the window.
#[derive(Component, Default)]
pub struct BlocksDrag;

/// Reads messages rather than button state, because X11 loses the release after a drag (winit#2999).
///
/// Tested by `the_window_drags_resizes_minimises_and_remembers_its_place`.
fn drag_window(
    mut events: MessageReader<WindowEvent>,
    window: Single<(Entity, &mut Window)>,
    blockers: Query<(&ComputedNode, &UiGlobalTransform), With<BlocksDrag>>,
    mut cursor: Local<Vec2>,
    mut has_started_drag: Local<bool>,
    _main_thread: NonSendMarker,
) {
    let (entity, mut window) = window.into_inner();
    // Where the left button went down in this frame, if it is still down.
    let mut held_at = None;
    for event in events.read() {
        match event {
            WindowEvent::CursorMoved(moved) => *cursor = moved.position,
            WindowEvent::MouseButtonInput(MouseButtonInput { button: MouseButton::Left, state, .. }) => {
                held_at = state.is_pressed().then_some(*cursor);
                let was_dragging = std::mem::take(&mut *has_started_drag);
                if was_dragging && !state.is_pressed() {
                    cancel_drag(entity);
                }
            }
            _ => {}
        }
    }
    let Some(position) = held_at else { return };
    let physical_position = position * window.scale_factor();
    if blockers.iter().any(|(node, transform)| node.contains_point(*transform, physical_position)) {
        return;
    }
    *has_started_drag = true;
    match edge_at(position, &window) {
        Some((direction, _)) => window.start_drag_resize(direction),
        None => window.start_drag_move(),
    }
}

/// If the button's release reaches us, the window manager has missed it and would drag for ever.
/// `drag_initiate` in winit's `x11/window.rs` starts a drag even when the button is already up.
///
/// Tested by `a_quick_click_does_not_stick_the_window_to_the_pointer`.
fn cancel_drag(window: Entity) {
    WINIT_WINDOWS.with_borrow(|natives| {
        if let Some(native) = natives.get_window(window) {
            platform::cancel_drag(native);
        }
    });
}

/// The edge or corner of `window` under `cursor`, and the cursor icon for it. `cursor` is in logical pixels.
pub fn edge_at(cursor: Vec2, window: &Window) -> Option<(CompassOctant, SystemCursorIcon)> {
    use {CompassOctant::*, SystemCursorIcon::*};
    // -1 at the left or top edge, 1 at the right or bottom edge, and 0 in between.
    let side =
        |along: f32, length: f32| i8::from(along >= length - EDGE_WIDTH) - i8::from(along < EDGE_WIDTH);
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
