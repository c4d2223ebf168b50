// Averages the sharp scene down into the small view that Bevy's bloom works on.
#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput
#import matrix_rain::look::{look, bilinear, glow_boost, peak, HEAD_LIGHT}

@group(0) @binding(2) var scene: texture_2d<f32>;

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4f {
    // Each bilinear tap averages 2x2 pixels. Skipping any would make the glow flicker.
    let taps = max(i32(ceil(look.size.y / look.glow_view_size.y / 2.0 - 0.1)), 1);
    let stride = 1.0 / (look.glow_view_size * f32(taps));
    let first = in.uv - stride * 0.5 * f32(taps - 1);
    var sum = vec3f(0.0);
    for (var y = 0; y < taps; y++) {
        for (var x = 0; x < taps; x++) {
            sum += textureSampleLevel(scene, bilinear, first + stride * vec2f(f32(x), f32(y)), 0.0).rgb;
        }
    }
    let light = sum / f32(taps * taps);
    // The scene has eight bits, for speed. Heads get back the light beyond them by their paleness.
    let paleness = min(light.r, min(light.g, light.b)) / max(peak(light), 1e-6);
    return vec4f(light * glow_boost(light) * mix(1.0, HEAD_LIGHT, paleness), 1.0);
}
