//! The order of monitors, for every backend.

use bevy::math::IRect;

/// Sorts monitors: the primary first, then from left to right. If none is the primary, as on Wayland, the
/// leftmost comes first. Of monitors that mirror each other, only one is kept.
pub(super) fn primary_first<T>(
    mut monitors: Vec<T>,
    area_and_is_primary: impl Fn(&T) -> (IRect, bool),
) -> Vec<T> {
    // Mirrors have the same area. This sort makes them neighbours, with the primary first so that it is kept.
    monitors.sort_by_key(|monitor| {
        let (area, is_primary) = area_and_is_primary(monitor);
        (area.min.to_array(), area.max.to_array(), !is_primary)
    });
    monitors.dedup_by_key(|monitor| {
        let (area, _) = area_and_is_primary(monitor);
        area
    });
    monitors.sort_by_key(|monitor| {
        let (_, is_primary) = area_and_is_primary(monitor);
        !is_primary
    });
    monitors
}
