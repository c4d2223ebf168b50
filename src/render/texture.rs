//! The atlas on the GPU.

use std::sync::{Arc, Weak};

use bevy::{
    prelude::*,
    render::{
        Extract, RenderApp,
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
    },
};

use crate::content::{
    Content,
    atlas::{Atlas, TILE},
};

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp).init_resource::<AtlasTexture>().add_systems(ExtractSchedule, upload_atlas);
}

#[derive(Resource, Default)]
pub(super) struct AtlasTexture {
    source: Weak<Atlas>,
    pub view: Option<TextureView>,
}

fn upload_atlas(
    mut uploaded: ResMut<AtlasTexture>,
    content: Extract<Res<Content>>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let source = Arc::downgrade(&content.atlas);
    if uploaded.source.ptr_eq(&source) {
        return;
    }
    let tiles = &content.atlas.tiles;
    let columns = tiles.len().isqrt() + 1;
    let (width, height) = (columns * TILE, tiles.len().div_ceil(columns) * TILE);
    let mut texels = vec![[0; 2]; width * height];
    for (index, tile) in tiles.iter().enumerate() {
        let corner = index / columns * TILE * width + index % columns * TILE;
        for (y, row) in tile.chunks(TILE).enumerate() {
            texels[corner + y * width..][..TILE].copy_from_slice(row);
        }
    }
    let descriptor = TextureDescriptor {
        label: Some("glyph_atlas"),
        size: Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format: TextureFormat::Rg8Unorm,
        usage: TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture = device.create_texture_with_data(&queue, &descriptor, default(), texels.as_flattened());
    *uploaded = AtlasTexture { source, view: Some(texture.create_view(&default())) };
}
