//! The cursor hides when still, and shows an arrow at the window's edges.

use std::time::{Duration, Instant};

use bevy::{
    prelude::*,
    window::{CursorIcon, CursorOptions, RequestRedraw, SystemCursorIcon, WindowEvent},
};

use super::{UpdateOverlays, panel::Panel};
use crate::surface::window::{WindowPlan, drag::edge_at};

const STILL_AFTER: Duration = Duration::from_secs(2);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PointerActivity>().add_systems(UpdateOverlays, show_cursor);
}

/// When the mouse last moved over a window, unless it has since left or come to rest.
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
    activity.0 = activity.0.filter(|moved| moved.elapsed() < STILL_AFTER);
    if activity.0.is_some() {
        redraw.write(RequestRedraw);
    }
    for (entity, window, mut options, shown_icon) in &mut windows {
        options
            .reborrow()
            .map_unchanged(|options| &mut options.visible)
            .set_if_neq(activity.0.is_some() || panel.is_some());
        let edge =
            window.cursor_position().filter(|_| plan.is_windowed).and_then(|cursor| edge_at(cursor, window));
        let icon = CursorIcon::System(edge.map_or(SystemCursorIcon::Default, |(_, icon)| icon));
        if shown_icon != Some(&icon) {
            commands.entity(entity).try_insert(icon);
        }
    }
}
