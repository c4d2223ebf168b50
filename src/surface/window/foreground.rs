//! Keeps the full-screen saver in front, with the keyboard.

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

/// A window that starts hidden is not always given the keyboard when it shows.
fn claim_focus(
    primary: Single<(Entity, &Window), With<PrimaryWindow>>,
    mut claimed: Local<Option<Entity>>,
    _main_thread: NonSendMarker,
) {
    let (entity, window) = *primary;
    if window.visible && claimed.replace(entity) != Some(entity) {
        WINIT_WINDOWS.with_borrow(|windows| windows.get_window(entity).map(|window| platform::focus(window)));
    }
}

/// Only once shown, because a window that starts on top is not given the keyboard.
fn stay_on_top(mut windows: Query<&mut Window>) {
    for mut window in
        windows.iter_mut().filter(|window| window.visible && window.window_level != WindowLevel::AlwaysOnTop)
    {
        window.window_level = WindowLevel::AlwaysOnTop;
    }
}
