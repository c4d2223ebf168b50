// One quad per glyph: ink from a distance field, over a soft dark backing that hides farther rain.
#import matrix_rain::look::{look, bilinear, glow_boost, peak, HEAD_LIGHT}

@group(0) @binding(2) var atlas: texture_2d<f32>;

// Lengths are in cells. These match src/content/distance_field.rs.
const TILE_TEXELS = 96u;
const TILE_SIDE = 1.5;
const OUTSIDE = 0.25;
const INSIDE = 0.125;

const INK_REACH = 0.35;
const FEATHER = 0.2;

const MIRRORED = 1u;
const ROUNDED = 2u;

struct Instance {
    // Centre and cell height in pixels, then blur in cells.
    @location(0) place: vec4f,
    // Brightness, likeness to a head, and the backing's darkness.
    @location(1) light: vec3f,
    @location(2) tile_and_flags: vec2u,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    // From the centre, then where the backing ends, both in widths of the feather.
    @location(1) local_and_reach: vec4f,
    @location(2) @interpolate(flat) ink_and_backing: vec4f,
    // Coverage per cell of distance, how much of an edge's width is blur, and the halo's strength.
    @location(3) @interpolate(flat) edge: vec3f,
}

fn to_linear(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, instance: Instance) -> Varyings {
    let cell = instance.place.z;
    let blur = instance.place.w;
    let brightness = instance.light.x;
    let headness = instance.light.y;
    let tile = instance.tile_and_flags.x;
    let flags = instance.tile_and_flags.y;

    // Cells of a streak abut, so that their backings make one band. A head ends it softly.
    let is_rounded = (flags & ROUNDED) != 0u;
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
#ifdef HALO
    let feather = FEATHER;
#else
    // Dim glyphs are most of the pixels drawn, and have little behind them to hide.
    let feather = clamp(FEATHER * select(brightness * brightness, 1.0, is_rounded) + blur, min(0.5 / cell + 0.02, FEATHER), FEATHER);
#endif
    let reach = vec2f(INK_REACH + feather, select(0.5, 0.5 + FEATHER, is_rounded));
    let offset = corner * reach;
    let pixel = instance.place.xy + offset * cell;

    let tiles = textureDimensions(atlas) / TILE_TEXELS;
    let in_tile = vec2f(select(offset.x, -offset.x, (flags & MIRRORED) != 0u), offset.y) / TILE_SIDE + 0.5;

    let paleness = max(headness, look.bleach * pow(brightness, 4.0));
    var ink = to_linear(mix(look.color, look.head_color, paleness) * brightness);
    ink *= mix(1.0, HEAD_LIGHT, step(1.0, headness));
    ink /= max(peak(ink), 1.0);

    var out: Varyings;
    out.position = vec4f((pixel / look.size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
    out.uv = (vec2f(f32(tile % tiles.x), f32(tile / tiles.x)) + in_tile) / vec2f(tiles);
    out.local_and_reach = vec4f(offset, reach.x, 0.5 + FEATHER) / vec2f(feather, FEATHER).xyxy;
    out.ink_and_backing = vec4f(ink, instance.light.z);
    let sharpness = 1.0 / length(vec2f(1.0 / cell, blur));
    out.edge = vec3f(sharpness, blur * sharpness, 0.5 * look.glow * glow_boost(ink));
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let distance = textureSampleLevel(atlas, bilinear, in.uv, 0.0).r * (OUTSIDE + INSIDE) - OUTSIDE;
    var coverage = saturate(distance * in.edge.x + 0.5);
    // A wide ramp that is straight in light looks fat, not blurred.
    coverage = mix(coverage, min(1.5 * coverage * coverage * coverage, 1.0), in.edge.y);
    let edges = saturate(in.local_and_reach.zw - abs(in.local_and_reach.xy));
    let backing = in.ink_and_backing.a * edges.x * edges.y;
    let hidden = mix(backing, in.ink_and_backing.a, coverage);
#ifdef HALO
    let closeness = saturate(1.0 + distance / OUTSIDE);
    coverage = mix(closeness * closeness * edges.x * edges.y * in.edge.z, 1.0, coverage);
#endif
    // Blending is in linear light, where a displayed value is about squared.
    return vec4f(in.ink_and_backing.rgb * coverage, hidden * (2.0 - hidden));
}
