// Where a cell is and what light it has. The layouts are those of src/render/instance.rs.
#define_import_path matrix_rain::cell
#import matrix_rain::uniforms::{uniforms, peak}

struct Column {
    origin: vec2f,
    distance: f32,
    cell: f32,
    dimming: f32,
    opacity: f32,
    blur: f32,
    tint: f32,
    fallen: f32,
    cooling: f32,
    soft_rows: f32,
    seed: u32,
}

@group(0) @binding(2) var atlas: texture_2d<f32>;
@group(0) @binding(4) var<storage> columns: array<Column>;

const RAIN = 0u;
const HEAD = 1u;
const SHADE = 2u;
const LETTER = 3u;
const TITLE = 4u;

const BLANK_TILE = 0u;

const BY_BRIGHTNESS = 1u;
const BY_ACROSS = 3u;

// These match src/content/distance_field.rs and src/rain/params.rs.
const TILE_TEXELS = 96u;
const TILE_SIDE: f32 = 1.5;
const OUTSIDE = 0.25;
const INSIDE = 0.125;
const FOCAL_LENGTH: f32 = 1302.0;

// In multiples of full scale: a near white head, the light that a head gives off, and how much more
// than its usual a glyph gives off just after the head has left it.
const HEAD_LIGHT = 3.5;
const HEAD_EMISSION = 5.0;
const AFTERGLOW = 2.5;
// The share of white in a head's glow, and how much bolder than other glyphs it is, in cells.
const HEAD_PALENESS = 0.05;
const HEAD_WEIGHT = 0.012;
// A colored head stays under the level at which light burns to white.
const COLORED_HEAD_LIGHT = 1.4;
// How much a fully bright cell darkens the displayed value of what is behind it.
const BACKING = 0.85;
// The same for the shade behind a letter, which overlaps its neighbours'.
const SHADING = 0.6;
// How far a falling glyph's ink reaches to each side, and a letter's, in cells.
const GLYPH_REACH = 0.35;
const LETTER_REACH = 0.52;
// How far a letter pales towards the head's color.
const LETTER_PALENESS = 0.62;

struct Cell {
    // In clip space: its centre, and a step of one cell across and down.
    centre: vec3f,
    right: vec3f,
    down: vec3f,
    // Its height on screen.
    pixels: f32,
    // In the atlas: its centre, and a step of one cell.
    uv: vec2f,
    uv_step: vec2f,
    // Linear light, less the background's: at a stroke's edge, in its middle, and given off as glow.
    rim: vec3f,
    core: vec3f,
    emission: vec3f,
    // From 0 to 1: how much it is there at all, how bright it shows, and how much it hides around its strokes.
    strength: f32,
    brightness: f32,
    backing: f32,
    // In cells.
    blur: f32,
    weight: f32,
    ink_reach: f32,
    is_shade: bool,
    // Whether it stands alone or ends a streak, so that its backing fades above and below too.
    is_rounded: bool,
}

