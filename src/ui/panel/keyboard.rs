//! Moving about the panel by keyboard.

use bevy::{
    input::keyboard::KeyboardInput,
    input_focus::{
        FocusCause, FocusedInput, InputFocus, InputFocusVisible,
        tab_navigation::{NavAction, TabNavigation, TabNavigationPlugin, handle_tab_navigation},
    },
    prelude::*,
};

pub fn plugin(app: &mut App) {
    // Bevy listens for Tab only on a window that exists at start-up, and ours come later.
    app.add_plugins(TabNavigationPlugin).add_observer(|window: On<Add, Window>, mut commands: Commands| {
        commands.entity(window.entity).observe(handle_tab_navigation).observe(move_with_arrows);
    });
}

fn move_with_arrows(
    key: On<FocusedInput<KeyboardInput>>,
    navigation: TabNavigation,
    mut focus: ResMut<InputFocus>,
    mut visible: ResMut<InputFocusVisible>,
) {
    let action = match key.input.key_code {
        KeyCode::ArrowDown | KeyCode::ArrowRight => NavAction::Next,
        KeyCode::ArrowUp | KeyCode::ArrowLeft => NavAction::Previous,
        _ => return,
    };
    if key.input.state.is_pressed()
        && let Ok(next) = navigation.navigate(&focus, action)
    {
        focus.set(next, FocusCause::Navigated);
        visible.0 = true;
    }
}
