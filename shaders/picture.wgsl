// The picture: a sheet of small glyphs, cut to its outline and lit in its colors. Pulses run down its columns.
#import matrix_rain::uniforms::{uniforms, bilinear, peak}
#import matrix_rain::cell::{atlas, along_palette, chance, corner_of, ink_distance, light_of, FOCAL_LENGTH, TILE_SIDE, TILE_TEXELS}

@group(0) @binding(3) var picture: texture_2d<f32>;

// The size of a cell of the sheet, in the field's units.
const CELL = vec2f(10.8, 14.5);
// A small picture's cells shrink, down to half their size, to fit this many rows along its longer side.
const FEWEST_ROWS = 36.0;
// Displayed brightness. x: of the space between glyphs. y: of a glyph between pulses.
const LOGO_LEVELS = vec2f(0.38, 0.94);
const PHOTO_LEVELS = vec2f(0.56, 0.98);
// The shadow is the outline blurred to about this many texels across the picture.
const SHADOW_TEXELS = 18.0;
// The distance between pulses, and the length of the tail of each, in rows.
const PULSE_SPACING = 70.0;
const PULSE_LENGTH = 7.0;
const TAU = 6.2831853;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = corner_of(index);
    let point = uniforms.overlay_to_clip * vec3f(uniforms.sheet.xy + corner * uniforms.sheet.zw / 2.0, FOCAL_LENGTH);
    return Varyings(vec4f(point.xy, 0.0, point.z), corner * 0.5 + 0.5);
}

// The color of the glyphs at `uv`, in sRGB. `own` is the picture's color there.
fn color_at(uv: vec2f, own: vec3f) -> vec3f {
    let rain = along_palette(select(0.3, uv.x, uniforms.last_color > 0u));
    let lightness = dot(own, vec3f(0.3, 0.59, 0.11));
    let is_ink = uniforms.polarity < 0.0;
    let is_tinted = uniforms.tints_picture != 0u;
    if uniforms.is_logo == 0u {
        // A tinted photo runs from the background's color, through the rain's, to white highlights.
        let level = select(lightness, 1.0 - lightness, is_ink);
        let highlighted = mix(rain, vec3f(1.0), max(uniforms.polarity, 0.0) * pow(level, 6.0) * 0.6);
        return select(own, mix(uniforms.background, highlighted, level), is_tinted);
    }
    // A part of a logo that is lost against the background, such as black on black, takes the rain's color.
    let contrast = select(peak(own), peak(1.0 - own), is_ink);
    let brightened = select(own * max(0.8 / max(peak(own), 1e-3), 1.0), own, is_ink);
    let untinted = mix(rain, brightened, smoothstep(0.16, 0.3, contrast));
    // The parts of a tinted logo still differ in lightness.
    let palest = mix(rain, select(vec3f(1.0), uniforms.background, is_ink), 0.6);
    let tinted = mix(rain, palest, lightness * lightness);
    return select(untinted, tinted, is_tinted);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let texels = vec2f(textureDimensions(picture));
    let pixels_per_unit = uniforms.focal_pixels / FOCAL_LENGTH;
#ifdef EMISSION
    let texels_per_pixel = texels.x / (uniforms.sheet.z * pixels_per_unit) * uniforms.glow_texel_pixels;
#else
    let texels_per_pixel = texels.x / (uniforms.sheet.z * pixels_per_unit);
#endif
    let texel = textureSampleLevel(picture, bilinear, in.uv, max(log2(texels_per_pixel), 0.0));
    let blurred_alpha = textureSampleLevel(picture, bilinear, in.uv, log2(max(texels.x, texels.y) / SHADOW_TEXELS)).a;
    let from_edge = min(in.uv, 1.0 - in.uv) * texels / max(texels.x, texels.y);
    let shadow = 0.85 * smoothstep(0.0, 0.55, blurred_alpha) * smoothstep(0.0, 0.05, min(from_edge.x, from_edge.y));

    let cell_size = CELL * clamp(max(uniforms.sheet.z, uniforms.sheet.w) / FEWEST_ROWS / CELL.y, 0.5, 1.0);
    let grid = in.uv * uniforms.sheet.zw / cell_size;
    let cell = vec2u(grid);
    let rows = uniforms.sheet.w / cell_size.y;
    // Each column is written from the top, after a random delay. This is how many rows ago the cell was written.
    let rows_behind_front = (uniforms.picture_written * 1.7 - 0.7 * chance(7u, cell.x)) * (rows + 6.0) - f32(cell.y) - 1.0;
    let shown = step(0.0, rows_behind_front) * uniforms.picture_brightness;
    // A column has a whole number of pulses in each repeat of the pattern, so the phase wraps without a jump.
    let laps = floor(uniforms.picture_laps * (0.6 + 0.8 * chance(11u, cell.x))) + 1.0;
    let pulse_phase = fract(uniforms.picture_phase * laps + chance(3u, cell.x) - f32(cell.y) / PULSE_SPACING);
    let rows_behind_pulse = floor(pulse_phase * PULSE_SPACING);
    // While the picture is being written, the newest cells are lit as a pulse lights them.
    let front_pulse = exp(-max(rows_behind_front, 0.0)) * step(uniforms.picture_written, 0.999);
    let pulse = max(exp(-rows_behind_pulse / PULSE_LENGTH), front_pulse);
    let color = color_at(in.uv, texel.rgb / max(texel.a, 1e-3));
    let levels = select(PHOTO_LEVELS, LOGO_LEVELS, uniforms.is_logo != 0u);
    let hidden = shown * max(texel.a, shadow);

#ifdef EMISSION
    let given_off = max(uniforms.polarity * light_of(color, uniforms.brightness), vec3f(0.0));
    return vec4f(given_off * texel.a * shown * (0.1 + 0.35 * pulse * pulse), hidden * (2.0 - hidden));
#else
    // Each cell shows a random glyph of the rain, and changes it at its own times.
    let cell_seed = cell.x * 4099u + cell.y;
    let changes = u32(fract(uniforms.picture_phase + chance(5u, cell_seed)) * (uniforms.picture_laps + 1.0));
    let tile = 1u + u32(chance(changes * 7919u, cell_seed) * f32(uniforms.rain_tiles)) % uniforms.rain_tiles;
    let tiles = textureDimensions(atlas) / TILE_TEXELS;
    let in_cell = (fract(grid) - 0.5) * vec2f(uniforms.mirror * cell_size.x / cell_size.y, 1.0) * 0.94;
    let uv = (vec2f(f32(tile % tiles.x), f32(tile / tiles.x)) + 0.5 + in_cell / TILE_SIDE) / vec2f(tiles);
    let inside_stroke = ink_distance(textureSampleLevel(atlas, bilinear, uv, 0.0).r);
    let ink = saturate((inside_stroke + 0.015) * cell_size.y * pixels_per_unit + 0.5);

    let lit = mix(levels.y * (0.88 + 0.12 * chance(9u, cell_seed)), 1.0, pulse);
    let paled = mix(color, vec3f(1.0), max(uniforms.polarity, 0.0) * 0.55 * pow(pulse, 6.0) * peak(color));
    let light = mix(light_of(color, levels.x * uniforms.brightness), light_of(paled, lit * uniforms.brightness), ink);
    let covered = hidden * (2.0 - hidden);
    return vec4f(light * texel.a * shown * shown + uniforms.background_light * covered, covered);
#endif
}
