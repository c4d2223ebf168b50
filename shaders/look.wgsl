// What every pass knows about a view. `Look` in src/render/extract.rs fills it.
#define_import_path matrix_rain::look

struct Look {
    // sRGB, because fading scales the displayed value.
    color: vec3f,
    bleach: f32,
    head_color: vec3f,
    glow: f32,
    // In pixels.
    size: vec2f,
    glow_view_size: vec2f,
    scanlines: f32,
    scanline_period: f32,
    curvature: f32,
    vignette: f32,
}

@group(0) @binding(0) var<uniform> look: Look;
@group(0) @binding(1) var bilinear: sampler;

// How many times brighter a head is than its color.
const HEAD_LIGHT: f32 = 1.8;

fn peak(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// How much more glow a color needs to show as well as green does.
fn glow_boost(light: vec3f) -> f32 {
    let luminance = dot(light, vec3f(0.2126, 0.7152, 0.0722));
    return clamp(sqrt(0.72 * peak(light) / max(luminance, 1e-6)), 1.0, 2.0);
}
