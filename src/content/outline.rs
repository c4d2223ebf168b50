//! A glyph's outline, in ems from its origin, with y downwards.

use kurbo::{Affine, BezPath, Shape};
use skrifa::{
    FontRef, GlyphId, MetadataProvider,
    bitmap::{BitmapData, BitmapGlyph},
    instance::{NormalizedCoord, Size},
    outline::{DrawSettings, OutlinePen},
};

/// In a color emoji, pixels darker than this share of the mean lightness are cut out, so that eyes show.
const DARK_DETAIL: f32 = 0.55;

/// Whether the glyph can be drawn. Glyph 0, the box that stands for a missing character, does not count.
pub fn exists(font: &FontRef, glyph: GlyphId) -> bool {
    glyph != GlyphId::NOTDEF && (vector(font, glyph, &[]).is_some() || bitmap(font, glyph).is_some())
}

/// `coords` choose among a variable font's weights.
pub fn of(font: &FontRef, glyph: GlyphId, coords: &[i16]) -> Option<BezPath> {
    let outline = vector(font, glyph, coords).or_else(|| traced(&bitmap(font, glyph)?))?;
    let is_usable = glyph != GlyphId::NOTDEF && outline.is_finite() && outline.bounding_box().area() > 0.0;
    is_usable.then_some(outline)
}

fn vector(font: &FontRef, glyph: GlyphId, coords: &[i16]) -> Option<BezPath> {
    let coords: Vec<_> = coords.iter().map(|&bits| NormalizedCoord::from_bits(bits)).collect();
    let mut pen = Pen(BezPath::new());
    font.outline_glyphs()
        .get(glyph)?
        .draw(DrawSettings::unhinted(Size::unscaled(), &coords[..]), &mut pen)
        .ok()?;
    let em = f64::from(font.metrics(Size::unscaled(), &coords[..]).units_per_em);
    let Pen(path) = pen;
    if path.is_empty() {
        return None;
    }
    Some(Affine::scale_non_uniform(1.0 / em, -1.0 / em) * path)
}

fn bitmap<'a>(font: &FontRef<'a>, glyph: GlyphId) -> Option<BitmapGlyph<'a>> {
    font.bitmap_strikes()
        .glyph_for_size(Size::unscaled(), glyph)
        .filter(|bitmap| matches!(bitmap.data, BitmapData::Png(_)))
}

/// Traces a color emoji as a one-color outline: the edges between its ink pixels and the other pixels.
fn traced(bitmap: &BitmapGlyph) -> Option<BezPath> {
    let BitmapData::Png(png) = bitmap.data else { return None };
    let image = image::load_from_memory(png).ok()?.thumbnail(128, 128).into_rgba8();
    let lightness =
        |pixel: &image::Rgba<u8>| (pixel[3] > 127).then(|| f32::from(pixel[0].max(pixel[1]).max(pixel[2])));
    let mean = image.pixels().filter_map(lightness).sum::<f32>()
        / image.pixels().filter_map(lightness).count() as f32;
    let is_ink = |x: i32, y: i32| {
        image
            .get_pixel_checked(x as u32, y as u32)
            .and_then(lightness)
            .is_some_and(|light| light >= DARK_DETAIL * mean)
    };

    let mut edges = BezPath::new();
    for x in 0..image.width() as i32 {
        for y in 0..image.height() as i32 {
            if !is_ink(x, y) {
                continue;
            }
            // Both lists go clockwise, starting with the pixel's top side.
            let corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1), (x, y)]
                .map(|(x, y)| (f64::from(x), f64::from(y)));
            let neighbours = [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)];
            for (side, (neighbour_x, neighbour_y)) in neighbours.into_iter().enumerate() {
                if !is_ink(neighbour_x, neighbour_y) {
                    edges.move_to(corners[side]);
                    edges.line_to(corners[side + 1]);
                }
            }
        }
    }
    // The emoji is one em high, and reaches a little below the baseline, as letters do.
    Some(Affine::translate((0.08, -0.86)) * Affine::scale(1.0 / f64::from(image.height())) * edges)
}

struct Pen(BezPath);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to((x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to((x1, y1), (x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.curve_to((x1, y1), (x2, y2), (x, y));
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}
