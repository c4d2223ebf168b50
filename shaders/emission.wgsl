// The light that each glyph gives off, drawn small and soft in HDR, for Bevy's bloom to spread.
#import matrix_rain::uniforms::{uniforms, bilinear}
#import matrix_rain::cell::{atlas, describe, corner_of, clip_position}

// How far a tile of the atlas reaches from its centre, in cells.
const TILE_REACH = 0.75;
// The share of its cell that an average glyph covers.
const INK = 0.26;
// Between these heights, in texels, a glyph changes from a round blob, which cannot flicker, to its own shape.
const BLOB_HEIGHT = 3.5;
const SHAPE_HEIGHT = 7.0;
// The smallest radius of a blob, in texels.
const LEAST_BLOB_RADIUS = 1.6;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv_and_corner: vec4f,
    @location(1) @interpolate(flat) emission_and_backing: vec4f,
    // The weights of the blob and of the shape.
    @location(2) @interpolate(flat) weights: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) instance: vec3u) -> Varyings {
    let cell = describe(instance);
    let height = cell.pixels / uniforms.glow_texel_pixels;
    let reach = max(TILE_REACH, LEAST_BLOB_RADIUS / height);
    let corner = corner_of(index);
    let shape_share = smoothstep(BLOB_HEIGHT, SHAPE_HEIGHT, height);
    // A blob's coverage adds up to pi / 3 times its reach squared. Dividing by that keeps its total light constant.
    let blob_scale = 1.0 / (1.047 * reach * reach);

    var out: Varyings;
    out.position = clip_position(cell, corner * reach);
    out.uv_and_corner = vec4f(cell.uv + corner * reach * cell.uv_step, corner);
    out.emission_and_backing = vec4f(cell.emission, cell.backing * min(blob_scale, 1.0));
    out.weights = vec2f(INK * blob_scale * (1.0 - shape_share), shape_share);
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let inside = saturate(1.0 - dot(in.uv_and_corner.zw, in.uv_and_corner.zw));
    let blurred = textureSampleLevel(atlas, bilinear, in.uv_and_corner.xy, 0.0).g;
    let coverage = dot(in.weights, vec2f(inside * inside, blurred * blurred));
    return vec4f(in.emission_and_backing.rgb * coverage, in.emission_and_backing.a * inside * inside);
}
