//! Glyph outlines, fitted to a cell.

use anyhow::{Context, Result};
use kurbo::{Affine, BezPath, Shape};
use ttf_parser::{Face, OutlineBuilder};

use crate::platform::files::read_limited;

/// A subset of BIZ UDGothic Bold, made by `tools/make-font.py`.
pub const BUILT_IN: &[u8] = include_bytes!("../../assets/fonts/RainCode-Bold.ttf");
pub const MAX_FONT_BYTES: u64 = 64 << 20;

/// Half-width glyphs are widened by this much, which also makes their uprights bold.
const WIDENING: f64 = 1.58;
/// The most that ink may cover, in cells.
const INK_WIDTH: f64 = 0.68;
const INK_HEIGHT: f64 = 0.98;
/// The height above the baseline, in ems, that goes in the middle of the cell.
const MIDLINE: f64 = 0.36;
/// An em's height in cells, which leaves a little air between glyphs.
const EM: f64 = 0.92;

pub fn read(path: &str) -> Result<Vec<u8>> {
    let load = || -> Result<Vec<u8>> {
        let bytes = read_limited(path.as_ref(), MAX_FONT_BYTES)?;
        Face::parse(&bytes, 0).context("it is not a TrueType or OpenType font")?;
        Ok(bytes)
    };
    load().with_context(|| format!("cannot use the font {path}"))
}

/// The outline of `character` in a cell one unit high, centred on the origin, with y downwards.
pub fn outline(face: &Face, character: char) -> Option<BezPath> {
    // Glyph 0 is the box that stands for a missing character.
    let glyph = face.glyph_index(character).filter(|glyph| glyph.0 != 0)?;
    let mut pen = Pen(BezPath::new());
    face.outline_glyph(glyph, &mut pen)?;
    let em = f64::from(face.units_per_em());
    let mut path = pen.0;
    path.apply_affine(
        Affine::scale_non_uniform(EM / em, -EM / em).then_translate((0.0, EM * MIDLINE).into()),
    );

    let ink = path.bounding_box();
    let is_half_width = f64::from(face.glyph_hor_advance(glyph).unwrap_or(0)) <= em / 2.0;
    let widen = (INK_WIDTH / ink.width()).min(if is_half_width { WIDENING } else { 1.2 });
    let shorten = (INK_HEIGHT / ink.height()).min(1.0);
    let overhang =
        (ink.y0 * shorten + INK_HEIGHT / 2.0).min(0.0) + (ink.y1 * shorten - INK_HEIGHT / 2.0).max(0.0);
    path.apply_affine(Affine::new([widen, 0.0, 0.0, shorten, -ink.center().x * widen, -overhang]));
    (ink.area() > 0.0 && path.is_finite()).then_some(path)
}

struct Pen(BezPath);

impl OutlineBuilder for Pen {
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
