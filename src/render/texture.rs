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
    atlas::{Atlas, TILE},
    picture::Picture,
};

pub(super) fn plugin(app: &mut App) {
    let is_in_sight = |frame: Res<FrameData>| !frame.views.is_empty();
    app.sub_app_mut(RenderApp)
        .init_resource::<Textures>()
        .add_systems(ExtractSchedule, upload_content.after(extract_views).run_if(is_in_sight));
}

#[derive(Resource, Default)]
pub(super) struct Textures {
    pub atlas: Option<TextureView>,
    pub picture: Option<TextureView>,
    /// What they were made from.
    atlas_version: u64,
    picture_source: Weak<Picture>,
}

fn upload_content(
    mut textures: ResMut<Textures>,
    content: Extract<Res<Content>>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let upload = |label, (width, height), mip_level_count, format, bytes: &[u8]| {
        let descriptor = TextureDescriptor {
            label: Some(label),
            size: Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format,
            usage: TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        device.create_texture_with_data(&queue, &descriptor, default(), bytes).create_view(&default())
    };
    let atlas = &content.glyphs.atlas;
    if std::mem::replace(&mut textures.atlas_version, atlas.version) != atlas.version {
        let (size, texels) = tiled(atlas);
        textures.atlas = Some(upload("glyph_atlas", size, 1, TextureFormat::Rg8Unorm, texels.as_flattened()));
    }
    let source = content.picture.as_ref().map_or_else(Weak::new, Arc::downgrade);
    if !textures.picture_source.ptr_eq(&source) {
        textures.picture_source = source;
        textures.picture = content.picture.as_ref().map(|picture| {
            let bytes: Vec<u8> = picture.mips.iter().flat_map(|mip| mip.as_raw()).copied().collect();
            upload(
                "picture",
                picture.mips[0].dimensions(),
                picture.mips.len() as u32,
                TextureFormat::Rgba8Unorm,
                &bytes,
            )
        });
    }
}

/// The tiles in rows, as a picture that is about square.
fn tiled(atlas: &Atlas) -> ((u32, u32), Vec<[u8; 2]>) {
    let columns = atlas.tiles.len().isqrt() + 1;
    let (width, height) = (columns * TILE, atlas.tiles.len().div_ceil(columns) * TILE);
    let mut texels = vec![[0; 2]; width * height];
    for (index, tile) in atlas.tiles.iter().enumerate() {
        let corner = index / columns * TILE * width + index % columns * TILE;
        for (y, row) in tile.chunks(TILE).enumerate() {
            texels[corner + y * width..][..TILE].copy_from_slice(row);
        }
    }
    ((width as u32, height as u32), texels)
}
