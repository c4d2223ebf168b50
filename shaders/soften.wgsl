// Rounds off the shrunk picture's square texels, which would show as boxes around small heads.
#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput
#import matrix_rain::look::{look, bilinear}

@group(0) @binding(2) var shrunk: texture_2d<f32>;

// The share of its light that a texel gives to its two neighbours, along each axis.
const SPREAD = 0.33;

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4f {
    let rising = vec2f(SPREAD, -SPREAD) / look.glow_view_size;
    let falling = abs(rising);
    return 0.25 * (
        textureSampleLevel(shrunk, bilinear, in.uv + rising, 0.0)
        + textureSampleLevel(shrunk, bilinear, in.uv - rising, 0.0)
        + textureSampleLevel(shrunk, bilinear, in.uv + falling, 0.0)
        + textureSampleLevel(shrunk, bilinear, in.uv - falling, 0.0)
    );
}
