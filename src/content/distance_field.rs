//! Turns an outline into a tile: signed distances, which stay sharp at any size, and a blurred copy,
//! for glow and depth of field. The shaders repeat the tile's dimensions and range of distances.

use std::sync::Arc;

use ab_glyph_rasterizer::{Rasterizer, point};
use bevy::math::{USizeVec2, Vec2};
use image::{ImageBuffer, Luma, imageops};
use kurbo::{Affine, BezPath, ParamCurve};

/// Texels along a tile's side. A tile holds one cell, with a margin of a quarter of a cell all round.
pub const TILE_SIDE: usize = 96;
const TEXELS_PER_CELL: f32 = 64.0;
/// Byte 0 stands for this distance outside the outline, and byte 255 for this distance inside. In texels.
const MAX_OUTSIDE: f32 = 0.25 * TEXELS_PER_CELL;
const MAX_INSIDE: f32 = 0.125 * TEXELS_PER_CELL;
/// In texels of the quarter-size copy that is blurred. The blur comes to 0.09 of a cell.
const BLUR_SIGMA: f32 = 1.3;
/// Subtracted from the blurred coverage, so that it falls to zero at the tile's edge.
const BLUR_FLOOR: f32 = 0.002;
/// How far a straight edge may stray from the curve that it replaces, in texels.
const FLATTENING_TOLERANCE: f64 = 0.05;

/// For each texel, its distance and the square root of its blurred coverage.
/// Shared, so that an atlas is quick to copy.
pub type Tile = Arc<[[u8; 2]]>;

/// `outline` is in cells, from the middle of the tile.
pub fn tile(outline: &BezPath) -> Tile {
    let to_texels =
        Affine::scale(TEXELS_PER_CELL.into()).then_translate(kurbo::Vec2::splat(TILE_SIDE as f64 / 2.0));
    let mut polygon = BezPath::new();
    kurbo::flatten(to_texels * outline, FLATTENING_TOLERANCE, |element| polygon.push(element));

    let mut squared_distances = vec![MAX_OUTSIDE * MAX_OUTSIDE; TILE_SIDE * TILE_SIDE];
    let mut coverage = Rasterizer::new(TILE_SIDE, TILE_SIDE);
    for edge in polygon.segments() {
        let [from, to] = [edge.start(), edge.end()].map(|end| Vec2::new(end.x as f32, end.y as f32));
        coverage.draw_line(point(from.x, from.y), point(to.x, to.y));
        lower_distances_near_edge(&mut squared_distances, from, to);
    }

    let mut texels = vec![[0; 2]; TILE_SIDE * TILE_SIDE];
    let mut sharp = ImageBuffer::<Luma<f32>, _>::new(TILE_SIDE as u32, TILE_SIDE as u32);
    coverage.for_each_pixel(|index, covered| {
        let distance = squared_distances[index].sqrt();
        let signed = match covered {
            // Overlapping contours have edges deep inside the ink, which must not show.
            0.999.. => distance.max(0.5),
            0.5.. => distance,
            _ => -distance,
        };
        (*sharp)[index] = covered.min(1.0);
        texels[index][0] = ((signed + MAX_OUTSIDE) / (MAX_OUTSIDE + MAX_INSIDE) * 255.0).round() as u8;
    });
    let side = TILE_SIDE as u32;
    let small = imageops::resize(&sharp, side / 4, side / 4, imageops::Triangle);
    let small_blurred = imageops::blur(&small, BLUR_SIGMA);
    let blurred = imageops::resize(&small_blurred, side, side, imageops::CatmullRom);
    for (texel, covered) in texels.iter_mut().zip(blurred.iter()) {
        // Storing the square root gives faint values more of the byte's range, so that they stay smooth.
        texel[1] = ((covered - BLUR_FLOOR).max(0.0).sqrt() * 255.0).round() as u8;
    }
    texels.into()
}

/// Lowers the value of each texel near an edge to its squared distance from that edge, if that is less.
fn lower_distances_near_edge(squared_distances: &mut [f32], from: Vec2, to: Vec2) {
    let along = to - from;
    // A dot product with this vector gives a position along the edge: 0 at `from` and 1 at `to`.
    let projection = along / along.length_squared().max(1e-9);
    let low = (from.min(to) - MAX_OUTSIDE).as_usizevec2();
    let high = (from.max(to) + MAX_OUTSIDE + 1.0).as_usizevec2().min(USizeVec2::splat(TILE_SIDE));
    for y in low.y..high.y {
        let row = &mut squared_distances[y * TILE_SIDE + low.x..y * TILE_SIDE + high.x];
        for (x, texel) in (low.x as i32..).zip(row) {
            let offset = Vec2::new(x as f32, y as f32) + 0.5 - from;
            let nearest_on_edge = along * offset.dot(projection).clamp(0.0, 1.0);
            *texel = texel.min((offset - nearest_on_edge).length_squared());
        }
    }
}
