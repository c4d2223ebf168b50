//! Keeps one window on each monitor that should have one, or a single free window.

use std::time::{Duration, Instant};

use bevy::{
    prelude::*,
    window::{CursorOptions, Monitor, PrimaryMonitor, PrimaryWindow, RawHandleWrapper, WindowMode},
};

use super::{DisplaySystems, Role};
use crate::{
    render::progress::Progress,
    settings::{Settings, choices::Monitors},
};

const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);
/// A window is shown after this long even if no rain has reached it.
const REVEAL_TIMEOUT: Duration = Duration::from_secs(3);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DisplayMode>()
        .init_resource::<WindowedSize>()
        .add_systems(Update, (arrange_windows, reveal_windows).chain().in_set(DisplaySystems::Windows));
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

/// Where a window belongs.
#[derive(Component, Clone, Copy, PartialEq)]
pub(super) enum Placement {
    Free,
    Covering { monitor: Entity, area: IRect },
}

/// A window that stays hidden until it has rain to show, so that there is no white flash.
#[derive(Component)]
struct Unrevealed {
    since: Instant,
    size: UVec2,
}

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
    // The primary comes first. Wayland names none, so there it is the leftmost.
    let mut screens: Vec<_> =
        monitors.iter().map(|(entity, monitor, primary)| (entity, area_of(monitor), primary)).collect();
    screens.sort_by_key(|&(_, area, primary)| (!primary, area.min.x, area.min.y));
    // Mirrored monitors show one window between them.
    screens.dedup_by_key(|(_, area, _)| *area);
    let covered =
        if settings.monitors == Monitors::Primary && *role == Role::App { 1 } else { screens.len() };
    let mut wanted: Vec<Placement> = match *mode {
        DisplayMode::Windowed => vec![Placement::Free],
        DisplayMode::FullScreen => screens
            .iter()
            .take(covered)
            .map(|&(monitor, area, _)| Placement::Covering { monitor, area })
            .collect(),
    };
    let first = wanted.first().copied();
    let free_area = |remembered: Option<IRect>| {
        let screen = screens.first().map(|&(_, area, _)| area);
        let is_on_screen = |area: &IRect| screens.iter().any(|(_, screen, _)| screen.contains(area.center()));
        remembered.filter(is_on_screen).unwrap_or_else(|| {
            let fitting = screen.map_or(DEFAULT_SIZE, |screen| DEFAULT_SIZE.min(screen.size().as_uvec2()));
            let size =
                remembered.map(|area| area.size()).unwrap_or(first_size.0.unwrap_or(fitting).as_ivec2());
            let corner = screen.map_or(IVec2::ZERO, |screen| screen.center() - size / 2);
            IRect::from_corners(corner, corner + size)
        })
    };

    for (entity, mut window, mut placement, is_primary, returning) in &mut windows {
        // The primary window changes mode in place, and so keeps its rain.
        let switches = is_primary
            && first.is_some_and(|first| (first == Placement::Free) != (*placement == Placement::Free));
        let Some(index) = wanted
            .iter()
            .position(|place| if switches { Some(*place) == first } else { same_place(*place, *placement) })
        else {
            commands.entity(entity).despawn();
            continue;
        };
        let place = wanted.remove(index);
        if switches {
            match place {
                Placement::Free => _ = commands.entity(entity).insert(Returning(free_area(*remembered))),
                _ => *remembered = Some(returning.map_or(current_area(&window), |returning| returning.0)),
            }
            window.mode = mode_for(place);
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

fn same_place(a: Placement, b: Placement) -> bool {
    match (a, b) {
        (Placement::Covering { monitor: a, .. }, Placement::Covering { monitor: b, .. }) => a == b,
        _ => a == b,
    }
}

fn new_window(place: Placement, area: IRect, role: Role) -> impl Bundle {
    let mut window = Window {
        title: "Matrix Rain".into(),
        name: Some("matrix-rain".into()),
        // Full screen comes with the reveal: asked for now, it would make X11 forget the place and size.
        decorations: false,
        visible: false,

        resize_constraints: WindowResizeConstraints { min_width: 1.0, min_height: 1.0, ..default() },
        ..default()
    };
    move_to(&mut window, area);
    let unrevealed = Unrevealed { since: Instant::now(), size: area.size().as_uvec2() };
    (window, place, unrevealed, CursorOptions { visible: role == Role::App, ..default() })
}

fn mode_for(place: Placement) -> WindowMode {
    match place {
        Placement::Free => WindowMode::Windowed,
        Placement::Covering { monitor, .. } => {
            WindowMode::BorderlessFullscreen(MonitorSelection::Entity(monitor))
        }
    }
}

fn move_to(window: &mut Window, area: IRect) {
    window.position = WindowPosition::At(area.min);
    window.resolution.set_physical_resolution(area.width() as u32, area.height() as u32);
}

pub(super) fn area_of(monitor: &Monitor) -> IRect {
    IRect::from_corners(
        monitor.physical_position,
        monitor.physical_position + monitor.physical_size().as_ivec2(),
    )
}

pub(super) fn current_area(window: &Window) -> IRect {
    let corner = if let WindowPosition::At(corner) = window.position { corner } else { IVec2::ZERO };
    IRect::from_corners(corner, corner + window.physical_size().as_ivec2())
}

fn reveal_windows(
    mut commands: Commands,
    mut windows: Query<(Entity, &mut Window, &Placement, &Unrevealed, Ref<RawHandleWrapper>)>,
    progress: Res<Progress>,
) {
    for (entity, mut window, &place, unrevealed, handle) in &mut windows {
        if handle.is_added() {
            // Bevy took the size as logical pixels when it made the window.
            window.resolution.set_physical_resolution(unrevealed.size.x, unrevealed.size.y);
        } else if progress.complete_frames() > 0 || unrevealed.since.elapsed() > REVEAL_TIMEOUT {
            (window.visible, window.mode) = (true, mode_for(place));
            commands.entity(entity).remove::<Unrevealed>();
        }
    }
}
