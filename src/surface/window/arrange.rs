//! Keeps one window on each monitor that should have one, or a single free window.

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
    /// One free window, in place of full screen.
    pub is_windowed: bool,
    /// The free window's first size, in physical pixels, if not the default.
    first_size: Option<UVec2>,
    /// The default size grows with the monitor's scaling, so that a panel in the window can be read.
    pub follows_scaling: bool,
    /// Where the free window last was.
    remembered: Option<IRect>,
}

impl WindowPlan {
    pub fn new(is_windowed: bool, first_size: Option<UVec2>) -> Self {
        Self { is_windowed, first_size, follows_scaling: false, remembered: None }
    }

    /// A plan that would put another process's windows where this one's are.
    pub fn capture(world: &mut World) -> Option<Self> {
        let plan = *world.get_resource::<Self>()?;
        let mut settled =
            world.query_filtered::<(&Window, &WindowPlace), (Without<Returning>, Without<Unrevealed>)>();
        let free = settled.iter(world).find(|(_, placement)| **placement == WindowPlace::Free);
        let area = free.map(|(window, _)| current_area(window)).filter(|area| !area.is_empty());
        Some(Self { remembered: area.or(plan.remembered), ..plan })
    }
}

/// A window on its way out of full screen, which cannot be moved until it has left.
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
    let mut wanted: Vec<WindowPlace> = match (&takes_over, *is_windowed, settings.monitors) {
        (None, true, _) => vec![WindowPlace::Free],
        (None, _, Monitors::Primary) => layout.coverings().take(1).collect(),
        _ => layout.coverings().collect(),
    };
    let first = wanted.first().copied();
    let primary = layout.coverings().next().and_then(|place| monitors.get(place.monitor()?).ok());
    let scale =
        primary.filter(|_| *follows_scaling).map_or(1.0, |(_, monitor, _)| monitor.scale_factor as f32);
    let free_area = |remembered| layout.free_area(remembered, *first_size, scale);

    for (entity, mut window, mut placement, is_primary, returning) in &mut windows {
        // The primary window changes mode in place, and so keeps its rain.
        let is_switch = |first: &WindowPlace| {
            is_primary && (*first == WindowPlace::Free) != (*placement == WindowPlace::Free)
        };
        let switch_to = first.filter(is_switch);
        let monitor = switch_to.unwrap_or(*placement).monitor();
        let Some(index) = wanted.iter().position(|place| place.monitor() == monitor) else {
            commands.entity(entity).despawn();
            continue;
        };
        let place = wanted.remove(index);
        if switch_to.is_some() {
            match place {
                WindowPlace::Free => _ = commands.entity(entity).insert(Returning(free_area(*remembered))),
                _ => *remembered = Some(returning.map_or(current_area(&window), |returning| returning.0)),
            }
            window.mode = place.window_mode();
        } else if let Some(Returning(area)) = returning {
            if place == WindowPlace::Free {
                move_to(&mut window, *area);
            }
            commands.entity(entity).remove::<Returning>();
        }
        placement.set_if_neq(place);
        match (is_primary, Some(place) == first) {
            (false, true) => _ = commands.entity(entity).insert(PrimaryWindow),
            (true, false) => _ = commands.entity(entity).remove::<PrimaryWindow>(),
            _ => {}
        }
    }

    for place in wanted {
        let area = match place {
            WindowPlace::Free => free_area(*remembered),
            WindowPlace::Covering { area, .. } => area,
        };
        commands
            .spawn(new_window(place, area, takes_over.is_none()))
            .insert_if(PrimaryWindow, || Some(place) == first);
    }
}

fn new_window(place: WindowPlace, area: IRect, has_cursor: bool) -> impl Bundle {
    let mut window = Window {
        title: "Matrix Rain".into(),
        name: Some("matrix-rain".into()),
        decorations: false,
        // Full screen comes with the reveal: asked for now, it would make X11 forget the place and size.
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
