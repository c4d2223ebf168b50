//! The Settings and close buttons, which show while the mouse moves over the window.

use bevy::{
    picking::hover::Hovered,
    prelude::*,
    ui_widgets::{Activate, Button, observe},
};

use super::{
    TakesClicks, UpdateOverlays,
    panel::Panel,
    pointer::PointerActivity,
    theme::{self, BorderTone, Tone},
};
use crate::control::Request;

const HEIGHT: f32 = 34.0;
const INSET: f32 = 10.0;
const GAP: f32 = 6.0;
const SETTINGS_WIDTH: f32 = 96.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(UpdateOverlays, show_on_hover);
}

#[derive(Component, Clone, Copy, PartialEq)]
enum CornerButton {
    Close,
    Settings,
}

fn show_on_hover(
    mut commands: Commands,
    mut buttons: Query<(Entity, &CornerButton, &Hovered, &mut BorderTone)>,
    activity: Res<PointerActivity>,
    panel: Option<Res<Panel>>,
    windows: Query<&Window>,
) {
    // `mouse_pick_events` in bevy_picking's `input.rs` ignores `CursorLeft`, so `Hovered` stays true after
    // the pointer leaves the window. Tested by `the_corner_buttons_go_when_the_pointer_leaves_across_one`.
    let is_inside = windows.iter().any(|window| window.cursor_position().is_some());
    let is_in_use =
        activity.0.is_some() || (is_inside && buttons.iter().any(|(_, _, hovered, _)| hovered.get()));
    for (kind, is_wanted) in
        [(CornerButton::Close, is_in_use), (CornerButton::Settings, is_in_use && panel.is_none())]
    {
        match buttons.iter_mut().find(|(_, existing, ..)| **existing == kind) {
            Some((_, _, hovered, mut edge)) if is_wanted => {
                edge.set_if_neq(BorderTone(if hovered.get() { Tone::Accent } else { Tone::Line }));
            }
            Some((entity, ..)) => commands.entity(entity).despawn(),
            None if is_wanted => {
                commands.spawn(button(kind));
            }
            None => {}
        }
    }
}

fn button(kind: CornerButton) -> impl Bundle {
    let (label, request, right, width) = match kind {
        CornerButton::Close => ("×", Request::Close, INSET, HEIGHT),
        CornerButton::Settings => ("Settings", Request::OpenPanel, INSET + HEIGHT + GAP, SETTINGS_WIDTH),
    };
    let corner = Node {
        position_type: PositionType::Absolute,
        top: px(INSET),
        right: px(right),
        width: px(width),
        height: px(HEIGHT),
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        ..default()
    };
    (
        (kind, Button, TakesClicks, Hovered::default(), GlobalZIndex(1)),
        theme::card(corner),
        observe(move |_: On<Activate>, mut requests: MessageWriter<Request>| {
            requests.write(request.clone());
        }),
        children![theme::text(label, Tone::Text)],
    )
}
