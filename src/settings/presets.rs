//! Each preset is a bundle of ordinary settings.

use super::{
    Settings,
    choices::{ColorBy, Layout, Preset},
    glyph_set::GlyphSet,
    overrides::Overrides,
    paint::{Paint, Solid},
    palette::Palette,
};

impl Preset {
    /// The preset's values that differ from the defaults.
    pub fn values(self) -> Overrides {
        let settings = match self {
            Self::Classic => Settings::default(),
            Self::Film => film(),
            Self::Cinema => cinema(),
            Self::Crt => crt(),
            Self::Downpour => downpour(),
            Self::Calm => calm(),
            Self::Flight => flight(),
            Self::Neon => neon(),
            Self::Operator => operator(),
            Self::Ember => ember(),
            Self::Paper => paper(),
            Self::Rainbow => rainbow(),
        };
        let defaults = Settings::default();
        Overrides::taken_from(&settings, |setting| (setting.get)(&settings) != (setting.get)(&defaults))
    }
}

fn one_color(red: u8, green: u8, blue: u8) -> Palette {
    Palette::One(Paint::rgb(red, green, blue))
}

fn film() -> Settings {
    Settings {
        layout: Layout::Flat,
        glyphs: GlyphSet::named("film"),
        density: 2,
        streak_scale: 1.5,
        zoom: 0.0,
        trail: 0,
        fade: 1.5,
        mutation: 1.5,
        color: Palette::of(&[[0, 255, 44], [0, 255, 48], [26, 255, 66], [56, 255, 90], [140, 255, 152]]),
        color_by: ColorBy::Brightness,
        head_color: Paint::rgb(232, 255, 232),
        variation: 15.0,
        glow: 70.0,
        ..Settings::default()
    }
}

fn cinema() -> Settings {
    Settings {
        density: 4,
        speed: 0.7,
        zoom: 1.6,
        trail: 12,
        glyph_size: 1.3,
        nearness: 60.0,
        color: Palette::of(&[[0, 255, 170], [0, 215, 215], [0, 140, 210]]),
        color_by: ColorBy::Depth,
        bleach: 10.0,
        variation: 25.0,
        glow: 110.0,
        glow_size: 1.8,
        depth_of_field: 100.0,
        particles: true,
        vignette: 35.0,
        ..Settings::default()
    }
}

fn crt() -> Settings {
    Settings {
        density: 4,
        zoom: 2.4,
        glyph_size: 1.7,
        color: one_color(255, 176, 0),
        head_color: Paint::rgb(255, 244, 205),
        bleach: 10.0,
        glow: 170.0,
        glow_size: 1.5,
        scanlines: 55.0,
        curvature: 80.0,
        vignette: 40.0,
        ..Settings::default()
    }
}

fn downpour() -> Settings {
    Settings {
        density: 10,
        streak_scale: 1.5,
        speed: 4.0,
        zoom: 3.0,
        trail: 0,
        fade: 1.4,
        mutation: 0.5,
        glyph_size: 0.7,
        slant: 12.0,
        color: Palette::of(&[[20, 80, 255], [30, 150, 255], [150, 225, 255]]),
        color_by: ColorBy::Brightness,
        ..Settings::default()
    }
}

fn calm() -> Settings {
    Settings {
        density: 3,
        nearness: 20.0,
        speed: 0.3,
        zoom: 0.0,
        trail: 6,
        fade: 10.0,
        mutation: 0.0,
        glyph_size: 1.7,
        glyphs: GlyphSet::named("katakana"),
        color: one_color(175, 160, 255),
        head_color: Paint::rgb(235, 230, 255),
        background: Solid([7, 7, 22]),
        brightness: 90.0,
        glow_size: 2.0,
        ..Settings::default()
    }
}

fn flight() -> Settings {
    Settings {
        glyphs: GlyphSet::named("film"),
        density: 7,
        speed: 0.7,
        zoom: 1.2,
        trail: 4,
        fade: 9.0,
        mutation: 0.3,
        glyph_size: 0.85,
        pitch: 17.0,
        slant: -4.0,
        wander: 30.0,
        nearness: 100.0,
        depth_of_field: 40.0,
        color: Palette::of(&[[10, 255, 90], [0, 235, 125], [0, 200, 170], [0, 190, 190]]),
        color_by: ColorBy::Depth,
        variation: 20.0,
        glow: 120.0,
        glow_size: 2.0,
        ..Settings::default()
    }
}

fn neon() -> Settings {
    Settings {
        glow: 100.0,
        trail: 2,
        pitch: -18.0,
        slant: 9.0,
        color: Palette::of(&[[255, 50, 170], [205, 70, 220], [80, 110, 255], [40, 130, 255]]),
        ..flight()
    }
}

fn operator() -> Settings {
    Settings {
        layout: Layout::Flat,
        glyphs: GlyphSet::named("film"),
        density: 5,
        speed: 0.6,
        zoom: 0.0,
        trail: 26,
        fade: 0.3,
        mutation: 0.6,
        glyph_size: 0.75,
        // A grid this crowded would burn into the screen if it never moved.
        wander: 8.0,
        color: one_color(40, 245, 135),
        head_color: Paint::rgb(215, 255, 235),
        glow: 60.0,
        ..Settings::default()
    }
}

fn ember() -> Settings {
    Settings {
        density: 5,
        speed: 1.2,
        zoom: 1.0,
        trail: 0,
        fade: 4.0,
        mutation: 1.0,
        slant: 165.0,
        wander: 20.0,
        nearness: 45.0,
        depth_of_field: 30.0,
        color: Palette::of(&[[255, 16, 0], [255, 50, 0], [255, 120, 0], [255, 205, 50]]),
        color_by: ColorBy::Brightness,
        head_color: Paint::rgb(255, 240, 185),
        variation: 30.0,
        glow: 130.0,
        glow_size: 1.5,
        particles: true,
        ..Settings::default()
    }
}

fn paper() -> Settings {
    Settings {
        density: 4,
        speed: 0.7,
        zoom: 1.5,
        trail: 14,
        glyph_size: 1.5,
        nearness: 10.0,
        color: one_color(24, 30, 46),
        head_color: Paint::rgb(205, 40, 28),
        background: Solid([244, 239, 227]),
        glow: 40.0,
        ..Settings::default()
    }
}

fn rainbow() -> Settings {
    Settings {
        density: 6,
        trail: 14,
        color: Palette::Rainbow,
        color_by: ColorBy::Across,
        ..Settings::default()
    }
}
