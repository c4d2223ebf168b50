//! Keeps a line that tells the time from shifting, in a font whose digits differ in width.
//!
//! The line is laid out with the widest digit as a stand-in for every digit, so the layout is the same at each
//! tick. The true digits are then drawn in the stand-ins' places.

use std::collections::HashMap;

use parley::{Cluster, Layout, Run};
use skrifa::{FontRef, MetadataProvider};

use super::fonts::Fonts;

/// The true digits, keyed by the byte offsets of their stand-ins in the shaped text.
#[derive(Default)]
pub(super) struct EvenDigits(HashMap<usize, char>);

impl EvenDigits {
    /// Shapes `text` with stand-ins. Returns `None` if the font's digits all have the same width anyway.
    pub fn shape(text: &str, uses_user_font: bool, fonts: &mut Fonts) -> Option<(Layout<()>, Self)> {
        let width_of =
            |digit: char| (fonts.shape(&digit.to_string().repeat(2), uses_user_font).width(), digit);
        let mut widths: Vec<(f32, char)> = ('0'..='9').map(width_of).collect();
        widths.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let &(min_width, _) = widths.first()?;
        let &(max_width, widest) = widths.last()?;
        if min_width == max_width {
            return None;
        }
        let stand_ins: String = text.chars().map(|c| if c.is_ascii_digit() { widest } else { c }).collect();
        let layout = fonts.shape(&stand_ins, uses_user_font);

        let mut starts = Vec::new();
        for line in layout.lines() {
            for run in line.runs() {
                let digits = run.clusters().filter(|cluster| cluster.source_char() == widest);
                starts.extend(digits.map(|cluster| cluster.text_range().start));
            }
        }
        starts.sort_unstable();
        let digits = starts.into_iter().zip(text.chars().filter(char::is_ascii_digit)).collect();
        Some((layout, Self(digits)))
    }

    /// The true digit's glyph, if this cluster is a stand-in.
    pub fn glyph_for(&self, cluster: &Cluster<()>, run: &Run<()>) -> Option<u32> {
        let digit = *self.0.get(&cluster.text_range().start)?;
        let font = FontRef::from_index(run.font().data.data(), run.font().index).ok()?;
        font.charmap().map(digit).map(|glyph| glyph.to_u32())
    }
}
