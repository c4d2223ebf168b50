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

impl Preset {
    pub const ALL: &[Self] = Self::VARIANTS;
}

/// What spreads a list of colors over the rain. `shaders/cell.wgsl` numbers the variants in this order.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum PictureColor {
    Own,
    Rain,
}

/// A place in the view. The variants go row by row, which [`Place::side`] relies on.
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
    /// The place as `[x, y]`, each -1, 0 or 1. `x` rises to the right and `y` rises downwards.
    pub fn side(self) -> [f32; 2] {
        let column = self as u8 % 3;
        let row = self as u8 / 3;
        [f32::from(column) - 1.0, f32::from(row) - 1.0]
    }
}
