// Adds the glow to the sharp scene and writes the picture, through a tube's glass if asked.
#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput
#import matrix_rain::look::{look, bilinear, peak}

@group(0) @binding(2) var scene: texture_2d<f32>;
@group(0) @binding(3) var glow: texture_2d<f32>;

// Bevy's bloom never goes below this, which would lift black.
const BLOOM_FLOOR = 0.0001;
const TAU = 6.2831853;

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4f {
#ifdef TUBE
    let centred = in.uv * 2.0 - 1.0;
    let bent = centred * (1.0 + 0.14 * look.curvature * centred.yx * centred.yx);
    let uv = bent * 0.5 + 0.5;
    var light = textureSampleLevel(scene, bilinear, uv, 0.0).rgb;
#else
    let uv = in.uv;
    var light = textureLoad(scene, vec2i(in.position.xy), 0).rgb;
#endif

#ifdef GLOW
    light += look.glow * max(textureSampleLevel(glow, bilinear, uv, 0.0).rgb - BLOOM_FLOOR, vec3f(0.0));
#endif
    // Clipping each channel by itself would shift the hue.
    light /= max(peak(light), 1.0);

#ifdef TUBE
    // Whole pixels per line, on the unbent screen, cannot beat against the pixel grid.
    let gap = 0.5 - 0.5 * cos(TAU * fract(floor(in.position.y) / look.scanline_period));
    let corner = smoothstep(0.25, 1.9, dot(centred, centred));
    let inside = saturate((1.0 - abs(bent)) * look.size * 0.5 + 0.5);
    // Narrow gaps, since wide ones would dim the whole picture.
    let shade = (1.0 - look.scanlines * gap * gap) * (1.0 - look.vignette * corner) * inside.x * inside.y;
    light *= shade * shade;
#endif
    return vec4f(light, 1.0);
}
