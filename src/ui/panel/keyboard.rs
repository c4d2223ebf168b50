//! Keyboard navigation and shortcuts in the panel.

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

/// Two controls are on the same line if their centers are less than this many pixels apart vertically.
const SAME_LINE_TOLERANCE: f32 = 4.0;

pub fn plugin(app: &mut App) {
    // Bevy listens for Tab only on a window that exists at start-up, and our windows are spawned later.
    // See `setup_tab_navigation` in bevy_input_focus' `tab_navigation.rs`.
    app.add_plugins((TabNavigationPlugin, crowded_input::plugin)).add_observer(
        |window: On<Add, Window>, mut commands: Commands| {
            commands.entity(window.entity).observe(handle_tab_navigation).observe(handle_unused_key);
        },
    );
}

/// Handles the keys that reach the window because no control used them.
fn handle_unused_key(
    key: On<FocusedInput<KeyboardInput>>,
    held: Res<ButtonInput<Key>>,
    mut panel: If<ResMut<Panel>>,
    mut commands: Commands,
) {
    if !key.input.state.is_pressed() {
        return;
    }
    let page = panel.page;
    match &key.input.logical_key {
        Key::ArrowRight => commands.run_system_cached_with(move_in_tab_order, NavAction::Next),
        Key::ArrowLeft => commands.run_system_cached_with(move_in_tab_order, NavAction::Previous),
        Key::ArrowDown => commands.run_system_cached_with(move_by_line, NavAction::Next),
        Key::ArrowUp => commands.run_system_cached_with(move_by_line, NavAction::Previous),
        Key::PageDown => panel.go_to_page(page.after(1)),
        Key::PageUp => panel.go_to_page(page.after(-1)),
        _ if held.pressed(Key::Control) && is_s(&key.input) => panel.save_and_close(),
        _ => {}
    }
}

/// Whether the key is the letter S or, on a non-Latin layout, the key in the same position.
fn is_s(key: &KeyboardInput) -> bool {
    let Key::Character(letter) = &key.logical_key else { return false };
    letter.eq_ignore_ascii_case("s") || (!letter.is_ascii() && key.key_code == KeyCode::KeyS)
}

fn move_in_tab_order(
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

/// Moves the focus to the horizontally nearest control on the next or previous line.
pub fn move_by_line(
    In(action): In<NavAction>,
    navigation: TabNavigation,
    transforms: Query<&UiGlobalTransform, With<TabIndex>>,
    mut focus: ResMut<InputFocus>,
    mut visible: ResMut<InputFocusVisible>,
) {
    let center_of = |control: Option<Entity>| {
        control
            .and_then(|control| transforms.get(control).ok())
            .map_or(Vec2::ZERO, |transform| transform.translation)
    };
    let is_on_line =
        |control: Entity, line_y: f32| (center_of(Some(control)).y - line_y).abs() < SAME_LINE_TOLERANCE;
    let start = center_of(focus.get());

    // The tab order wraps around, so the walk is limited to one lap.
    let first = navigation.navigate(&focus, action).ok();
    let in_tab_order = std::iter::successors(first, |&control| {
        navigation.navigate(&InputFocus::from_entity(control), action).ok()
    });
    let one_lap = in_tab_order.take(transforms.count());
    let mut past_this_line = one_lap.skip_while(|&control| is_on_line(control, start.y)).peekable();
    let next_line_y = center_of(past_this_line.peek().copied()).y;
    let next_line = past_this_line.take_while(|&control| is_on_line(control, next_line_y));

    let distance = |control: &Entity| (center_of(Some(*control)).x - start.x).abs() as u32;
    if let Some(nearest) = next_line.min_by_key(distance) {
        focus.set(nearest, FocusCause::Navigated);
        visible.0 = true;
    }
}

/// Draws a ring around the focused control and scrolls it into view. Takes hidden controls out of the
/// tab order.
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
        let ring_color = if has_ring { Color::WHITE } else { Color::NONE };
        outline.map_unchanged(|outline| &mut outline.color).set_if_neq(ring_color);
        if has_ring && focus.is_changed() {
            commands.trigger(ScrollIntoView { entity });
        }
        let ancestors_and_self = parents.iter_ancestors(entity).chain([entity]);
        let is_hidden = nodes.iter_many(ancestors_and_self).any(|node| node.display == Display::None);
        index.set_if_neq(TabIndex(if is_hidden { -1 } else { 0 }));
    }
}
