// Adds the glow to the HDR scene and maps the result to the screen. TUBE adds the effects of a CRT.
#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput
#import matrix_rain::uniforms::{uniforms, bilinear, peak, to_display}

@group(0) @binding(2) var scene: texture_2d<f32>;
@group(0) @binding(3) var bloom: texture_2d<f32>;

// Subtracted from the glow, so that the glow's faint, endless tail does not change the background's color.
const GLOW_FLOOR = 0.0006;
const TAU = 6.2831853;

// Fixed noise of less than half a displayed level, which breaks up the bands in a dim halo.
fn dither(pixel: vec2f, color: vec3f) -> vec3f {
    // The R2 sequence, which spreads its values evenly over any patch.
    let noise = fract(dot(pixel, vec2f(0.7548777, 0.5698403))) - 0.5;
    let light_per_level = max(vec3f(1.0 / 12.92), 1.5 * sqrt(color)) / 255.0;
    return 0.9 * noise * light_per_level;
}

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4f {
#ifdef TUBE
    let centred = in.uv * 2.0 - 1.0;
    let bent = centred * (1.0 + 0.14 * uniforms.curvature * centred.yx * centred.yx);
    let uv = bent * 0.5 + 0.5;
    let sharp = textureSampleLevel(scene, bilinear, uv, 0.0);
#else
    let uv = in.uv;
    let sharp = textureLoad(scene, vec2i(in.position.xy), 0);
#endif

#ifdef GLOW
    var glow = uniforms.glow * textureSampleLevel(bloom, bilinear, uv, 0.0).rgb;
    glow *= saturate(1.0 - GLOW_FLOOR / max(peak(glow), 1e-9));
    var color = to_display(sharp.rgb + uniforms.polarity * glow);
    color += dither(in.position.xy, color) * saturate(peak(glow) * 4000.0);
#else
    var color = to_display(sharp.rgb);
#endif

#ifdef TUBE
    // Scanlines are a whole number of pixels apart and are not bent, so they make no moire with the pixel grid.
    let gap = 0.5 - 0.5 * cos(TAU * fract(floor(in.position.y) / uniforms.scanline_period));
    let cornerness = smoothstep(0.25, 1.9, dot(centred, centred));
    let on_screen = saturate((1.0 - abs(bent)) * uniforms.size * 0.5 + 0.5);
    // Squaring `gap` narrows the dark lines, since wide ones would dim the whole frame.
    let shade = (1.0 - uniforms.scanlines * gap * gap) * (1.0 - uniforms.vignette * cornerness) * on_screen.x * on_screen.y;
    color = mix(uniforms.background_light, color, shade * shade);
#endif
    if uniforms.veil.a > 0.0 {
        let unveiled = 1.0 - uniforms.veil.a;
        color = mix(uniforms.veil.rgb, color, unveiled * unveiled);
    }
    return vec4f(color, min(sharp.a, 1.0));
}
