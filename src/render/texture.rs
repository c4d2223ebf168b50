//! Keeps the GPU's copies of the glyph atlas and the picture up to date.

use std::sync::{Arc, Weak};

use bevy::{
    prelude::*,
    render::{
        Extract, RenderApp,
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
    },
};

use super::extract::{FrameData, extract_views};
use crate::content::{
    Content,
    atlas::{TILE_SIDE, Tile},
    picture::Picture,
};

pub(super) fn plugin(app: &mut App) {
    let has_active_view = |frame: Res<FrameData>| !frame.views.is_empty();
    app.sub_app_mut(RenderApp).init_resource::<Textures>().add_systems(
        ExtractSchedule,
        (upload_atlas, upload_picture).after(extract_views).run_if(has_active_view),
    );
}

#[derive(Resource, Default)]
pub(super) struct Textures {
    pub atlas: Option<TextureView>,
    pub picture: Option<TextureView>,
}

/// Sends only the tiles that the GPU lacks, so a new message costs only its new letters.
fn upload_atlas(
    mut textures: ResMut<Textures>,
    content: Extract<Res<Content>>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    mut sent: Local<Vec<Tile>>,
) {
    let tiles = &content.glyphs.atlas.tiles;
    let tile_side = TILE_SIDE as u32;
    // The texture is square, and is replaced only by a larger one.
    let side = ((tiles.len() as u32).isqrt() + 1).next_multiple_of(4) * tile_side;
    if textures.atlas.as_ref().is_some_and(|atlas| atlas.texture().width() < side) {
        textures.atlas = None;
    }
    let atlas = textures.atlas.get_or_insert_with(|| {
        sent.clear();
        device
            .create_texture(&descriptor("glyph_atlas", (side, side), 1, TextureFormat::Rg8Unorm))
            .create_view(&default())
    });
    let unchanged = tiles.iter().zip(&*sent).take_while(|(tile, old)| Arc::ptr_eq(tile, old)).count();
    sent.truncate(unchanged);
    let tiles_per_row = atlas.texture().width() / tile_side;
    for (index, tile) in (0..).zip(tiles).skip(unchanged) {
        let origin =
            Origin3d { x: index % tiles_per_row * tile_side, y: index / tiles_per_row * tile_side, z: 0 };
        queue.write_texture(
            TexelCopyTextureInfo { origin, ..atlas.texture().as_image_copy() },
            tile.as_flattened(),
            TexelCopyBufferLayout { bytes_per_row: Some(2 * tile_side), ..default() },
            Extent3d { width: tile_side, height: tile_side, depth_or_array_layers: 1 },
        );
        sent.push(tile.clone());
    }
}

fn upload_picture(
    mut textures: ResMut<Textures>,
    content: Extract<Res<Content>>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    mut sent: Local<Weak<Picture>>,
) {
    let wanted = content.picture.as_ref().map_or_else(Weak::new, Arc::downgrade);
    if sent.ptr_eq(&wanted) {
        return;
    }
    *sent = wanted;
    textures.picture = content.picture.as_ref().map(|picture| {
        let mips = &picture.mips;
        let bytes: Vec<u8> = mips.iter().flat_map(|mip| mip.as_raw()).copied().collect();
        let descriptor =
            descriptor("picture", mips[0].dimensions(), mips.len() as u32, TextureFormat::Rgba8Unorm);
        device.create_texture_with_data(&queue, &descriptor, default(), &bytes).create_view(&default())
    });
}

fn descriptor(
    label: &'static str,
    (width, height): (u32, u32),
    mip_level_count: u32,
    format: TextureFormat,
) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: Some(label),
        size: Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        view_formats: &[],
    }
}
