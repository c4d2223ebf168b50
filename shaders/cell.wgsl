// Works out a cell's position and light. `Column` and the instance have the layouts in src/render/instance.rs.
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

// The kinds of instance.
const RAIN = 0u;
const HEAD = 1u;
const SHADE = 2u;
const LETTER = 3u;
const TITLE = 4u;

const BLANK_TILE = 0u;

// Values of `uniforms.color_by`.
const BY_BRIGHTNESS = 1u;
const BY_ACROSS = 3u;

// These match src/content/distance_field.rs and src/rain/params.rs.
const TILE_TEXELS = 96u;
const TILE_SIDE: f32 = 1.5;
const OUTSIDE = 0.25;
const INSIDE = 0.125;
const FOCAL_LENGTH: f32 = 1302.0;

// The light of a nearly white head, in multiples of full scale.
const HEAD_LIGHT = 3.5;
// The glow that a head gives off, in multiples of full scale.
const HEAD_EMISSION = 5.0;
// The extra glow of a glyph that the head has just left, in multiples of the glyph's usual glow.
const AFTERGLOW = 2.5;
// The share of white in a head's glow.
const HEAD_PALENESS = 0.05;
// How much bolder a head's strokes are than those of other glyphs, in cells.
const HEAD_WEIGHT = 0.012;
// The light of a colored head, which stays under the level at which light burns to white.
const COLORED_HEAD_LIGHT = 1.4;
// How much a fully bright cell darkens the displayed value of what is behind it.
const BACKING = 0.85;
// How fast a cell's backing weakens with its blur. src/render/occlusion.rs has the same number.
const BLUR_WEAKENING = 6.0;
// How much a letter's shade darkens what is behind it. The shades of neighbouring letters overlap.
const SHADING = 0.6;
// How far the ink of a falling glyph, and of a letter, reaches to each side of its centre, in cells.
const GLYPH_REACH = 0.35;
const LETTER_REACH = 0.52;
// How far a letter pales towards the head's color.
const LETTER_PALENESS = 0.62;

struct Cell {
    // In clip space: the cell's centre, and a step of one cell across and down.
    centre: vec3f,
    right: vec3f,
    down: vec3f,
    // The cell's height on screen.
    pixels: f32,
    // In the atlas: the tile's centre, and a step of one cell.
    uv: vec2f,
    uv_step: vec2f,
    // Linear light above the background's: at a stroke's edge, in a stroke's middle, and given off as glow.
    rim: vec3f,
    core: vec3f,
    emission: vec3f,
    // The cell's opacity from its fade and its streak, before distance dims it. From 0 to 1.
    strength: f32,
    // How bright the cell is shown, from 0 to 1.
    brightness: f32,
    // How much the cell hides of what is behind it, around its strokes. From 0 to 1.
    backing: f32,
    // In cells: the radius of the blur, the width added to each side of a stroke, and how far the ink reaches.
    blur: f32,
    weight: f32,
    ink_reach: f32,
    is_shade: bool,
    // Whether the cell stands alone or ends a streak, so that its backing fades above and below too.
    is_rounded: bool,
}

