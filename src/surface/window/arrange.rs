//! Keeps one window on each monitor that should have one, or a single free (not full-screen) window.

use bevy::{
    prelude::*,
    window::{CursorOptions, Monitor, PrimaryMonitor, PrimaryWindow},
};
use serde::{Deserialize, Serialize};

use super::{
    TakesOver,
    monitors::{MonitorLayout, WindowPlace, current_area},
    reveal::Unrevealed,
};
use crate::{
    settings::{Settings, choices::Monitors},
    surface::{Surface, SurfaceSystems},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, arrange_windows.in_set(SurfaceSystems::Arrange));
}

/// Which windows there should be.
#[derive(Resource, Clone, Copy, Serialize, Deserialize)]
pub struct WindowPlan {
    /// Whether to have one free window in place of full screen.
    pub is_windowed: bool,
    /// The free window's first size, in physical pixels, if not the default.
    first_size: Option<UVec2>,
    /// Whether the default size grows with the monitor's scaling, so that a panel in the window can be read.
    pub follows_scaling: bool,
    /// Where the free window last was, in physical pixels.
    remembered: Option<IRect>,
}

impl WindowPlan {
    pub fn new(is_windowed: bool, first_size: Option<UVec2>) -> Self {
        Self { is_windowed, first_size, follows_scaling: false, remembered: None }
    }

    /// A plan that would put another process's windows where this process has its own.
    pub fn capture(world: &mut World) -> Option<Self> {
        let plan = *world.get_resource::<Self>()?;
        let mut settled =
            world.query_filtered::<(&Window, &WindowPlace), (Without<Returning>, Without<Unrevealed>)>();
        let free = settled.iter(world).find(|(_, place)| **place == WindowPlace::Free);
        let area = free.map(|(window, _)| current_area(window)).filter(|area| !area.is_empty());
        Some(Self { remembered: area.or(plan.remembered), ..plan })
    }
}

/// Marks a window that is leaving full screen, and holds the area to move it to in the next frame. A window
/// cannot be moved until it has left, and `changed_windows` in bevy_winit's `system.rs` does not wait for that.
///
/// Tested by `the_window_drags_resizes_minimises_and_remembers_its_place`.
#[derive(Component)]
pub(super) struct Returning(IRect);

pub(super) fn arrange_windows(
    mut commands: Commands,
    monitors: Query<(Entity, &Monitor, Has<PrimaryMonitor>)>,
    mut windows: Query<(Entity, &mut Window, &mut WindowPlace, Has<PrimaryWindow>, Option<&Returning>)>,
    mut plan: ResMut<WindowPlan>,
    takes_over: Option<Res<TakesOver>>,
    settings: Res<Settings>,
) {
    let layout = MonitorLayout::new(monitors);
    let WindowPlan { is_windowed, first_size, follows_scaling, remembered } = &mut *plan;
    let is_takeover = takes_over.is_some();
    let mut wanted: Vec<WindowPlace> = match (is_takeover, *is_windowed, settings.monitors) {
        (false, true, _) => vec![WindowPlace::Free],
        (false, false, Monitors::Primary) => layout.coverings().take(1).collect(),
        _ => layout.coverings().collect(),
    };
    let primary_place = wanted.first().copied();
    let scale = if *follows_scaling
        && let Some(entity) = layout.primary()
        && let Ok((_, monitor, _)) = monitors.get(entity)
    {
        monitor.scale_factor as f32
    } else {
        1.0
    };
    let free_area = |remembered| layout.free_area(remembered, *first_size, scale);

    // Each existing window takes its place out of `wanted`, or is closed.
    for (entity, mut window, mut current_place, is_primary, returning) in &mut windows {
        // The primary window enters or leaves full screen without being replaced, and so keeps its rain.
        let switch_to = match primary_place {
            Some(place) if is_primary && place.is_free() != current_place.is_free() => Some(place),
            _ => None,
        };
        let monitor = switch_to.unwrap_or(*current_place).monitor();
        let Some(index) = wanted.iter().position(|place| place.monitor() == monitor) else {
            commands.entity(entity).despawn();
            continue;
        };
        let place = wanted.remove(index);
        if switch_to.is_some() {
            if place.is_free() {
                commands.entity(entity).insert(Returning(free_area(*remembered)));
            } else if let Some(Returning(area)) = returning {
                *remembered = Some(*area);
            } else {
                *remembered = Some(current_area(&window));
            }
            window.mode = place.window_mode();
        } else if let Some(Returning(area)) = returning {
            if place.is_free() {
                move_to(&mut window, *area);
            }
            commands.entity(entity).remove::<Returning>();
        }
        current_place.set_if_neq(place);

        let should_be_primary = Some(place) == primary_place;
        if should_be_primary && !is_primary {
            commands.entity(entity).insert(PrimaryWindow);
        } else if is_primary && !should_be_primary {
            commands.entity(entity).remove::<PrimaryWindow>();
        }
    }

    // The places that are left need new windows.
    for place in wanted {
        let area = match place {
            WindowPlace::Free => free_area(*remembered),
            WindowPlace::Covering { area, .. } => area,
        };
        let has_cursor = !is_takeover;
        commands
            .spawn(new_window(place, area, has_cursor))
            .insert_if(PrimaryWindow, || Some(place) == primary_place);
    }
}

fn new_window(place: WindowPlace, area: IRect, has_cursor: bool) -> impl Bundle {
    let mut window = Window {
        title: "Matrix Rain".into(),
        name: Some("matrix-rain".into()),
        decorations: false,
        // `reveal_windows` asks for full screen later. Asking now would lose the position and size on X11:
        // `create_window` in bevy_winit's `winit_windows.rs` passes them on only for `WindowMode::Windowed`.
        visible: false,
        resize_constraints: WindowResizeConstraints { min_width: 1.0, min_height: 1.0, ..default() },
        ..default()
    };
    move_to(&mut window, area);
    let unrevealed = Unrevealed::new(area.size().as_uvec2());
    (
        window,
        Surface::new(area.size().as_uvec2()),
        place,
        unrevealed,
        CursorOptions { visible: has_cursor, ..default() },
    )
}

fn move_to(window: &mut Window, area: IRect) {
    window.position = WindowPosition::At(area.min);
    window.resolution.set_physical_resolution(area.width() as u32, area.height() as u32);
}
