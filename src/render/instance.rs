//! The glyph shader's input. `shaders/cell.wgsl` has the same layouts.

use bytemuck::{Pod, Zeroable};

/// All that a streak's cells have in common. The GPU places and lights them from this.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Column {
    /// The position of row 0 in the world or, for an overlay, in the field's units.
    pub origin: [f32; 2],
    /// The distance from the eye. 0 marks an overlay, which ignores the camera.
    pub distance: f32,
    /// A cell's height, in the units of `origin`.
    pub cell: f32,
    /// The share of the streak's brightness that is left at its distance.
    pub dimming: f32,
    pub opacity: f32,
    /// The radius of the blur, in cells.
    pub blur: f32,
    /// The streak's place along the palette, from 0 to 1.
    pub tint: f32,
    /// How many rows the head has fallen.
    pub fallen: f32,
    /// How fast a glyph's afterglow decays, for each row behind the head.
    pub cooling: f32,
    /// How many rows the streak fades in over, if its top is in view. Otherwise 0.
    pub soft_rows: f32,
    pub seed: u32,
}

/// One cell, which is drawn as a quad.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// The index of the cell's [`Column`].
    pub column: u32,
    pub row: i16,
    pub tile: u16,
    /// The cell's brightness, out of 65535.
    pub fade: u16,
    /// How much a letter still shines like the head that wrote it, out of 255.
    pub heat: u8,
    pub kind: u8,
}

impl Instance {
    pub const RAIN: u8 = 0;
    pub const HEAD: u8 = 1;
    /// A shade only darkens what is behind it.
    pub const SHADE: u8 = 2;
    /// Letters, in the title or elsewhere, are never mirrored.
    pub const LETTER: u8 = 3;
    pub const TITLE: u8 = 4;

    pub fn fade_of(brightness: f32) -> u16 {
        (brightness * f32::from(u16::MAX)) as u16
    }
}
