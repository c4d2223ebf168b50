//! The mouse on a borderless window: drag from anywhere, resize from the edges, hide when still.

use std::time::{Duration, Instant};

use bevy::{
    math::CompassOctant,
    prelude::*,
    window::{CursorIcon, CursorOptions, RequestRedraw, SystemCursorIcon, WindowEvent},
};

use super::{OverlaySystems, Solid, panel::Panel};
use crate::display::DisplayMode;

/// In logical pixels.
const EDGE: f32 = 8.0;
const STILL_AFTER: Duration = Duration::from_secs(2);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PointerActivity>().add_systems(
        Update,
        (drag_window.run_if(resource_equals(DisplayMode::Windowed)), show_cursor).in_set(OverlaySystems),
    );
}

/// When the mouse last moved over a window, unless it has since left or come to rest.
#[derive(Resource, Default)]
pub(super) struct PointerActivity(pub Option<Instant>);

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

fn edge_at(cursor: Vec2, window: &Window) -> Option<(CompassOctant, SystemCursorIcon)> {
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

fn show_cursor(
    mut commands: Commands,
    mut events: MessageReader<WindowEvent>,
    mut windows: Query<(Entity, &Window, &mut CursorOptions, Option<&CursorIcon>)>,
    mut activity: ResMut<PointerActivity>,
    mode: Res<DisplayMode>,
    panel: Option<Res<Panel>>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    for event in events.read() {
        match event {
            WindowEvent::CursorMoved(_) => activity.0 = Some(Instant::now()),
            WindowEvent::CursorLeft(_) => activity.0 = None,
            _ => {}
        }
    }
    activity.0 = activity.0.filter(|moved| moved.elapsed() < STILL_AFTER);
    if activity.0.is_some() {
        redraw.write(RequestRedraw);
    }
    for (entity, window, mut options, shown_icon) in &mut windows {
        options
            .reborrow()
            .map_unchanged(|options| &mut options.visible)
            .set_if_neq(activity.0.is_some() || panel.is_some());
        let edge = window
            .cursor_position()
            .filter(|_| *mode == DisplayMode::Windowed)
            .and_then(|cursor| edge_at(cursor, window));
        let icon = CursorIcon::System(edge.map_or(SystemCursorIcon::Default, |(_, icon)| icon));
        if shown_icon != Some(&icon) {
            commands.entity(entity).try_insert(icon);
        }
    }
}
