//! Keeps what the GPU needs of each glyph ready, so that one which has not changed costs only a copy.

use bevy::prelude::*;

use super::{ViewSystems, instance::Instance};
use crate::rain::{fade::Fade, glyph::Glyph};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Cells>().add_systems(Update, copy_changes.in_set(ViewSystems));
}

#[derive(Resource, Default)]
pub(super) struct Cells {
    /// By entity index, which Bevy reuses, so this stays small.
    glyphs: Vec<(Glyph, u16)>,
}

impl Cells {
    /// The character and the fade of a glyph entity.
    pub fn get(&self, entity: Entity) -> (Glyph, u16) {
        self.glyphs[entity.index_u32() as usize]
    }
}

fn copy_changes(
    mut cells: ResMut<Cells>,
    changed: Query<(Entity, &Glyph, &Fade), Or<(Changed<Glyph>, Changed<Fade>)>>,
) {
    let glyphs = &mut cells.glyphs;
    changed.iter().for_each(|(entity, &glyph, fade)| {
        let index = entity.index_u32() as usize;
        if index >= glyphs.len() {
            glyphs.resize(index + 1, (Glyph(0), 0));
        }
        glyphs[index] = (glyph, Instance::fade_of(fade.brightness));
    });
}
