//! Every setting, declared once. Flags, file keys, panel controls and the manual come from here.

use anyhow::anyhow;
use bevy::prelude::Resource;
use strum::VariantNames;

use super::{
    Group, Setting,
    choices::{ClockFormat, ColorBy, Gpu, Layout, Monitors, PictureColor, Place, Preset, Quality, WakeOn},
    countdown::Countdown,
    glyph_set::GlyphSet,
    kind::Kind,
    label::label,
    look_name::LookName,
    paint::{Paint, Solid, Tint},
    palette::Palette,
    range::Unit::*,
    text::CLOCK,
};

pub const MAX_DENSITY: u32 = 10;
pub const MAX_ZOOM: f32 = 10.0;

macro_rules! settings {
    ($($group:ident { $(#[doc = $help:literal] $field:ident: $type:ty = $default:expr, $kind:expr, $label:expr;)* })*) => {
        #[derive(Resource, Clone, Debug, PartialEq)]
        pub struct Settings {
            $($(#[doc = $help] pub $field: $type,)*)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($($field: $default,)*)* }
            }
        }

        pub static SETTINGS: &[Setting] = &[$($(Setting {
            field: stringify!($field),
            help: $help,
            group: Group::$group,
            kind: $kind,
            label: $label,
            get: |settings| settings.$field.to_string(),
            set: |settings, text| {
                settings.$field = text.parse().map_err(|cause| anyhow!("{cause}"))?;
                Ok(())
            },
        },)*)*];
    };
}

settings! {
    Looks {
        /// A whole look to start from: built in, or one of your own
        preset: LookName = Preset::Classic.into(), Kind::Look, label("Look").naming(&[("crt", "CRT")]);
    }
    Rain {
        /// How many streaks fall: 10 at level 1, 500 at level 10
        density: u32 = 5, Kind::whole(Level, 1, MAX_DENSITY), label("Density");
        /// How fast the heads fall
        speed: f32 = 1.0, Kind::factor(0.1, 10.0), label("Speed");
        /// Size of the glyphs
        glyph_size: f32 = 1.0, Kind::number(Times, 0.5, 4.0, 0.05), label("Glyph size");
        /// Average length of a streak's fully bright part; 0 fades from the head
        trail: u32 = 20, Kind::whole(Cells, 0, 100), label("Trail length");
        /// How long a glyph takes to fade to black
        fade: f32 = 3.0, Kind::number(Seconds, 0.2, 10.0, 0.1), label("Fade time");
        /// How often each glyph turns into another
        mutation: f32 = 0.05, Kind::number(PerSecond, 0.0, 10.0, 0.05),
            label("Glyph changes").naming(&[("0", "Never")]);
        /// Streaks at every depth, or the film's one flat grid
        layout: Layout = Layout::Depth, Kind::Choice(Layout::VARIANTS),
            label("Layout").naming(&[("depth", "In depth"), ("flat", "Flat grid")]);
        /// Multiplies the number of streaks, for walls of rain
        streak_scale: f32 = 1.0, Kind::factor(1.0, 100.0), label("Extra streaks");
    }
    Color {
        /// Color of the rain; one too close to the background is moved until it shows
        color: Palette = Palette::One(Paint::GREEN), Kind::Palette,
            label("Rain").naming(&[
                ("green", "Green"), ("blue", "Blue"), ("red", "Red"),
                ("amber", "Amber"), ("cycle", "Cycle"), ("rainbow", "Rainbow"),
            ]);
        /// Spreads a list or the rainbow: by streak, dim to bright, near to far, or left to right
        color_by: ColorBy = ColorBy::Streak, Kind::Choice(ColorBy::VARIANTS),
            label("Spread colors by").only_if(|settings| !matches!(settings.color, Palette::One(_)));
        /// Color of each streak's leading glyph
        head_color: Paint = Paint::Fixed(Solid::WHITE), Kind::Paint, label("Heads");
        /// Color behind the rain; on a light one, the rain is ink
        background: Solid = Solid::BLACK, Kind::Solid,
            label("Background")
                .naming(&[("black", "Black"), ("#04122b", "Navy"), ("#f4efe3", "Paper"), ("white", "White")]);
        /// Brightness of the whole picture
        brightness: f32 = 100.0, Kind::percent(10.0, 100.0), label("Brightness");
        /// How far the brightest glyphs pale towards the head's color
        bleach: f32 = 0.0, Kind::percent(0.0, 100.0), label("Bleaching").naming(&[("0", "Off")]);
    }
    Effects {
        /// Strength of the glow; 0 is off
        glow: f32 = 100.0, Kind::percent(0.0, 300.0), label("Glow").naming(&[("0", "Off")]);
        /// Width of the glow
        glow_size: f32 = 1.0, Kind::number(Times, 0.5, 4.0, 0.1),
            label("Glow size").only_if(|settings| settings.glow > 0.0 && settings.quality != Quality::Low);
        /// Sparks from near heads, and drifting dust
        particles: bool = false, Kind::Switch, label("Sparks and dust");
        /// How much glyphs differ in brightness
        variation: f32 = 0.0, Kind::percent(0.0, 100.0), label("Uneven light").naming(&[("0", "Off")]);
        /// Darkness of a tube's scanlines
        scanlines: f32 = 0.0, Kind::percent(0.0, 100.0), label("Scanlines").naming(&[("0", "Off")]);
        /// Bulge of a tube's glass
        curvature: f32 = 0.0, Kind::percent(0.0, 100.0), label("Curved glass").naming(&[("0", "Off")]);
        /// Darkens the corners
        vignette: f32 = 0.0, Kind::percent(0.0, 100.0), label("Dark corners").naming(&[("0", "Off")]);
    }
    Camera {
        /// How fast the camera advances through the 100 units of depth; 0 stops it
        zoom: f32 = 2.0, Kind::number(PerSecond, 0.0, MAX_ZOOM, 0.1),
            label("Zoom speed").naming(&[("0", "Still")]).only_if(has_depth);
        /// How near the streaks come; at 100, glyphs a fifth of the screen high drift past
        nearness: f32 = 0.0, Kind::percent(0.0, 100.0), label("Nearness").only_if(has_depth);
        /// Blurs the nearest and the farthest streaks
        depth_of_field: f32 = 0.0, Kind::percent(0.0, 100.0),
            label("Focus blur").naming(&[("0", "Off")]).only_if(has_depth);
        /// Leans the rain so that it falls to the right; at 180 it rises
        slant: f32 = 0.0, Kind::number(Degrees, -180.0, 180.0, 3.0), label("Slant");
        /// Looks up into the rain, or down if negative
        pitch: f32 = 0.0, Kind::number(Degrees, -35.0, 35.0, 1.0), label("Look up or down");
        /// How far the view slowly wanders
        wander: f32 = 0.0, Kind::percent(0.0, 100.0), label("Wandering").naming(&[("0", "Off")]);
    }
    Content {
        /// Text for the rain to spell; several lines take turns
        message: String = String::new(), Kind::Message, label("Message");
        /// Spells the local time, in turn with the message
        clock: bool = false, Kind::Switch, label("Spell the time");
        /// How long each line stays; 0 suits its length
        message_hold: f32 = 0.0, Kind::number(Seconds, 0.0, 120.0, 1.0),
            label("Time for a line").naming(&[("0", "Automatic")])
                .only_if(|settings| settings.clock || !settings.message.is_empty());
        /// How the time is written
        clock_format: ClockFormat = ClockFormat::Hours24, Kind::Choice(ClockFormat::VARIANTS),
            label("Clock").naming(&[("24h", "24-hour"), ("12h", "12-hour")])
                .only_if(|settings| settings.clock || settings.mentions(CLOCK));
        /// The characters that fall; sets combine, as in katakana,binary
        glyphs: GlyphSet = GlyphSet::default(), Kind::Glyphs, label("Glyphs").naming(&[("dna", "DNA"), ("font", "The font's")]);
        /// Flips the falling glyphs left to right
        mirror: bool = true, Kind::Switch, label("Mirror glyphs");
        /// A font file or an installed family, used before the built-in font
        font: String = String::new(), Kind::Font, label("Font");
    }
    Title {
        /// Lines that stay; {clock}, {date} and {countdown} in them keep current
        title: String = String::new(), Kind::Title, label("Title");
        /// What the title counts down: a length such as 5m, or a time such as "at 18:30"
        countdown: Countdown = Countdown::None, Kind::Countdown, label("Countdown");
        /// Height of the title's type, against the view's shorter side; a title too wide shrinks
        title_size: f32 = 10.0, Kind::number(Percent, 2.0, 40.0, 1.0), label("Size").only_if(has_title);
        /// Where the title stands
        title_place: Place = Place::Center, Kind::Choice(Place::VARIANTS), label("Place").only_if(has_title);
        /// Color of the title
        title_color: Tint = Tint(None), Kind::Tint,
            label("Color").naming(&[("rain", "The rain's"), ("white", "White")]).only_if(has_title);
        /// Opens from black: the rain arrives, then writes the title and the picture; 0 is off
        intro: f32 = 0.0, Kind::number(Seconds, 0.0, 60.0, 0.5),
            label("Open from black").naming(&[("0", "Off")]);
    }
    Picture {
        /// A logo or a photograph, made of glyphs: PNG, JPEG, WebP, GIF, SVG, ICO, BMP or TIFF
        picture: String = String::new(), Kind::File, label("Picture");
        /// How much of the view's width or height the picture takes
        picture_size: f32 = 45.0, Kind::percent(5.0, 100.0), label("Size").only_if(has_picture);
        /// Where the picture stands; if the title is there too, it goes above it
        picture_place: Place = Place::Center, Kind::Choice(Place::VARIANTS),
            label("Place").only_if(has_picture);
        /// Whether the picture keeps its own colors or takes the rain's
        picture_color: PictureColor = PictureColor::Own, Kind::Choice(PictureColor::VARIANTS),
            label("Colors").naming(&[("own", "Its own"), ("rain", "The rain's")]).only_if(has_picture);
    }
    System {
        /// auto starts high and eases off on battery or a slow GPU; low is the lightest
        quality: Quality = Quality::Auto, Kind::Choice(Quality::VARIANTS),
            label("Quality").naming(&[("auto", "Automatic")]);
        /// Frames per second, such as 30 or 29.97; 0 suits the display, the wallpaper or the video format
        fps: f32 = 0.0, Kind::number(FramesPerSecond, 0.0, 360.0, 1.0),
            label("Frame rate").naming(&[("0", "Follow the display")]);
        /// In full screen: its own rain on each monitor, one scene across all, or only the primary
        monitors: Monitors = Monitors::Each, Kind::Choice(Monitors::VARIANTS),
            label("Monitors").naming(&[("each", "Each its own"), ("span", "One scene"), ("primary", "Main only")]);
        /// Runs in a window instead of full screen
        windowed: bool = false, Kind::Switch, label("In a window");
        /// Keeps the display from sleeping; never applies to the screensaver or the wallpaper
        keep_awake: bool = false, Kind::Switch, label("Keep awake");
        /// What ends the screensaver: a key or the mouse, or only a key
        wake_on: WakeOn = WakeOn::Anything, Kind::Choice(WakeOn::VARIANTS),
            label("Screensaver ends on").naming(&[("anything", "Key or mouse"), ("key", "Key only")]);
        /// Which GPU to prefer where there are two; takes effect at the next start
        gpu: Gpu = Gpu::LowPower, Kind::Choice(Gpu::VARIANTS),
            label("Graphics chip").naming(&[("high-performance", "Fastest")]);
    }
}

fn has_depth(settings: &Settings) -> bool {
    settings.layout == Layout::Depth
}

fn has_title(settings: &Settings) -> bool {
    !settings.title.is_empty() || settings.countdown != Countdown::None
}

fn has_picture(settings: &Settings) -> bool {
    !settings.picture.is_empty()
}
