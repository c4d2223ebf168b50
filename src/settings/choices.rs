//! The settings whose value is one of a few words.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};

/// The built-in looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case")]
pub enum Preset {
    Classic,
    Film,
    Cinema,
    Crt,
    Downpour,
    Calm,
    Flight,
    Neon,
    Operator,
    Ember,
    Paper,
    Rainbow,
}

/// In the order that `shaders/cell.wgsl` numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum ColorBy {
    Streak,
    Brightness,
    Depth,
    Across,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case")]
pub enum Layout {
    Depth,
    Flat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
pub enum ClockFormat {
    #[strum(serialize = "24h")]
    Hours24,
    #[strum(serialize = "12h")]
    Hours12,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Quality {
    Auto,
    High,
    Low,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Gpu {
    LowPower,
    HighPerformance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Monitors {
    Each,
    Span,
    Primary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum WakeOn {
    Anything,
    Key,
}

impl Preset {
    pub const ALL: &[Self] = Self::VARIANTS;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum PictureColor {
    Own,
    Rain,
}

/// Row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Place {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl Place {
    /// From -1 to 1, across and down.
    pub fn side(self) -> [f32; 2] {
        [self as u8 % 3, self as u8 / 3].map(|third| f32::from(third) - 1.0)
    }
}
