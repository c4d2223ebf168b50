// What every pass knows about a view. `Uniforms` in src/render/uniforms.rs fills it.
#define_import_path matrix_rain::uniforms

struct Uniforms {
    // Colors are sRGB, because fading scales the displayed value.
    palette: array<vec4f, 8>,
    // To x, y and w. Overlays lie at the focal length, in the field's units.
    world_to_clip: mat3x3f,
    overlay_to_clip: mat3x3f,
    // The picture's centre and its size with its border, in the field's units.
    sheet: vec4f,
    // With an alpha of 0, the title has the rain's color.
    title_color: vec4f,
    // The light that an intro starts from and an outro ends in, and how much of the picture is that.
    veil: vec4f,
    head_color: vec3f,
    bleach: f32,
    background: vec3f,
    // 1 where the rain is light on a dark ground, and -1 where it is ink on a light one.
    polarity: f32,
    // The background, in linear light.
    background_light: vec3f,
    glow: f32,
    // In pixels.
    size: vec2f,
    // The scale and the offset from clip x to a share of the field's width.
    across: vec2f,
    // -1 turns glyphs upright in rain that rises, and -1 mirrors them.
    flip: vec2f,
    mirror: f32,
    focal_pixels: f32,
    glow_texel_pixels: f32,
    last_color: u32,
    color_by: u32,
    brightness: f32,
    variation: f32,
    // Added to each side of a stroke, in cells.
    weight: f32,
    // The rain's glyphs are the atlas's tiles from 1 to this.
    rain_tiles: u32,
    is_logo: u32,
    tints_picture: u32,
    sheet_written: f32,
    sheet_brightness: f32,
    // From 0 to 1 through the picture's pattern, and about how many pulses a column has in that time.
    sheet_phase: f32,
    sheet_laps: f32,
    scanlines: f32,
    scanline_period: f32,
    curvature: f32,
    vignette: f32,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(0) @binding(1) var bilinear: sampler;

fn peak(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// Brings light with no ceiling to the screen. It keeps its hue, where clipping each channel would
// shift it, until it is so hot that it burns to white, as a phosphor does.
fn to_display(light: vec3f) -> vec3f {
    let level = peak(light);
    if level <= 1.0 {
        return max(light, vec3f(0.0));
    }
    let excess = max(level - 1.5, 0.0);
    let burn = excess / (excess + 1.5);
    return mix(max(light, vec3f(0.0)) / level, vec3f(1.0), burn);
}