fn to_linear(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

// The linear light that `color` adds to the background at this brightness. It is negative for ink.
fn light_of(color: vec3f, brightness: f32) -> vec3f {
    return to_linear(mix(uniforms.background, color, brightness)) - uniforms.background_light;
}

// The palette's color at `place`, from 0 to 1.
fn along_palette(place: f32) -> vec3f {
    let along = saturate(place) * f32(uniforms.last_color);
    let before = uniforms.palette[u32(along)].rgb;
    let after = uniforms.palette[min(u32(along) + 1u, uniforms.last_color)].rgb;
    let between = mix(before, after, fract(along));
    // A plain mix of two hues is darker than either, so restore the brightness.
    return between * mix(peak(before), peak(after), fract(along)) / max(peak(between), 1e-6);
}

// How much more glow a color needs to show as well as green does.
fn glow_boost(light: vec3f) -> f32 {
    let luminance = dot(light, vec3f(0.2126, 0.7152, 0.0722));
    return clamp(sqrt(0.72 * peak(light) / max(luminance, 1e-6)), 1.0, 2.0);
}

// Converts a value of the atlas's distance field to the distance inside a stroke, in cells.
fn ink_distance(texel: f32) -> f32 {
    return texel * (OUTSIDE + INSIDE) - OUTSIDE;
}

// A repeatable random number from 0 to 1.
fn chance(seed: u32, row: u32) -> f32 {
    let mixed = (seed * 0x27D4EB2Fu + row) * 0x9E3779B1u;
    return f32(((mixed ^ (mixed >> 15u)) * 0x85EBCA6Bu) >> 16u) / 65535.0;
}

// Unpacks an instance, and works out all that the passes need to draw its cell.
fn describe(instance: vec3u) -> Cell {
    let column = columns[instance.x];
    let row = bitcast<i32>(instance.y << 16u) >> 16u;
    let tile = instance.y >> 16u;
    let fade = f32(instance.z & 0xFFFFu) / 65535.0;
    let letter_heat = f32((instance.z >> 16u) & 0xFFu) / 255.0;
    let kind = instance.z >> 24u;
    let is_letter = kind >= LETTER;
    // Overlays are the writing's cells, which ignore the camera's rotation.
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

    // Distance dims a head less, so that heads stand out at every depth.
    let dimming = select(column.dimming, pow(column.dimming, 0.3), kind == HEAD);
    // A streak whose top is in view brightens over its first rows.
    let soft_top = select(1.0, min(f32(row + 1) / (column.soft_rows + 1.0), 1.0), column.soft_rows > 0.0);
    cell.strength = fade * column.opacity * soft_top;
    var brightness = cell.strength * dimming;
    if kind == RAIN && !is_overlay {
        brightness *= 1.0 - uniforms.variation * chance(column.seed, bitcast<u32>(row));
    }

    var tint = column.tint;
    if uniforms.color_by == BY_ACROSS {
        tint = cell.centre.x / max(cell.centre.z, 0.1) * uniforms.across.x + uniforms.across.y;
    } else if uniforms.color_by == BY_BRIGHTNESS && uniforms.last_color > 0u {
        // The palette already tells the brighter levels apart, so they need not be dimmed.
        tint = brightness;
        brightness = min(brightness * 1.35, 1.0);
    }
    var color = along_palette(tint);
    var paleness = uniforms.bleach * pow(brightness, 4.0);
    if is_letter {
        let has_own_color = kind == TITLE && uniforms.title_color.a > 0.0;
        color = select(color, uniforms.title_color.rgb, has_own_color);
        let cold_paleness = select(LETTER_PALENESS, 0.0, has_own_color || uniforms.polarity < 0.0);
        paleness = mix(cold_paleness, 1.0, letter_heat);
    }
    cell.brightness = select(brightness * uniforms.brightness, 0.0, kind == SHADE);

    // The glow has the rain's hue, even where the cell itself is paled.
    let rain_light = light_of(color, cell.brightness);
    var given_off = max(uniforms.polarity * rain_light, vec3f(0.0)) * f32(tile != BLANK_TILE);
    // The glow of a pale color would look like smoke, so most of its white is left out.
    let vivid = given_off - 0.7 * min(given_off.r, min(given_off.g, given_off.b));
    given_off = vivid * peak(given_off) / max(peak(vivid), 1e-9);
    let rows_behind_head = max(column.fallen - f32(row) - 1.0, 0.0);
    var heat = 1.0 + AFTERGLOW * exp(-rows_behind_head * column.cooling);
    // Dim glyphs glow less: there are many of them, and together they would make a haze.
    heat = mix(heat * brightness, HEAD_EMISSION, letter_heat);
    cell.rim = light_of(mix(color, uniforms.head_color, paleness), cell.brightness);
    cell.core = cell.rim;
    cell.weight = select(uniforms.weight, 0.0, is_letter);
    cell.ink_reach = select(GLYPH_REACH, LETTER_REACH, is_letter);
    cell.is_shade = kind == SHADE;
    if kind == HEAD {
        // A dim white would be grey, so a dim head leans to the rain's hue.
        let fog = saturate(9.0 * column.blur * (1.0 - column.dimming));
        let head_share = smoothstep(-0.1, 0.95, dimming) * cell.strength * cell.strength * (1.0 - fog);
        let head = mix(color, uniforms.head_color, head_share);
        let whiteness = smoothstep(0.6, 1.0, min(head.r, min(head.g, head.b)));
        let hdr_gain = mix(1.0, mix(COLORED_HEAD_LIGHT, HEAD_LIGHT, whiteness), pow(cell.brightness, 8.0));
        let head_light = light_of(head, cell.brightness);
        cell.core = head_light * select(1.0, hdr_gain, uniforms.polarity > 0.0);
        // Out of focus, a head is a white core inside a rim of the rain's color.
        cell.rim = mix(head_light, rain_light * hdr_gain, saturate(uniforms.polarity) * saturate(30.0 * column.blur));
        given_off = mix(given_off, vec3f(peak(given_off)), HEAD_PALENESS);
        cell.weight += HEAD_WEIGHT;
        heat = HEAD_EMISSION * mix(0.15, 1.0, column.dimming);
    }
    cell.emission = given_off * select(1.0, heat * glow_boost(given_off), uniforms.polarity > 0.0);

    // A cell that is out of focus hides less.
    cell.backing = cell.strength * select(BACKING * saturate(1.0 - BLUR_WEAKENING * column.blur), SHADING, kind == SHADE);
    cell.backing *= f32(!is_overlay || kind == SHADE);
    cell.blur = column.blur;
    cell.is_rounded = kind != RAIN || is_overlay;
    return cell;
}

// The corner of the quad for a vertex of its strip, from -1 to 1.
fn corner_of(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}

// `offset` is from the cell's centre, in cells.
fn clip_position(cell: Cell, offset: vec2f) -> vec4f {
    let point = cell.centre + offset.x * cell.right + offset.y * cell.down;
    return vec4f(point.xy, 0.0, point.z);
}
