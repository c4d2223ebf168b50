//! Finds the X11 windows that cover the wallpaper. It reads the X server's own stacking order, not the
//! window manager's list, so that it finds screen lockers too.

use anyhow::Result;
use bevy::math::{IRect, IVec2};
use x11rb::protocol::xproto::{ConnectionExt, MapState, WindowClass};

use super::x11::Atoms;
use crate::platform::system::x11::XWindow;

const DEPTH_WITH_ALPHA: u8 = 32;
/// How many levels below its window manager's frame a program's own window may be.
const MAX_NESTING: u32 = 2;

/// The top-level window that contains `window`: its window manager's frame, or `window` itself if it has no frame.
pub fn frame_of(root: &XWindow, window: u32) -> Result<u32> {
    let parent = root.connection.query_tree(window)?.reply()?.parent;
    if parent == root.id.get() { Ok(window) } else { frame_of(root, parent) }
}

/// The opaque rectangles of all windows that are stacked above `frame`, in screen pixels.
pub fn opaque_windows_over(root: &XWindow, frame: u32, atoms: &Atoms) -> Result<Vec<IRect>> {
    let stack = root.connection.query_tree(root.id.get())?.reply()?.children;
    let above: Vec<u32> = stack.into_iter().skip_while(|&window| window != frame).skip(1).collect();
    Ok(opaque_parts(root, &above, IVec2::ZERO, MAX_NESTING, atoms))
}

/// Whether any part of `window` is opaque.
pub fn is_opaque(root: &XWindow, window: u32, atoms: &Atoms) -> bool {
    !opaque_parts(root, &[window], IVec2::ZERO, 0, atoms).is_empty()
}

/// The opaque rectangles of `windows`, whose parent's corner is at `origin`. Children are searched to a depth
/// of `nesting` levels. A window that closes during the search covers nothing.
fn opaque_parts(root: &XWindow, windows: &[u32], origin: IVec2, nesting: u32, atoms: &Atoms) -> Vec<IRect> {
    // Most windows are unmapped and need no other request, so all these are sent before any reply is awaited.
    let requests: Vec<_> =
        windows.iter().map(|&window| (window, root.connection.get_window_attributes(window))).collect();
    let mut parts = Vec::new();
    for (window, request) in requests {
        let Some(attributes) = request.ok().and_then(|request| request.reply().ok()) else { continue };
        if attributes.map_state == MapState::VIEWABLE && attributes.class == WindowClass::INPUT_OUTPUT {
            parts.extend(opaque_parts_of_window(root, window, origin, nesting, atoms).unwrap_or_default());
        }
    }
    parts
}

/// The opaque rectangles of one visible window. `None` if the whole window is translucent, or has closed.
fn opaque_parts_of_window(
    root: &XWindow,
    window: u32,
    origin: IVec2,
    nesting: u32,
    atoms: &Atoms,
) -> Option<Vec<IRect>> {
    let connection = &root.connection;
    let geometry = connection.get_geometry(window).ok()?.reply().ok()?;
    let corner = origin + IVec2::new(geometry.x.into(), geometry.y.into());
    if root.property_values(window, atoms._NET_WM_WINDOW_OPACITY).iter().any(|&opacity| opacity < u32::MAX) {
        return None;
    }
    if geometry.depth != DEPTH_WITH_ALPHA {
        let size = IVec2::new(geometry.width.into(), geometry.height.into());
        return Some(vec![IRect::from_corners(corner, corner + size)]);
    }

    // A window with an alpha channel is opaque only where it declares so, and where its children are opaque.
    let region = root.property_values(window, atoms._NET_WM_OPAQUE_REGION);
    let (rectangles, _) = region.as_chunks::<4>();
    let declared = rectangles.iter().map(|&[x, y, width, height]| {
        let corner = corner + IVec2::new(x as i32, y as i32);
        IRect::from_corners(corner, corner.saturating_add(IVec2::new(width as i32, height as i32)))
    });
    let children =
        if nesting > 0 { connection.query_tree(window).ok()?.reply().ok()?.children } else { Vec::new() };
    let of_children = opaque_parts(root, &children, corner, nesting.saturating_sub(1), atoms);
    Some(declared.chain(of_children).collect())
}
