//! Keeps one window on each monitor that should have one, or a single free window.

use bevy::{
    prelude::*,
    window::{CursorOptions, Monitor, PrimaryMonitor, PrimaryWindow},
};

use super::{
    DisplaySystems, Role,
    desk::{Desk, Placement, current_area},
    reveal::Unrevealed,
};
use crate::settings::{Settings, choices::Monitors};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DisplayMode>()
        .init_resource::<WindowedSize>()
        .add_systems(Update, arrange_windows.in_set(DisplaySystems::Windows));
}

#[derive(Resource, Clone, Copy, Default, PartialEq, Eq)]
pub enum DisplayMode {
    #[default]
    FullScreen,
    Windowed,
}

impl DisplayMode {
    pub fn new(windowed: bool) -> Self {
        if windowed { Self::Windowed } else { Self::FullScreen }
    }
}

/// The free window's first size, in physical pixels, if not the default.
#[derive(Resource, Default)]
pub struct WindowedSize(pub Option<UVec2>);

/// A window on its way out of full screen, which cannot be moved until it has left.
#[derive(Component)]
struct Returning(IRect);

fn arrange_windows(
    mut commands: Commands,
    monitors: Query<(Entity, &Monitor, Has<PrimaryMonitor>)>,
    mut windows: Query<(Entity, &mut Window, &mut Placement, Has<PrimaryWindow>, Option<&Returning>)>,
    mode: Res<DisplayMode>,
    role: Res<Role>,
    settings: Res<Settings>,
    first_size: Res<WindowedSize>,
    mut remembered: Local<Option<IRect>>,
) {
    let desk = Desk::new(monitors);
    let mut wanted: Vec<Placement> = match (*mode, settings.monitors, *role) {
        (DisplayMode::Windowed, ..) => vec![Placement::Free],
        (_, Monitors::Primary, Role::App) => desk.coverings().take(1).collect(),
        _ => desk.coverings().collect(),
    };
    let first = wanted.first().copied();
    let free_area = |remembered| desk.free_area(remembered, first_size.0);

    for (entity, mut window, mut placement, is_primary, returning) in &mut windows {
        // The primary window changes mode in place, and so keeps its rain.
        let is_switch =
            |first: &Placement| is_primary && (*first == Placement::Free) != (*placement == Placement::Free);
        let switch_to = first.filter(is_switch);
        let monitor = switch_to.unwrap_or(*placement).monitor();
        let Some(index) = wanted.iter().position(|place| place.monitor() == monitor) else {
            commands.entity(entity).despawn();
            continue;
        };
        let place = wanted.remove(index);
        if switch_to.is_some() {
            match place {
                Placement::Free => _ = commands.entity(entity).insert(Returning(free_area(*remembered))),
                _ => *remembered = Some(returning.map_or(current_area(&window), |returning| returning.0)),
            }
            window.mode = place.window_mode();
        } else if let Some(Returning(area)) = returning {
            if place == Placement::Free {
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
            Placement::Free => free_area(*remembered),
            Placement::Covering { area, .. } => area,
        };
        commands.spawn(new_window(place, area, *role)).insert_if(PrimaryWindow, || Some(place) == first);
    }
}

fn new_window(place: Placement, area: IRect, role: Role) -> impl Bundle {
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
    (window, place, unrevealed, CursorOptions { visible: role == Role::App, ..default() })
}

fn move_to(window: &mut Window, area: IRect) {
    window.position = WindowPosition::At(area.min);
    window.resolution.set_physical_resolution(area.width() as u32, area.height() as u32);
}
