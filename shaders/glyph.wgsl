// One quad per glyph: ink from a distance field, over a soft dark backing that hides farther rain.
#import matrix_rain::look::{look, bilinear, glow_boost, peak}

@group(0) @binding(2) var atlas: texture_2d<f32>;

// Lengths are in cells. These match src/artwork/distance_field.rs.
const TILE_TEXELS = 96u;
const TILE_SIDE = 1.5;
const OUTSIDE = 0.25;
const INSIDE = 0.125;

const HALF_WIDTH = 0.55;
const FEATHER = 0.2;
const HEAD_LIGHT = 1.8;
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
    // From the centre, scaled so that the backing ends at HALF_WIDTH both ways.
    @location(1) local: vec2f,
    @location(2) @interpolate(flat) ink_and_backing: vec4f,
    // Coverage per cell of distance, and the halo's strength.
    @location(3) @interpolate(flat) sharpness_and_halo: vec2f,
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
    let offset = corner * vec2f(HALF_WIDTH, select(0.5, 0.5 + FEATHER, is_rounded));
    let pixel = instance.place.xy + offset * cell;

    let tiles = textureDimensions(atlas) / TILE_TEXELS;
    let in_tile = vec2f(select(offset.x, -offset.x, (flags & MIRRORED) != 0u), offset.y) / TILE_SIDE + 0.5;

    let paleness = max(headness, look.bleach * pow(brightness, 4.0));
    var ink = to_linear(mix(look.color, look.head_color, paleness) * brightness);
ink *= mix(1.0, HEAD_LIGHT, step(1.0, headness));
#ifndef HDR
    ink /= max(peak(ink), 1.0);
#endif

    var out: Varyings;
    out.position = vec4f((pixel / look.size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
    out.uv = (vec2f(f32(tile % tiles.x), f32(tile / tiles.x)) + in_tile) / vec2f(tiles);
    out.local = corner * vec2f(HALF_WIDTH, select(0.0, HALF_WIDTH, is_rounded));
    out.ink_and_backing = vec4f(ink, instance.light.z);
    out.sharpness_and_halo = vec2f(1.0 / length(vec2f(1.0 / cell, blur)), 0.5 * look.glow * glow_boost(ink));
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let distance = textureSampleLevel(atlas, bilinear, in.uv, 0.0).r * (OUTSIDE + INSIDE) - OUTSIDE;
    var coverage = saturate(distance * in.sharpness_and_halo.x + 0.5);
    let edges = saturate((HALF_WIDTH - abs(in.local)) / FEATHER);
    let backing = in.ink_and_backing.a * edges.x * edges.y;
    let hidden = mix(backing, in.ink_and_backing.a, coverage);
#ifdef HALO
    let closeness = saturate(1.0 + distance / OUTSIDE);
    coverage = mix(closeness * closeness * edges.x * edges.y * in.sharpness_and_halo.y, 1.0, coverage);
#endif
    // Blending is in linear light, where a displayed value is about squared.
    return vec4f(in.ink_and_backing.rgb * coverage, hidden * (2.0 - hidden));
}
