//! Keeps the full-screen saver in front, with the keyboard focus.

use bevy::{
    ecs::system::NonSendMarker,
    prelude::*,
    window::{PrimaryWindow, WindowLevel},
    winit::WINIT_WINDOWS,
};

use crate::platform;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(First, (claim_focus, stay_on_top));
}

/// Asks for the focus once for each primary window, since a window that starts hidden does not always get
/// the focus when it is shown. `set_visible` in winit's `x11/window.rs`, for one, only maps and raises it.
fn claim_focus(
    primary: Single<(Entity, &Window), With<PrimaryWindow>>,
    mut claimed: Local<Option<Entity>>,
    _main_thread: NonSendMarker,
) {
    let (entity, window) = *primary;
    if window.visible && *claimed != Some(entity) {
        *claimed = Some(entity);
        WINIT_WINDOWS.with_borrow(|natives| {
            if let Some(native) = natives.get_window(entity) {
                platform::focus(native);
            }
        });
    }
}

/// Puts each window on top only once it is visible, because a window that starts on top does not get the focus.
fn stay_on_top(mut windows: Query<&mut Window>) {
    for mut window in &mut windows {
        if window.visible && window.window_level != WindowLevel::AlwaysOnTop {
            window.window_level = WindowLevel::AlwaysOnTop;
        }
    }
}
