//! The texture that is drawn into in place of a window, and the way back from it.

use std::{collections::VecDeque, sync::mpsc, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use bevy::{
    prelude::*,
    render::{
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
    },
};

use super::Frame;

const POLL_INTERVAL: Duration = Duration::from_micros(300);

pub struct Canvas {
    device: RenderDevice,
    queue: RenderQueue,
    texture: Texture,
    /// Copies on their way back from the GPU, oldest first, and buffers free for more.
    in_flight: VecDeque<Readback>,
    spare: (mpsc::Sender<Buffer>, mpsc::Receiver<Buffer>),
    lost: mpsc::Receiver<String>,
}

struct Readback {
    buffer: Buffer,
    mapped: mpsc::Receiver<Result<(), BufferAsyncError>>,
}

impl Canvas {
    pub(super) fn new(device: &RenderDevice, queue: &RenderQueue, size: UVec2) -> Result<Self> {
        check_size(device, size)?;
        let texture = device.create_texture(&TextureDescriptor {
            label: Some("offscreen_target"),
            size: Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format: TextureFormat::Rgba8UnormSrgb,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let (sender, lost) = mpsc::channel();
        device.wgpu_device().set_device_lost_callback(move |_, cause| _ = sender.send(cause));
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            texture,
            in_flight: default(),
            spare: mpsc::channel(),
            lost,
        })
    }

    pub(super) fn view(&self) -> TextureView {
        self.texture.create_view(&default())
    }

    /// Starts copying the frame just drawn. [`Self::collect`] returns frames in this order.
    pub fn read_back(&mut self) {
        let row_bytes = self.padded_row_bytes() as u32;
        let buffer = self.spare.1.try_recv().unwrap_or_else(|_| {
            self.device.create_buffer(&BufferDescriptor {
                label: Some("frame_readback"),
                size: u64::from(row_bytes) * u64::from(self.texture.height()),
                usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        let mut encoder = self.device.create_command_encoder(&default());
        let layout = TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..default() };
        encoder.copy_texture_to_buffer(
            self.texture.as_image_copy(),
            TexelCopyBufferInfo { buffer: &buffer, layout },
            self.texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(MapMode::Read, .., move |result| _ = sender.send(result));
        self.in_flight.push_back(Readback { buffer, mapped });
    }

    pub fn collect(&mut self) -> Result<Frame> {
        let Readback { buffer, mapped } = self.in_flight.pop_front().context("no frame was read back")?;
        self.wait_for(&mapped)?.context("the GPU would not hand a frame back")?;
        let size = UVec2::new(self.texture.width(), self.texture.height());
        Ok(Frame { buffer, size, spare: self.spare.0.clone() })
    }

    pub(super) fn wait_for_gpu(&self) -> Result<()> {
        let (sender, done) = mpsc::channel();
        self.queue.on_submitted_work_done(move || _ = sender.send(()));
        self.wait_for(&done)
    }

    pub(super) fn check_device(&self) -> Result<()> {
        self.lost
            .try_recv()
            .map_or(Ok(()), |cause| Err(anyhow!("the GPU was reset ({cause}); a smaller --size may help")))
    }

    /// `Device::poll` panics if the driver resets meanwhile (`handle_error_fatal` in wgpu). Submitting nothing
    /// polls too, and does not.
    fn wait_for<T>(&self, answer: &mpsc::Receiver<T>) -> Result<T> {
        loop {
            self.queue.submit([]);
            self.check_device()?;
            if let Ok(answer) = answer.recv_timeout(POLL_INTERVAL) {
                return Ok(answer);
            }
        }
    }

    fn padded_row_bytes(&self) -> usize {
        RenderDevice::align_copy_bytes_per_row(self.texture.width() as usize * 4)
    }
}

fn check_size(device: &RenderDevice, size: UVec2) -> Result<()> {
    let limits = device.limits();
    // A frame comes back in one buffer, at four bytes a pixel. It may take half of the limit.
    let fitting = shrink_to_fit(size, limits.max_texture_dimension_2d, limits.max_buffer_size / 8);
    let UVec2 { x, y } = (fitting / 2 * 2).max(UVec2::splat(2));
    ensure!(fitting == size, "{}x{} is beyond this GPU's limit; --size {x}x{y} would do", size.x, size.y);
    Ok(())
}

/// `size` itself, or the largest of its shape that is within the limits.
pub fn shrink_to_fit(size: UVec2, most_side: u32, most_pixels: u64) -> UVec2 {
    let by_side = f64::from(most_side) / f64::from(size.max_element());
    let by_area = (most_pixels as f64 / size.as_dvec2().element_product()).sqrt();
    (size.as_dvec2() * by_side.min(by_area).min(1.0)).as_uvec2()
}
