//! Moving about the panel by keyboard.

use bevy::{
    input::keyboard::KeyboardInput,
    input_focus::{
        FocusCause, FocusedInput, InputFocus, InputFocusVisible,
        tab_navigation::{NavAction, TabNavigation, TabNavigationPlugin, handle_tab_navigation},
    },
    prelude::*,
};

use super::crowded_keys;

/// Controls whose middles are within this many pixels in height are on one line.
const SAME_LINE: f32 = 2.0;

pub fn plugin(app: &mut App) {
    // Bevy listens for Tab only on a window that exists at start-up, and ours come later.
    app.add_plugins((TabNavigationPlugin, crowded_keys::plugin)).add_observer(
        |window: On<Add, Window>, mut commands: Commands| {
            commands.entity(window.entity).observe(handle_tab_navigation).observe(move_with_arrows);
        },
    );
}

fn move_with_arrows(
    key: On<FocusedInput<KeyboardInput>>,
    navigation: TabNavigation,
    places: Query<&UiGlobalTransform>,
    mut focus: ResMut<InputFocus>,
    mut visible: ResMut<InputFocusVisible>,
) {
    let (action, leaves_line) = match key.input.key_code {
        _ if !key.input.state.is_pressed() => return,
        KeyCode::ArrowRight => (NavAction::Next, false),
        KeyCode::ArrowLeft => (NavAction::Previous, false),
        KeyCode::ArrowDown => (NavAction::Next, true),
        KeyCode::ArrowUp => (NavAction::Previous, true),
        _ => return,
    };
    let height_of = |control: Entity| places.get(control).map_or(0.0, |place| place.translation.y);
    let start = focus.get();
    for _ in 0..places.count() {
        let Ok(next) = navigation.navigate(&focus, action) else { break };
        focus.set(next, FocusCause::Navigated);
        visible.0 = true;
        let is_beside = |start| next != start && (height_of(next) - height_of(start)).abs() < SAME_LINE;
        if !(leaves_line && start.is_some_and(is_beside)) {
            break;
        }
    }
}
