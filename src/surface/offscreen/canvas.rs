//! The texture that stands in for a window, and reading frames back from that texture.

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
    /// Copies on their way back from the GPU, oldest first.
    in_flight: VecDeque<Readback>,
    /// Buffers that are free for another copy. Each [`Frame`] sends its buffer back once it has been read.
    spare_buffers: mpsc::Receiver<Buffer>,
    spare_sender: mpsc::Sender<Buffer>,
    /// Receives the cause if the device is lost.
    device_lost: mpsc::Receiver<String>,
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
        let (lost_sender, device_lost) = mpsc::channel();
        device.wgpu_device().set_device_lost_callback(move |_, cause| {
            lost_sender.send(cause).ok();
        });
        let (spare_sender, spare_buffers) = mpsc::channel();
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            texture,
            in_flight: default(),
            spare_buffers,
            spare_sender,
            device_lost,
        })
    }

    pub(super) fn view(&self) -> TextureView {
        self.texture.create_view(&default())
    }

    /// Starts copying the frame just drawn. [`Self::collect`] returns the frames, oldest first.
    pub fn read_back(&mut self) {
        let row_bytes = self.padded_row_bytes() as u32;
        let buffer = self.spare_buffers.try_recv().unwrap_or_else(|_| {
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
        buffer.map_async(MapMode::Read, .., move |result| {
            sender.send(result).ok();
        });
        self.in_flight.push_back(Readback { buffer, mapped });
    }

    /// Waits for the oldest frame that [`Self::read_back`] has started to copy.
    pub fn collect(&mut self) -> Result<Frame> {
        let Readback { buffer, mapped } = self.in_flight.pop_front().context("no frame was read back")?;
        self.wait_for(&mapped)?.context("the GPU would not hand a frame back")?;
        let size = UVec2::new(self.texture.width(), self.texture.height());
        Ok(Frame { buffer, size, spare_sender: self.spare_sender.clone() })
    }

    pub(super) fn wait_for_gpu(&self) -> Result<()> {
        let (sender, done) = mpsc::channel();
        self.queue.on_submitted_work_done(move || {
            sender.send(()).ok();
        });
        self.wait_for(&done)
    }

    pub(super) fn check_device(&self) -> Result<()> {
        match self.device_lost.try_recv() {
            Ok(cause) => Err(anyhow!("the GPU was reset ({cause}); a smaller --size may help")),
            Err(_) => Ok(()),
        }
    }

    /// Polls the device by submitting no work. `Device::poll` would panic if the driver reset meanwhile:
    /// see `poll` in wgpu's `backend/wgpu_core.rs`, which calls `handle_error_fatal`.
    ///
    /// Tested by `a_reset_during_an_export_is_reported_and_leaves_nothing`.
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
    // A frame comes back in one buffer, at four bytes a pixel. That buffer may be half of the largest allowed.
    let fitting = shrink_to_fit(size, limits.max_texture_dimension_2d, limits.max_buffer_size / 8);
    // The suggested size is even, as video needs.
    let UVec2 { x, y } = (fitting / 2 * 2).max(UVec2::splat(2));
    ensure!(fitting == size, "{}x{} is beyond this GPU's limit; --size {x}x{y} would do", size.x, size.y);
    Ok(())
}

/// Returns `size` if it is within both limits, or else the largest size of the same shape that is.
pub fn shrink_to_fit(size: UVec2, max_side: u32, max_pixels: u64) -> UVec2 {
    let scale_for_side = f64::from(max_side) / f64::from(size.max_element());
    let scale_for_area = (max_pixels as f64 / size.as_dvec2().element_product()).sqrt();
    (size.as_dvec2() * scale_for_side.min(scale_for_area).min(1.0)).as_uvec2()
}
