//! The atlas and the picture on the GPU.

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
    atlas::{TILE, Tile},
    picture::Picture,
};

pub(super) fn plugin(app: &mut App) {
    let is_in_sight = |frame: Res<FrameData>| !frame.views.is_empty();
    app.sub_app_mut(RenderApp).init_resource::<Textures>().add_systems(
        ExtractSchedule,
        (upload_atlas, upload_picture).after(extract_views).run_if(is_in_sight),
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
    let (tiles, tile_side) = (&content.glyphs.atlas.tiles, TILE as u32);
    // It is square, and only ever grows.
    let side = ((tiles.len() as u32).isqrt() + 1).next_multiple_of(4) * tile_side;
    textures.atlas.take_if(|atlas| atlas.texture().width() < side);
    let atlas = textures.atlas.get_or_insert_with(|| {
        sent.clear();
        device
            .create_texture(&descriptor("glyph_atlas", (side, side), 1, TextureFormat::Rg8Unorm))
            .create_view(&default())
    });
    let kept = tiles.iter().zip(&*sent).take_while(|(tile, old)| Arc::ptr_eq(tile, old)).count();
    sent.truncate(kept);
    let columns = atlas.texture().width() / tile_side;
    for (index, tile) in (0..).zip(tiles).skip(kept) {
        let origin = Origin3d { x: index % columns * tile_side, y: index / columns * tile_side, z: 0 };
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
        let (mips, format) = (&picture.mips, TextureFormat::Rgba8Unorm);
        let bytes: Vec<u8> = mips.iter().flat_map(|mip| mip.as_raw()).copied().collect();
        let descriptor = descriptor("picture", mips[0].dimensions(), mips.len() as u32, format);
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
