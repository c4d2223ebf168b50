//! Working the panel by keyboard.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    input_focus::{
        FocusCause, FocusedInput, InputFocus, InputFocusVisible,
        tab_navigation::{NavAction, TabIndex, TabNavigation, TabNavigationPlugin, handle_tab_navigation},
    },
    prelude::*,
    ui_widgets::ScrollIntoView,
};

use super::{Panel, crowded_input};

/// Controls whose middles are within this many pixels in height are on one line.
const SAME_LINE: f32 = 4.0;

pub fn plugin(app: &mut App) {
    // Bevy listens for Tab only on a window that exists at start-up, and ours come later.
    app.add_plugins((TabNavigationPlugin, crowded_input::plugin)).add_observer(
        |window: On<Add, Window>, mut commands: Commands| {
            commands.entity(window.entity).observe(handle_tab_navigation).observe(take_key);
        },
    );
}

/// Handles the keys that reach the window because no control used them.
fn take_key(
    key: On<FocusedInput<KeyboardInput>>,
    held: Res<ButtonInput<Key>>,
    mut panel: If<ResMut<Panel>>,
    mut commands: Commands,
) {
    let page = panel.page;
    match &key.input.logical_key {
        _ if !key.input.state.is_pressed() => {}
        Key::ArrowRight => commands.run_system_cached_with(move_along, NavAction::Next),
        Key::ArrowLeft => commands.run_system_cached_with(move_along, NavAction::Previous),
        Key::ArrowDown => commands.run_system_cached_with(move_by_line, NavAction::Next),
        Key::ArrowUp => commands.run_system_cached_with(move_by_line, NavAction::Previous),
        Key::PageDown => panel.turn_to(page.after(1)),
        Key::PageUp => panel.turn_to(page.after(-1)),
        _ if held.pressed(Key::Control) && is_s(&key.input) => panel.save_and_close(),
        _ => {}
    }
}

/// The letter S or, on a layout that is not Latin, the key in its place.
fn is_s(key: &KeyboardInput) -> bool {
    let Key::Character(letter) = &key.logical_key else { return false };
    letter.eq_ignore_ascii_case("s") || (!letter.is_ascii() && key.key_code == KeyCode::KeyS)
}

fn move_along(
    In(action): In<NavAction>,
    navigation: TabNavigation,
    mut focus: ResMut<InputFocus>,
    mut visible: ResMut<InputFocusVisible>,
) {
    if let Ok(next) = navigation.navigate(&focus, action) {
        focus.set(next, FocusCause::Navigated);
        visible.0 = true;
    }
}

/// Goes to the nearest control on the next line.
pub fn move_by_line(
    In(action): In<NavAction>,
    navigation: TabNavigation,
    places: Query<&UiGlobalTransform, With<TabIndex>>,
    mut focus: ResMut<InputFocus>,
    mut visible: ResMut<InputFocusVisible>,
) {
    let place_of = |control: Option<Entity>| {
        control.and_then(|control| places.get(control).ok()).map_or(Vec2::ZERO, |place| place.translation)
    };
    let is_level = |control: Entity, with: Vec2| (place_of(Some(control)).y - with.y).abs() < SAME_LINE;
    let (start, first) = (place_of(focus.get()), navigation.navigate(&focus, action).ok());
    let onwards = std::iter::successors(first, |&control| {
        navigation.navigate(&InputFocus::from_entity(control), action).ok()
    });
    let mut beyond = onwards.take(places.count()).skip_while(|&control| is_level(control, start)).peekable();
    let line = place_of(beyond.peek().copied());
    let distance = |control: &Entity| (place_of(Some(*control)).x - start.x).abs() as u32;
    if let Some(nearest) = beyond.take_while(|&control| is_level(control, line)).min_by_key(distance) {
        focus.set(nearest, FocusCause::Navigated);
        visible.0 = true;
    }
}

/// Rings the control that has the focus and keeps it in view, and takes hidden ones out of the order.
pub fn follow_controls(
    mut commands: Commands,
    mut controls: Query<(Entity, &mut Outline, &mut TabIndex)>,
    nodes: Query<&Node>,
    parents: Query<&ChildOf>,
    focus: Res<InputFocus>,
    visible: Res<InputFocusVisible>,
) {
    for (entity, outline, mut index) in &mut controls {
        let has_ring = visible.0 && focus.get() == Some(entity);
        outline.map_unchanged(|outline| &mut outline.color).set_if_neq(if has_ring {
            Color::WHITE
        } else {
            Color::NONE
        });
        if has_ring && focus.is_changed() {
            commands.trigger(ScrollIntoView { entity });
        }
        let mut line = nodes.iter_many(parents.iter_ancestors(entity).chain([entity]));
        index.set_if_neq(TabIndex(if line.any(|node| node.display == Display::None) { -1 } else { 0 }));
    }
}
