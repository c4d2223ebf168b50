//! Which X11 windows hide another. This goes by the real stack, so that it sees screen lockers too.

use anyhow::Result;
use bevy::math::{IRect, IVec2};
use x11rb::protocol::xproto::{ConnectionExt, MapState, WindowClass};

use super::x11::Atoms;
use crate::platform::system::x11::XWindow;

const DEPTH_WITH_ALPHA: u8 = 32;
/// A program's window is no deeper than this in its frame.
const MOST_NESTING: u32 = 2;

/// The child of the root that is, or holds, `window`.
pub fn frame_of(root: &XWindow, window: u32) -> Result<u32> {
    let parent = root.connection.query_tree(window)?.reply()?.parent;
    if parent == root.id.get() { Ok(window) } else { frame_of(root, parent) }
}

pub fn opaque_windows_over(root: &XWindow, frame: u32, atoms: &Atoms) -> Result<Vec<IRect>> {
    let stack = root.connection.query_tree(root.id.get())?.reply()?.children;
    let above: Vec<u32> = stack.into_iter().skip_while(|&window| window != frame).skip(1).collect();
    Ok(opaque_parts(root, &above, IVec2::ZERO, MOST_NESTING, atoms))
}

pub fn is_opaque(root: &XWindow, window: u32, atoms: &Atoms) -> bool {
    !opaque_parts(root, &[window], IVec2::ZERO, 0, atoms).is_empty()
}

/// A window that closes meanwhile hides nothing.
fn opaque_parts(root: &XWindow, windows: &[u32], origin: IVec2, nesting: u32, atoms: &Atoms) -> Vec<IRect> {
    let connection = &root.connection;
    // Most are unmapped, so this is asked of them all before any answer is awaited.
    let asked: Vec<_> =
        windows.iter().map(|&window| (window, connection.get_window_attributes(window))).collect();
    let parts_of = |window: u32| {
        let geometry = connection.get_geometry(window).ok()?.reply().ok()?;
        let corner = origin + IVec2::new(geometry.x.into(), geometry.y.into());
        let area =
            IRect::from_corners(corner, corner + IVec2::new(geometry.width.into(), geometry.height.into()));
        if root.numbers(window, atoms._NET_WM_WINDOW_OPACITY).iter().any(|&opacity| opacity < u32::MAX) {
            return None;
        }
        if geometry.depth != DEPTH_WITH_ALPHA {
            return Some(vec![area]);
        }
        let region = root.numbers(window, atoms._NET_WM_OPAQUE_REGION);
        let stated = region.as_chunks().0.iter().map(|&[x, y, width, height]| {
            let corner = corner + IVec2::new(x as i32, y as i32);
            IRect::from_corners(corner, corner.saturating_add(IVec2::new(width as i32, height as i32)))
        });
        let children =
            if nesting > 0 { connection.query_tree(window).ok()?.reply().ok()?.children } else { Vec::new() };
        Some(stated.chain(opaque_parts(root, &children, corner, nesting.saturating_sub(1), atoms)).collect())
    };
    let shown = asked.into_iter().filter_map(|(window, attributes)| {
        let attributes = attributes.ok()?.reply().ok()?;
        (attributes.map_state == MapState::VIEWABLE && attributes.class == WindowClass::INPUT_OUTPUT)
            .then_some(window)
    });
    shown.filter_map(parts_of).flatten().collect()
}
