//! Copies what the GPU needs of each glyph into one small table, so that packing need not visit entities.

use bevy::prelude::*;

use super::{ViewSystems, instance::Instance};
use crate::rain::{fade::Fade, glyph::Glyph};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Cells>().add_systems(Update, copy_glyphs.in_set(ViewSystems));
}

#[derive(Resource, Default)]
pub struct Cells {
    /// Each glyph and its fade, by entity index. Bevy reuses indices, so the table stays small.
    glyphs: Vec<(Glyph, u16)>,
}

impl Cells {
    /// The character of a glyph entity, and its fade as in [`Instance::fade`].
    pub fn get(&self, entity: Entity) -> (Glyph, u16) {
        self.glyphs[entity.index_u32() as usize]
    }
}

/// Copying every glyph is quicker than finding those that have changed.
fn copy_glyphs(mut cells: ResMut<Cells>, glyphs: Query<(Entity, &Glyph, &Fade)>) {
    let table = &mut cells.glyphs;
    for (entities, glyphs, fades) in glyphs.contiguous_iter().into_iter().flatten() {
        for ((entity, &glyph), fade) in entities.iter().zip(glyphs).zip(fades) {
            let index = entity.index_u32() as usize;
            if index >= table.len() {
                table.resize(index + 1, (Glyph(0), 0));
            }
            table[index] = (glyph, Instance::fade_of(fade.brightness));
        }
    }
}
