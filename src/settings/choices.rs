//! The settings whose value is one of a few words.

use std::{fmt, str::FromStr};

use super::spelling::did_you_mean;

macro_rules! choices {
    ($($type:ident { $($variant:ident = $name:literal),* $(,)? })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type { $($variant),* }

        impl $type {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub const NAMES: &[&str] = &[$($name),*];
        }

        impl FromStr for $type {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                position(text, Self::NAMES).map(|index| Self::ALL[index])
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str(Self::NAMES[*self as usize])
            }
        }
    )*};
}

choices! {
    Preset {
        Classic = "classic",
        Film = "film",
        Cinema = "cinema",
        Crt = "crt",
        Downpour = "downpour",
        Calm = "calm",
    }
    Layout { Depth = "depth", Flat = "flat" }
    ClockFormat { Hours24 = "24h", Hours12 = "12h" }
    Quality { Auto = "auto", High = "high", Low = "low" }
    Gpu { LowPower = "low-power", HighPerformance = "high-performance" }
    Monitors { Each = "each", Span = "span", Primary = "primary" }
}

fn position(text: &str, names: &'static [&'static str]) -> Result<usize, String> {
    let word = text.trim().to_lowercase().replace(['_', ' '], "-");
    names.iter().position(|name| *name == word).ok_or_else(|| {
        let meant = did_you_mean(&word, names.iter().copied());
        format!("{text:?} is not one of {}{meant}", names.join(", "))
    })
}
