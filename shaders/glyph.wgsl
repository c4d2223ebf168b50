// One quad for each glyph: ink from a distance field, over a soft backing that hides farther rain.
// DIRECT draws straight into the surface, with no HDR scene. BLUR allows glyphs to be out of focus.
// PLAIN is DIRECT without BLUR. HALO draws a small glow around each glyph, within its own quad.
#import matrix_rain::uniforms::{uniforms, bilinear, peak}
#import matrix_rain::cell::{atlas, describe, corner_of, clip_position, ink_distance}

// The width of the soft edge of a glyph's backing, and of a letter's shade, in cells.
const FEATHER = 0.2;
const SHADE_FEATHER = 0.45;
// Between these radii, in cells, a blur changes from a wider edge to the atlas's blurred copy of the glyph.
const SLIGHT_BLUR = 0.035;
const FULL_BLUR = 0.15;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    // xy: the offset from the cell's centre. zw: where the backing ends. Both are in widths of the feather.
    @location(1) local_and_reach: vec4f,
    // rgb: the light at a stroke's edge. a: how much the backing hides.
    @location(2) @interpolate(flat) rim_and_backing: vec4f,
    // rgb: the light in a stroke's middle. a: how much a stroke hides.
    @location(3) @interpolate(flat) core_and_strength: vec4f,
    // x: coverage gained per cell of distance. y: coverage on the outline. z: the blurred copy's share.
    @location(4) @interpolate(flat) edge: vec3f,
#ifdef HALO
    @location(5) @interpolate(flat) halo: vec3f,
#endif
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) instance: vec3u) -> Varyings {
    let cell = describe(instance);
    // Dim glyphs get a narrow feather: they are most of the pixels drawn, and have little behind them to hide.
    let wanted_feather = FEATHER * select(cell.brightness * cell.brightness, 1.0, cell.is_rounded) + 1.5 * cell.blur;
    let feather = clamp(wanted_feather, min(0.5 / cell.pixels + 0.02, FEATHER), FEATHER);
    // How far the quad reaches above and below its cell.
    var spill = select(min(1.5 * cell.blur, FEATHER), FEATHER, cell.is_rounded);
#ifdef HALO
    spill = max(spill, 0.5 * FEATHER * cell.brightness * cell.brightness);
#endif
    let offset = corner_of(index) * vec2f(cell.ink_reach + feather, 0.5 + spill);
    // Cells of a streak abut, so that their backings make one band. Where they overlap, they cross-fade.
    let fade_down = select(max(2.0 * spill, 1e-3), FEATHER, cell.is_rounded);
    let band = vec2f(cell.ink_reach + feather, 0.5 + max(spill, 2e-3));

    var out: Varyings;
    out.position = clip_position(cell, offset);
    out.uv = cell.uv + offset * cell.uv_step;
    out.local_and_reach = vec4f(offset, band) / vec2f(feather, fade_down).xyxy;
    if cell.is_shade {
        out.local_and_reach = vec4f(offset, band) / SHADE_FEATHER;
    }
    out.rim_and_backing = vec4f(cell.rim, cell.backing);
    out.core_and_strength = vec4f(cell.core, max(cell.strength * f32(cell.brightness > 0.0), cell.backing));
    let sharpness = 1.0 / length(vec2f(1.0 / cell.pixels, 2.0 * min(cell.blur, 0.07)));
    out.edge = vec3f(sharpness, 0.5 + cell.weight * sharpness, smoothstep(SLIGHT_BLUR, FULL_BLUR, cell.blur));
#ifdef HALO
    out.halo = uniforms.polarity * uniforms.glow * 1.6 * cell.emission;
#endif
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    // The atlas holds the distance field in red, and the blurred copy in green.
    let texel = textureSampleLevel(atlas, bilinear, in.uv, 0.0).rg;
    var coverage = saturate(ink_distance(texel.r) * in.edge.x + in.edge.y);
    let edges = saturate(in.local_and_reach.zw - abs(in.local_and_reach.xy));
#ifdef BLUR
    // A ramp that is linear in light looks hard at its dark end, so ease it.
    coverage = mix(coverage, coverage * coverage * (3.0 - 2.0 * coverage), saturate(8.0 * in.edge.z));
    let blurred = min(1.15 * texel.g * texel.g, 1.0) * saturate(4.0 * edges.x) * saturate(4.0 * edges.y);
    coverage = mix(coverage, blurred, in.edge.z);
#endif
    var hidden = mix(in.rim_and_backing.a * edges.x * edges.y, in.core_and_strength.a, coverage);
    // Convert `hidden` from displayed values to linear light, which is about their square, for blending.
    hidden *= 2.0 - hidden;
#ifdef PLAIN
    var light = in.rim_and_backing.rgb * coverage;
#else
    // Light above full scale is kept to a stroke's middle, or clipping would undo the smoothing of its edge.
    var inside = saturate(5.0 * coverage - 4.0);
#ifdef BLUR
    inside = mix(inside, saturate(2.0 * coverage - 0.8), saturate(8.0 * in.edge.z));
#endif
    var light = mix(in.rim_and_backing.rgb, in.core_and_strength.rgb, inside * inside) * coverage;
#endif
#ifdef HALO
    let halo = in.halo * (texel.g * texel.g * edges.x * edges.y * (1.0 - coverage));
    light += halo;
    // Blending cannot subtract light, so a halo of ink hides what is behind it instead.
    hidden = min(hidden + max(peak(-halo), 0.0), 1.0);
#endif
    light += uniforms.background_light * hidden;
#ifndef PLAIN
#ifdef DIRECT
    light /= max(peak(light), 1.0);
#endif
#endif
    return vec4f(light, hidden);
}
