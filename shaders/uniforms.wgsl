// What every pass knows about a view. `Uniforms` in src/render/uniforms.rs fills it.
#define_import_path matrix_rain::uniforms

struct Uniforms {
    // Colors are sRGB, because fading scales the displayed value.
    palette: array<vec4f, 8>,
    // These matrices give clip x, y and w. Overlays (the writing) lie at the focal length, in the field's units.
    world_to_clip: mat3x3f,
    overlay_to_clip: mat3x3f,
    // The picture's centre and its size with its border, in the field's units.
    sheet: vec4f,
    // With an alpha of 0, the title has the rain's color.
    title_color: vec4f,
    // The color that an intro fades from and an outro fades to, in linear light. Alpha is how far
    // the frame is faded.
    veil: vec4f,
    head_color: vec3f,
    // How far the brightest glyphs pale towards the head's color, from 0 to 1.
    bleach: f32,
    background: vec3f,
    // 1 for light rain on a dark background, and -1 for ink on a light background.
    polarity: f32,
    // The background, in linear light.
    background_light: vec3f,
    glow: f32,
    // The view's size, in pixels.
    size: vec2f,
    // The scale and the offset from clip x to a share of the field's width.
    across: vec2f,
    // -1 turns glyphs upright in rain that rises. Otherwise 1.
    flip: vec2f,
    // -1 mirrors the rain's glyphs. Otherwise 1.
    mirror: f32,
    // The focal length, in pixels.
    focal_pixels: f32,
    // The side of one texel of the glow's texture, in pixels.
    glow_texel_pixels: f32,
    // The index of the palette's last color.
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
    // How much of the picture has been written, from 0 to 1.
    picture_written: f32,
    picture_brightness: f32,
    // Progress through the picture's repeating pattern, from 0 to 1.
    picture_phase: f32,
    // About how many pulses run down a column of the picture in one repeat of the pattern.
    picture_laps: f32,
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

// Maps HDR light into the range of the screen. The light keeps its hue, which clipping each channel would
// shift, until it is so bright that it burns to white, as a phosphor does.
fn to_display(light: vec3f) -> vec3f {
    let level = peak(light);
    if level <= 1.0 {
        return max(light, vec3f(0.0));
    }
    let excess = max(level - 1.5, 0.0);
    let burn = excess / (excess + 1.5);
    return mix(max(light, vec3f(0.0)) / level, vec3f(1.0), burn);
}
