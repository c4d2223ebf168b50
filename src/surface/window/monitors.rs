//! The monitors, and the places on them where a window can be.

use bevy::{
    prelude::*,
    window::{Monitor, WindowMode},
};

use crate::surface::monitor_order::primary_first;

/// The free window's default size, in physical pixels before any scaling.
const DEFAULT_SIZE: Vec2 = Vec2::new(1280.0, 720.0);

/// Where a window belongs.
#[derive(Component, Clone, Copy, PartialEq)]
pub enum WindowPlace {
    /// An ordinary window, which the user can move and resize.
    Free,
    /// Full screen on one monitor.
    Covering { monitor: Entity, area: IRect },
}

impl WindowPlace {
    pub fn is_free(self) -> bool {
        self == Self::Free
    }

    /// The covered monitor. Its entity stays the same when the monitor moves or changes size.
    pub fn monitor(self) -> Option<Entity> {
        match self {
            Self::Free => None,
            Self::Covering { monitor, .. } => Some(monitor),
        }
    }

    pub fn window_mode(self) -> WindowMode {
        match self {
            Self::Free => WindowMode::Windowed,
            Self::Covering { monitor, .. } => {
                WindowMode::BorderlessFullscreen(MonitorSelection::Entity(monitor))
            }
        }
    }
}

/// The monitors, with the primary first.
pub struct MonitorLayout(Vec<MonitorArea>);

struct MonitorArea {
    entity: Entity,
    area: IRect,
    is_primary: bool,
}

impl MonitorLayout {
    /// Takes each monitor's entity, its description, and whether it is the primary.
    pub fn new<'a>(monitors: impl IntoIterator<Item = (Entity, &'a Monitor, bool)>) -> Self {
        let monitors: Vec<_> = monitors
            .into_iter()
            .map(|(entity, monitor, is_primary)| MonitorArea { entity, area: area_of(monitor), is_primary })
            .collect();
        Self(primary_first(monitors, |monitor| (monitor.area, monitor.is_primary)))
    }

    pub fn primary(&self) -> Option<Entity> {
        self.0.first().map(|monitor| monitor.entity)
    }

    /// A full-screen place for each monitor, with the primary's first.
    pub fn coverings(&self) -> impl Iterator<Item = WindowPlace> {
        self.0.iter().map(|monitor| WindowPlace::Covering { monitor: monitor.entity, area: monitor.area })
    }

    /// Where the free window goes: its remembered area if a monitor is still there, or else the middle of
    /// the primary monitor.
    pub fn free_area(&self, remembered: Option<IRect>, first_size: Option<UVec2>, scale: f32) -> IRect {
        if let Some(area) = remembered
            && self.0.iter().any(|monitor| monitor.area.contains(area.center()))
        {
            return area;
        }
        let primary_area = self.0.first().map(|monitor| monitor.area);
        let default_size = (DEFAULT_SIZE * scale).as_uvec2();
        let fitting_size = primary_area.map_or(default_size, |area| default_size.min(area.size().as_uvec2()));
        let size = match remembered {
            Some(area) => area.size(),
            None => first_size.unwrap_or(fitting_size).as_ivec2(),
        };
        let corner = primary_area.map_or(IVec2::ZERO, |area| area.center() - size / 2);
        IRect::from_corners(corner, corner + size)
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