fn to_linear(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

// What `color` adds to the background's light at this brightness. It is negative for ink.
fn light_of(color: vec3f, brightness: f32) -> vec3f {
    return to_linear(mix(uniforms.background, color, brightness)) - uniforms.background_light;
}

fn along_palette(place: f32) -> vec3f {
    let along = saturate(place) * f32(uniforms.last_color);
    let before = uniforms.palette[u32(along)].rgb;
    let after = uniforms.palette[min(u32(along) + 1u, uniforms.last_color)].rgb;
    let between = mix(before, after, fract(along));
    // Between two hues, a plain mix is darker than either.
    return between * mix(peak(before), peak(after), fract(along)) / max(peak(between), 1e-6);
}

// How much more glow a color needs to show as well as green does.
fn glow_boost(light: vec3f) -> f32 {
    let luminance = dot(light, vec3f(0.2126, 0.7152, 0.0722));
    return clamp(sqrt(0.72 * peak(light) / max(luminance, 1e-6)), 1.0, 2.0);
}

// How far inside a stroke a texel of the atlas is, in cells.
fn ink_distance(texel: f32) -> f32 {
    return texel * (OUTSIDE + INSIDE) - OUTSIDE;
}

// From 0 to 1.
fn chance(seed: u32, row: u32) -> f32 {
    let mixed = (seed * 0x27D4EB2Fu + row) * 0x9E3779B1u;
    return f32(((mixed ^ (mixed >> 15u)) * 0x85EBCA6Bu) >> 16u) / 65535.0;
}

fn describe(instance: vec3u) -> Cell {
    let column = columns[instance.x];
    let row = bitcast<i32>(instance.y << 16u) >> 16u;
    let tile = instance.y >> 16u;
    let fade = f32(instance.z & 0xFFFFu) / 65535.0;
    let letter_heat = f32((instance.z >> 16u) & 0xFFu) / 255.0;
    let kind = instance.z >> 24u;
    let is_letter = kind >= LETTER;
    let is_overlay = column.distance == 0.0;
    var cell: Cell;

    var to_clip = uniforms.world_to_clip;
    var flip = uniforms.flip;
    if is_overlay {
        to_clip = uniforms.overlay_to_clip;
        flip = vec2f(1.0);
    }
    let place = column.origin + vec2f(0.0, f32(row) * column.cell);
    cell.centre = to_clip * vec3f(place, select(column.distance, FOCAL_LENGTH, is_overlay));
    cell.right = to_clip[0] * column.cell;
    cell.down = to_clip[1] * column.cell;
    cell.pixels = column.cell * uniforms.focal_pixels / max(cell.centre.z, 0.1);

    let tiles = textureDimensions(atlas) / TILE_TEXELS;
    cell.uv = (vec2f(f32(tile % tiles.x), f32(tile / tiles.x)) + 0.5) / vec2f(tiles);
    cell.uv_step = flip * vec2f(select(uniforms.mirror, 1.0, is_letter), 1.0) / (TILE_SIDE * vec2f(tiles));

    // Distance takes less from a head, so that it stands out at every depth.
    let dimming = select(column.dimming, pow(column.dimming, 0.3), kind == HEAD);
    cell.strength = fade * column.opacity * select(1.0, min(f32(row + 1) / (column.soft_rows + 1.0), 1.0), column.soft_rows > 0.0);
    var brightness = cell.strength * dimming;
    if kind == RAIN && !is_overlay {
        brightness *= 1.0 - uniforms.variation * chance(column.seed, bitcast<u32>(row));
    }

    var tint = column.tint;
    if uniforms.color_by == BY_ACROSS {
        tint = cell.centre.x / max(cell.centre.z, 0.1) * uniforms.across.x + uniforms.across.y;
    } else if uniforms.color_by == BY_BRIGHTNESS && uniforms.last_color > 0u {
        // The palette tells the upper levels apart, so they need not be dimmed.
        tint = brightness;
        brightness = min(brightness * 1.35, 1.0);
    }
    var color = along_palette(tint);
    var paleness = uniforms.bleach * pow(brightness, 4.0);
    if is_letter {
        let has_own_color = kind == TITLE && uniforms.title_color.a > 0.0;
        color = select(color, uniforms.title_color.rgb, has_own_color);
        paleness = mix(select(LETTER_PALENESS, 0.0, has_own_color || uniforms.polarity < 0.0), 1.0, letter_heat);
    }
    cell.brightness = select(brightness * uniforms.brightness, 0.0, kind == SHADE);

    // The glow has the rain's hue, whatever the cell's own.
    let own = light_of(color, cell.brightness);
    var given_off = max(uniforms.polarity * own, vec3f(0.0)) * f32(tile != BLANK_TILE);
    // The glow of a pale color would look like smoke, so most of its white is left out.
    let vivid = given_off - 0.7 * min(given_off.r, min(given_off.g, given_off.b));
    given_off = vivid * peak(given_off) / max(peak(vivid), 1e-9);
    var heat = 1.0 + AFTERGLOW * exp(-max(column.fallen - f32(row) - 1.0, 0.0) * column.cooling);
    // Dim glyphs are many, and their glow together would be a haze.
    heat = mix(heat * brightness, HEAD_EMISSION, letter_heat);
    cell.rim = light_of(mix(color, uniforms.head_color, paleness), cell.brightness);
    cell.core = cell.rim;
    cell.weight = select(uniforms.weight, 0.0, is_letter);
    cell.ink_reach = select(GLYPH_REACH, LETTER_REACH, is_letter);
    cell.is_shade = kind == SHADE;
    if kind == HEAD {
        // A dim white would be grey, so a dim head leans to the rain's hue.
        let fog = saturate(9.0 * column.blur * (1.0 - column.dimming));
        let head = mix(color, uniforms.head_color, smoothstep(-0.1, 0.95, dimming) * cell.strength * cell.strength * (1.0 - fog));
        let whiteness = smoothstep(0.6, 1.0, min(head.r, min(head.g, head.b)));
        let hot = mix(1.0, mix(COLORED_HEAD_LIGHT, HEAD_LIGHT, whiteness), pow(cell.brightness, 8.0));
        let plain = light_of(head, cell.brightness);
        cell.core = plain * select(1.0, hot, uniforms.polarity > 0.0);
        // Out of focus, a head is a white core inside a rim of the rain's color.
        cell.rim = mix(plain, own * hot, saturate(uniforms.polarity) * saturate(30.0 * column.blur));
        given_off = mix(given_off, vec3f(peak(given_off)), HEAD_PALENESS);
        cell.weight += HEAD_WEIGHT;
        heat = HEAD_EMISSION * mix(0.15, 1.0, column.dimming);
    }
    cell.emission = given_off * select(1.0, heat * glow_boost(given_off), uniforms.polarity > 0.0);

    // What is out of focus hides less.
    cell.backing = cell.strength * select(BACKING * saturate(1.0 - 6.0 * column.blur), SHADING, kind == SHADE);
    cell.backing *= f32(!is_overlay || kind == SHADE);
    cell.blur = column.blur;
    cell.is_rounded = kind != RAIN || is_overlay;
    return cell;
}

// The corner of the quad for a vertex of its strip, from -1 to 1.
fn corner_of(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}

fn clip_position(cell: Cell, offset: vec2f) -> vec4f {
    let point = cell.centre + offset.x * cell.right + offset.y * cell.down;
    return vec4f(point.xy, 0.0, point.z);
}
