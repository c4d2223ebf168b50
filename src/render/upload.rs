//! One buffer holds a frame's uniforms, columns and instances, since each write to the GPU has a cost of its
//! own.

use bevy::render::{
    render_resource::{Buffer, BufferDescriptor, BufferSize, BufferUsages, encase},
    renderer::{RenderDevice, RenderQueue},
};

use super::{
    instance::{Column, Instance},
    uniforms::Uniforms,
};

/// A binding's offset has to be a multiple of this many bytes to suit every GPU.
const ALIGNMENT: usize = 256;

/// A frame's data for the GPU. The buffer holds the uniforms, then the columns, then the instances.
#[derive(Default)]
pub struct Upload {
    uniforms: Vec<u8>,
    pub columns: Vec<Column>,
    pub instances: Vec<Instance>,
    /// Kept from frame to frame, and replaced only by a larger buffer.
    pub buffer: Option<Buffer>,
}

impl Upload {
    pub fn clear(&mut self) {
        self.uniforms.clear();
        self.columns.clear();
        self.instances.clear();
    }

    /// Appends one view's uniforms, and returns their offset in the buffer, in bytes.
    pub fn push_uniforms(&mut self, uniforms: &Uniforms) -> u64 {
        let offset = self.uniforms.len();
        let mut bytes = encase::UniformBuffer::new(Vec::<u8>::new());
        bytes.write(uniforms).expect("a Vec takes any size");
        self.uniforms.extend(bytes.into_inner());
        self.uniforms.resize(self.uniforms.len().next_multiple_of(ALIGNMENT), 0);
        offset as u64
    }

    pub fn columns_offset(&self) -> u64 {
        self.uniforms.len() as u64
    }

    pub fn instances_offset(&self) -> u64 {
        self.columns_offset() + size_of_val(&self.columns[..]) as u64
    }

    pub fn write(&mut self, device: &RenderDevice, queue: &RenderQueue) {
        let parts: [&[u8]; 3] =
            [&self.uniforms, bytemuck::cast_slice(&self.columns), bytemuck::cast_slice(&self.instances)];
        let Some(size) = BufferSize::new(parts.iter().map(|part| part.len() as u64).sum()) else { return };
        // Spare bytes at the end keep a binding from being empty when its list is, which wgpu would refuse.
        let needed = size.get() + ALIGNMENT as u64;
        if self.buffer.as_ref().is_some_and(|buffer| buffer.size() < needed) {
            self.buffer = None;
        }
        let buffer = self.buffer.get_or_insert_with(|| {
            device.create_buffer(&BufferDescriptor {
                label: Some("rain_lists"),
                size: needed.next_power_of_two(),
                usage: BufferUsages::UNIFORM
                    | BufferUsages::STORAGE
                    | BufferUsages::VERTEX
                    | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        let Some(mut staged) = queue.write_buffer_with(buffer, 0, size) else { return };
        let mut offset = 0;
        for part in parts {
            staged.slice(offset..offset + part.len()).copy_from_slice(part);
            offset += part.len();
        }
    }
}
