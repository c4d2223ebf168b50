//! The monitors, and the places on them where a window can be.

use bevy::{
    prelude::*,
    window::{Monitor, WindowMode},
};

use crate::surface::order::primary_first;

const DEFAULT_SIZE: Vec2 = Vec2::new(1280.0, 720.0);

/// Where a window belongs.
#[derive(Component, Clone, Copy, PartialEq)]
pub enum WindowPlace {
    Free,
    Covering { monitor: Entity, area: IRect },
}

impl WindowPlace {
    /// A monitor stays the same one when it moves or changes size.
    pub fn monitor(self) -> Option<Entity> {
        match self {
            Self::Free => None,
            Self::Covering { monitor, .. } => Some(monitor),
        }
    }

    pub fn window_mode(self) -> WindowMode {
        self.monitor().map_or(WindowMode::Windowed, |monitor| {
            WindowMode::BorderlessFullscreen(MonitorSelection::Entity(monitor))
        })
    }
}

/// The primary monitor comes first.
pub struct MonitorLayout(Vec<(Entity, IRect)>);

impl MonitorLayout {
    /// From each monitor, and whether it is the primary.
    pub fn new<'a>(monitors: impl IntoIterator<Item = (Entity, &'a Monitor, bool)>) -> Self {
        let screens =
            monitors.into_iter().map(|(entity, monitor, primary)| (entity, area_of(monitor), primary));
        let screens = primary_first(screens.collect(), |&(_, area, primary)| (area, primary));
        Self(screens.into_iter().map(|(entity, area, _)| (entity, area)).collect())
    }

    pub fn coverings(&self) -> impl Iterator<Item = WindowPlace> {
        self.0.iter().map(|&(monitor, area)| WindowPlace::Covering { monitor, area })
    }

    /// Where the free window was, if a monitor is still there. Otherwise the primary's middle.
    pub fn free_area(&self, remembered: Option<IRect>, first_size: Option<UVec2>, scale: f32) -> IRect {
        let is_on_screen = |area: &IRect| self.0.iter().any(|(_, screen)| screen.contains(area.center()));
        remembered.filter(is_on_screen).unwrap_or_else(|| {
            let screen = self.0.first().map(|&(_, area)| area);
            let usual = (DEFAULT_SIZE * scale).as_uvec2();
            let fitting = screen.map_or(usual, |screen| usual.min(screen.size().as_uvec2()));
            let size = remembered.map_or(first_size.unwrap_or(fitting).as_ivec2(), |area| area.size());
            let corner = screen.map_or(IVec2::ZERO, |screen| screen.center() - size / 2);
            IRect::from_corners(corner, corner + size)
        })
    }
}

pub fn area_of(monitor: &Monitor) -> IRect {
    IRect::from_corners(
        monitor.physical_position,
        monitor.physical_position + monitor.physical_size().as_ivec2(),
    )
}

pub fn current_area(window: &Window) -> IRect {
    let corner = if let WindowPosition::At(corner) = window.position { corner } else { IVec2::ZERO };
    IRect::from_corners(corner, corner + window.physical_size().as_ivec2())
}
