//! The uniforms of a view, which all its passes share.

use bevy::{prelude::*, render::render_resource::ShaderType};

use super::{camera::Projector, colors::Colors, glow::texel_size, packing::Rain, view::View};
use crate::{
    rain::params::FOCAL_LENGTH,
    settings::{choices::PictureColor, palette::MAX_COLORS},
};

/// The share of a glyph's light that `glow` at 100 adds around it.
const GLOW_GAIN: f32 = 0.24;
/// The distance from one scanline to the next, in the field's units.
const SCANLINE_PERIOD: f32 = 4.0;
/// Roughly the time between two pulses that run down a column of the picture.
const PULSE_SECONDS: f64 = 7.0;
/// The time after which the picture's whole pattern repeats, unless the clock loops.
const PICTURE_CYCLE_SECONDS: f64 = 420.0;

/// Matches `Uniforms` in `shaders/uniforms.wgsl`, which explains the fields.
#[derive(ShaderType, Clone, Default)]
pub struct Uniforms {
    palette: [Vec4; MAX_COLORS],
    world_to_clip: Mat3,
    overlay_to_clip: Mat3,
    sheet: Vec4,
    title_color: Vec4,
    veil: Vec4,
    head_color: Vec3,
    bleach: f32,
    background: Vec3,
    polarity: f32,
    pub background_light: Vec3,
    glow: f32,
    size: Vec2,
    across: Vec2,
    flip: Vec2,
    mirror: f32,
    focal_pixels: f32,
    glow_texel_pixels: f32,
    last_color: u32,
    color_by: u32,
    brightness: f32,
    variation: f32,
    weight: f32,
    rain_tiles: u32,
    is_logo: u32,
    tints_picture: u32,
    picture_written: f32,
    picture_brightness: f32,
    picture_phase: f32,
    picture_laps: f32,
    scanlines: f32,
    scanline_period: f32,
    curvature: f32,
    vignette: f32,
}

impl Uniforms {
    /// Whether the view shows the picture, which is drawn as a sheet of small glyphs.
    pub fn has_sheet(&self) -> bool {
        self.sheet != Vec4::ZERO
    }

    /// A view with no field is black.
    pub fn new(view: &View, rain: &Rain, colors: &Colors) -> Self {
        let Ok((field, params, writing)) = rain.fields.get(view.field) else { return Self::default() };
        let settings = &rain.settings;
        let area = view.area.as_rect();
        let focal_pixels = FOCAL_LENGTH * field.scale;
        let pixels_to_clip = Vec2::new(2.0, -2.0) / area.size();
        let centre = (field.size / 2.0 - area.center()) * pixels_to_clip;
        let camera_to_clip = Mat3::from_scale_angle_translation(focal_pixels * pixels_to_clip, 0.0, centre);
        let background_light = LinearRgba::from(colors.background).to_vec3();
        let sheet = writing.picture.zip(rain.content.picture.as_ref());
        let picture_cycle = rain.clock.period.unwrap_or(PICTURE_CYCLE_SECONDS);
        // An intro starts from black and an outro ends in black, except that a transparent frame ends clear.
        let veil_light = if rain.transparent.is_some() { background_light } else { Vec3::ZERO };
        Self {
            sheet: sheet.map_or(Vec4::ZERO, |(sheet, picture)| {
                (sheet.centre, picture.bordered_shape * sheet.side).into()
            }),
            is_logo: sheet.is_some_and(|(_, picture)| picture.is_logo).into(),
            tints_picture: (settings.picture_color == PictureColor::Rain).into(),
            picture_written: writing.picture.map_or(0.0, |picture| picture.written),
            picture_brightness: writing.picture.map_or(0.0, |picture| picture.brightness),
            picture_phase: (rain.clock.elapsed.as_secs_f64() / picture_cycle).fract() as f32,
            picture_laps: (picture_cycle / PULSE_SECONDS) as f32,
            title_color: colors.title.map_or(Vec4::ZERO, |color| color.to_vec4()),
            veil: veil_light.extend(rain.opening.veil()),
            palette: std::array::from_fn(|index| colors.rain[index.min(colors.rain.len() - 1)].to_vec4()),
            world_to_clip: camera_to_clip * Projector::new(params, &rain.clock).camera_to_world.transpose(),
            overlay_to_clip: camera_to_clip,
            head_color: colors.head.to_vec3(),
            bleach: settings.bleach / 100.0,
            background: colors.background.to_vec3(),
            polarity: if colors.is_ink { -1.0 } else { 1.0 },
            background_light,
            glow: GLOW_GAIN * settings.glow / 100.0,
            size: area.size(),
            across: Vec2::new(area.width() / 2.0, area.center().x) / field.size.x,
            flip: Vec2::splat(if params.aim.is_upside_down() { -1.0 } else { 1.0 }),
            mirror: if settings.mirror { -1.0 } else { 1.0 },
            focal_pixels,
            glow_texel_pixels: texel_size(field, settings),
            last_color: colors.rain.len() as u32 - 1,
            color_by: settings.color_by as u32,
            brightness: settings.brightness / 100.0,
            variation: settings.variation / 100.0,
            weight: settings.glyphs.extra_weight(),
            rain_tiles: rain.content.glyphs.atlas.rain_tiles.into(),
            scanlines: settings.scanlines / 100.0,
            scanline_period: (SCANLINE_PERIOD * field.scale).round(),
            curvature: settings.curvature / 100.0,
            vignette: settings.vignette / 100.0,
        }
    }
}
