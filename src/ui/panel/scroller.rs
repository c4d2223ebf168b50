//! The part of a page that scrolls when it holds more than fits.

use bevy::{
    prelude::*,
    ui_widgets::{ControlOrientation, ScrollArea, Scrollbar, ScrollbarThumb},
};

use super::controls::Parent;
use crate::ui::theme::{self, Tone};

/// Logical pixels of room around the contents, so that the focus ring is not clipped.
const MARGIN: f32 = 4.0;

/// Spawns a scrolling area that is laid out as `layout`, and its scrollbar. `contents` fills the area.
pub fn spawn(page: &mut Parent, layout: Node, contents: impl FnOnce(&mut Parent)) {
    let frame =
        Node { flex_grow: 1.0, flex_basis: px(0), min_height: px(0), margin: px(-MARGIN).all(), ..default() };
    let area =
        Node { width: percent(100), padding: px(MARGIN).all(), overflow: Overflow::scroll_y(), ..layout };
    let bar = Node {
        position_type: PositionType::Absolute,
        right: px(-9),
        width: px(7),
        height: percent(100),
        ..default()
    };
    page.spawn(frame).with_children(|frame| {
        let area = frame.spawn((ScrollArea, area)).with_children(contents).id();
        let thumb = ScrollbarThumb { border_radius: BorderRadius::all(px(3)), ..default() };
        frame.spawn((
            Scrollbar::new(area, ControlOrientation::Vertical, 24.0),
            Visibility::Hidden,
            bar,
            children![(thumb, theme::fill(Tone::Muted))],
        ));
    });
}

/// Shows each scrollbar only while its area overflows.
pub fn refresh(mut bars: Query<(&Scrollbar, &mut Visibility)>, areas: Query<&ComputedNode>) {
    for (bar, mut visibility) in &mut bars {
        let overflows = areas.get(bar.target).is_ok_and(|area| area.content_size().y > area.size().y + 1.0);
        visibility.set_if_neq(if overflows { Visibility::Inherited } else { Visibility::Hidden });
    }
}
