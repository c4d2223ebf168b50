//! What the glyph shader is given. `shaders/cell.wgsl` has the same layouts.

use bytemuck::{Pod, Zeroable};

/// All that a streak's cells have in common. The GPU places and lights them from this.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Column {
    /// Of row 0, in the world. With a `distance` of 0 it is in the field's units, and ignores the camera.
    pub origin: [f32; 2],
    pub distance: f32,
    pub cell: f32,
    /// What distance leaves of its brightness.
    pub dimming: f32,
    pub opacity: f32,
    /// In cells.
    pub blur: f32,
    /// From 0 to 1 along the palette.
    pub tint: f32,
    /// How many rows the head has fallen, and how fast a glyph cools for each row behind it.
    pub fallen: f32,
    pub cooling: f32,
    /// How many rows it takes to come in, from a top that is in view.
    pub soft_rows: f32,
    pub seed: u32,
}

/// One quad.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub column: u32,
    pub row: i16,
    pub tile: u16,
    /// Its brightness, out of 65535.
    pub fade: u16,
    /// For a letter, out of 255: how like a head it still is.
    pub heat: u8,
    pub kind: u8,
}

impl Instance {
    pub const RAIN: u8 = 0;
    pub const HEAD: u8 = 1;
    /// Only darkens what is behind it.
    pub const SHADE: u8 = 2;
    /// These two are never mirrored.
    pub const LETTER: u8 = 3;
    pub const TITLE: u8 = 4;

    pub fn fade_of(brightness: f32) -> u16 {
        (brightness * f32::from(u16::MAX)) as u16
    }
}
