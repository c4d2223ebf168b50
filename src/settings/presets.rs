//! Each preset is a bundle of ordinary settings.

use super::{
    Settings,
    choices::{Layout, Preset},
    overrides::Overrides,
    paint::Paint,
};

impl Preset {
    /// What it changes from the defaults.
    pub(super) fn values(self) -> Overrides {
        let settings = self.settings();
        Overrides::taken_from(&settings, |setting| (setting.get)(&settings) != setting.default_value())
    }

    fn settings(self) -> Settings {
        let base = Settings::default();
        match self {
            Self::Classic => base,
            Self::Film => Settings {
                layout: Layout::Flat,
                density: 3,
                zoom: 0.0,
                trail: 0,
                fade: 1.8,
                mutation: 1.5,
                color: Paint::Fixed([20, 255, 90]),
                head_color: Paint::Fixed([215, 255, 225]),
                bleach: 60.0,
                glow: 60.0,
                ..base
            },
            Self::Cinema => Settings {
                density: 3,
                speed: 0.8,
                zoom: 2.6,
                glyph_size: 1.5,
                color: Paint::Fixed([0, 255, 150]),
                bleach: 25.0,
                glow: 130.0,
                glow_size: 2.0,
                depth_of_field: 100.0,
                particles: true,
                vignette: 35.0,
                ..base
            },
            Self::Crt => Settings {
                density: 3,
                zoom: 2.4,
                glyph_size: 1.7,
                color: Paint::Fixed([60, 255, 90]),
                head_color: Paint::Fixed([225, 255, 220]),
                bleach: 30.0,
                glow: 220.0,
                glow_size: 1.5,
                scanlines: 65.0,
                curvature: 60.0,
                vignette: 40.0,
                ..base
            },
            Self::Downpour => Settings {
                density: 10,
                streak_scale: 1.5,
                speed: 3.5,
                zoom: 4.0,
                trail: 8,
                fade: 1.6,
                mutation: 0.5,
                glyph_size: 0.8,
                bleach: 20.0,
                ..base
            },
            Self::Calm => Settings {
                density: 3,
                speed: 0.3,
                zoom: 0.0,
                trail: 12,
                fade: 10.0,
                mutation: 0.0,
                glyph_size: 1.7,
                color: Paint::Fixed([0, 255, 170]),
                head_color: Paint::Fixed([130, 255, 210]),
                brightness: 75.0,
                ..base
            },
        }
    }
}
