//! A frame that has been read back from the GPU. Copying its pixels out is slow, so any thread may do it.

use std::sync::mpsc;

use bevy::{math::UVec2, render::render_resource::Buffer};
use image::{RgbImage, RgbaImage};

pub struct Frame {
    /// A mapped buffer of RGBA pixels. Each row is padded to the GPU's alignment.
    pub(super) buffer: Buffer,
    pub(super) size: UVec2,
    /// Sends the buffer back to the canvas, to be used again.
    pub(super) spare_sender: mpsc::Sender<Buffer>,
}

impl Frame {
    pub fn into_rgba(self) -> RgbaImage {
        let mut picture = RgbaImage::new(self.size.x, self.size.y);
        self.copy_rows(&mut picture, <[u8]>::copy_from_slice);
        picture
    }

    pub fn into_rgb(self) -> RgbImage {
        let mut picture = RgbImage::new(self.size.x, self.size.y);
        self.copy_rows(&mut picture, |to, from| {
            let (rgb_pixels, _) = to.as_chunks_mut::<3>();
            let (rgba_pixels, _) = from.as_chunks::<4>();
            for (rgb, &[red, green, blue, _]) in rgb_pixels.iter_mut().zip(rgba_pixels) {
                *rgb = [red, green, blue];
            }
        });
        picture
    }

    /// Calls `copy` with each row of `picture` and the frame's matching row, without its padding.
    fn copy_rows(self, picture: &mut [u8], copy: impl Fn(&mut [u8], &[u8])) {
        let width = self.size.x as usize;
        let height = self.size.y as usize;
        let mapped = self.buffer.get_mapped_range(..);
        let picture_rows = picture.chunks_mut(picture.len() / height);
        let padded_rows = mapped.chunks(mapped.len() / height);
        for (to, from) in picture_rows.zip(padded_rows) {
            copy(to, &from[..width * 4]);
        }
        drop(mapped);
        self.buffer.unmap();
        // The canvas may have been dropped already.
        self.spare_sender.send(self.buffer).ok();
    }
}
