//! Keeps what the GPU needs of each glyph ready, so that one which has not changed costs only a copy.

use bevy::prelude::*;

use super::{ViewSystems, instance::Instance};
use crate::{
    content::Content,
    rain::{fade::Fade, glyph::Glyph},
    settings::Settings,
};

pub(super) fn plugin(app: &mut App) {
    let is_stale = resource_changed::<Settings>.or_eager(resource_changed::<Content>);
    app.init_resource::<Cells>()
        .add_systems(Update, (find_tiles.run_if(is_stale), copy_changes).chain().in_set(ViewSystems));
}

#[derive(Resource, Default)]
pub(super) struct Cells {
    /// By entity index, which Bevy reuses, so this stays small.
    glyphs: Vec<(Glyph, u16)>,
    /// The atlas's tile for each of the `glyphs` setting's characters.
    tiles: Vec<u16>,
}

impl Cells {
    /// The tile and the fade of a glyph entity.
    pub fn get(&self, entity: Entity) -> (u16, u16) {
        let (glyph, fade) = self.glyphs[entity.index_u32() as usize];
        (self.tile_of(glyph), fade)
    }

    pub fn tile_of(&self, Glyph(index): Glyph) -> u16 {
        self.tiles.get(usize::from(index)).copied().unwrap_or_default()
    }
}

fn find_tiles(mut cells: ResMut<Cells>, settings: Res<Settings>, content: Res<Content>) {
    cells.tiles = settings
        .glyphs
        .characters()
        .iter()
        .map(|&character| content.atlas.tile_of(character).unwrap_or_default())
        .collect();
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
