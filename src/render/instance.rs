//! One quad of the glyph pass.

use bytemuck::{Pod, Zeroable};

/// `Instance` in `shaders/glyph.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    /// In the view's pixels.
    pub centre: [f32; 2],
    pub cell: f32,
    /// In cells.
    pub blur: f32,
    pub brightness: f32,
    /// 0 for the rain's color, 1 for a head's.
    pub headness: f32,
    pub backing: f32,
    pub tile: u16,
    pub flags: u16,
}

impl Instance {
    pub const MIRRORED: u16 = 1;
    /// The backing is feathered above and below too.
    pub const ROUNDED: u16 = 2;
}
