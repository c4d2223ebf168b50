//! The close button that a borderless window shows while the mouse is over it.

use bevy::{
    picking::hover::Hovered,
    prelude::*,
    ui_widgets::{Activate, Button, observe},
};

use super::{OverlaySystems, Solid, pointer::PointerActivity, theme};
use crate::{control::Request, surface::window::WindowPlan};

const SIDE: f32 = 34.0;
const INSET: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show_on_hover.in_set(OverlaySystems));
}

#[derive(Component)]
struct CloseButton;

fn show_on_hover(
    mut commands: Commands,
    shown: Option<Single<(Entity, &Hovered, &mut BorderColor), With<CloseButton>>>,
    activity: Res<PointerActivity>,
    plan: Res<WindowPlan>,
) {
    let is_windowed = plan.is_windowed;
    match shown.map(Single::into_inner) {
        Some((_, hovered, mut border)) if is_windowed && (activity.0.is_some() || hovered.get()) => {
            border.set_if_neq(BorderColor::all(if hovered.get() { theme::ACCENT } else { theme::LINE }));
        }
        Some((button, ..)) => commands.entity(button).despawn(),
        None if is_windowed && activity.0.is_some() => _ = commands.spawn(button()),
        None => {}
    }
}

fn button() -> impl Bundle {
    let corner = Node {
        position_type: PositionType::Absolute,
        top: px(INSET),
        right: px(INSET),
        width: px(SIDE),
        height: px(SIDE),
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        ..default()
    };
    (
        (CloseButton, Button, Solid, Hovered::default(), GlobalZIndex(1)),
        theme::card(corner),
        observe(|_: On<Activate>, mut requests: MessageWriter<Request>| _ = requests.write(Request::Quit)),
        children![theme::text("×", theme::TEXT)],
    )
}
