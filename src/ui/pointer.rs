//! Hides the cursor when the mouse is still, and shows a resize arrow at the window's edges.

use std::time::{Duration, Instant};

use bevy::{
    prelude::*,
    window::{CursorIcon, CursorOptions, RequestRedraw, SystemCursorIcon, WindowEvent},
};

use super::{UpdateOverlays, panel::Panel};
use crate::surface::window::{WindowPlan, drag::edge_at};

/// The mouse counts as still after this long without a move.
const STILL_AFTER: Duration = Duration::from_secs(2);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PointerActivity>().add_systems(UpdateOverlays, show_cursor);
}

/// When the mouse last moved over a window. `None` if the mouse has since left or become still.
#[derive(Resource, Default)]
pub(super) struct PointerActivity(pub Option<Instant>);

fn show_cursor(
    mut commands: Commands,
    mut events: MessageReader<WindowEvent>,
    mut windows: Query<(Entity, &Window, &mut CursorOptions, Option<&CursorIcon>)>,
    mut activity: ResMut<PointerActivity>,
    plan: Res<WindowPlan>,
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
    activity.0.take_if(|last_move| last_move.elapsed() >= STILL_AFTER);
    if activity.0.is_some() {
        // Frames must keep running, even while the rain is paused, until it is time to hide the cursor.
        redraw.write(RequestRedraw);
    }
    let is_visible = activity.0.is_some() || panel.is_some();
    for (entity, window, options, shown_icon) in &mut windows {
        options.map_unchanged(|options| &mut options.visible).set_if_neq(is_visible);
        let edge = match window.cursor_position() {
            Some(cursor) if plan.is_windowed => edge_at(cursor, window),
            _ => None,
        };
        let icon = CursorIcon::System(edge.map_or(SystemCursorIcon::Default, |(_, icon)| icon));
        if shown_icon != Some(&icon) {
            commands.entity(entity).try_insert(icon);
        }
    }
}
