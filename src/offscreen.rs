//! The renderer with no display, stepped by hand: for exports, the benchmark and tests.

use std::{collections::VecDeque, sync::mpsc, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use bevy::{
    camera::{ManualTextureViewHandle, RenderTarget},
    prelude::*,
    render::{
        error_handler::{RenderErrorHandler, RenderErrorPolicy},
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
        texture::ManualTextureView,
    },
    time::TimeUpdateStrategy,
};
use image::RgbaImage;

use crate::{
    engine,
    outcome::Failure,
    rain::{clock::RainClock, field::Field},
    render::{particles, progress::Progress, view::View},
    settings::Settings,
};

const TARGET: ManualTextureViewHandle = ManualTextureViewHandle(0);
const MOST_WARM_UP_FRAMES: usize = 200;
/// Particles cannot be computed for a given moment, so they are run up to it in this many steps.
const PARTICLE_RUN_UP: (u32, Duration) = (30, Duration::from_millis(100));

pub struct Offscreen {
    pub app: App,
    size: UVec2,
    texture: Texture,
    /// Copies on their way back from the GPU, oldest first, and buffers free for more.
    in_flight: VecDeque<Readback>,
    spare: Vec<Buffer>,
}

struct Readback {
    buffer: Buffer,
    submission: wgpu::SubmissionIndex,
    mapped: mpsc::Receiver<Result<(), BufferAsyncError>>,
}

impl Offscreen {
    /// `configure` may add plugins, or give the clock a period.
    pub fn new(settings: Settings, size: UVec2, seed: u64, configure: impl FnOnce(&mut App)) -> Result<Self> {
        let has_particles = settings.particles;
        let mut app = engine::app(settings)?;
        if has_particles {
            app.add_plugins(particles::plugin);
        }
        app.insert_resource(RenderErrorHandler(|error, world, _| {
            Failure::end(
                world,
                anyhow!("the GPU failed ({:?} {}); a smaller --size may help", error.ty, error.description),
            );
            RenderErrorPolicy::StopRendering
        }));
        configure(&mut app);
        app.finish();
        app.cleanup();

        let world = app.world_mut();
        let texture = target_texture(world.resource(), size)?;
        let target = ManualTextureView::with_default_format(texture.create_view(&default()), size);
        world.resource_mut::<ManualTextureViews>().insert(TARGET, target);
        let field = world.spawn(Field::new(seed, size)).id();
        world.spawn((View::whole(field, size), RenderTarget::TextureView(TARGET)));

        let mut offscreen = Self { app, size, texture, in_flight: VecDeque::new(), spare: Vec::new() };
        for _ in 0..MOST_WARM_UP_FRAMES {
            offscreen.update(Duration::ZERO)?;
            if offscreen.app.world().resource::<Progress>().complete_frames() > 0 {
                return Ok(offscreen);
            }
        }
        Err(anyhow!("the GPU could not compile the shaders; run with RUST_LOG=warn to see why"))
    }

    /// Brings the particles, if there are any, to how they would be just before `time`.
    pub fn run_up_to(&mut self, time: Duration) -> Result<()> {
        if !self.app.world().resource::<Settings>().particles {
            return Ok(());
        }
        let (steps, step) = PARTICLE_RUN_UP;
        for before in (1..=steps).rev() {
            self.draw_after(time.saturating_sub(step * before), step)?;
            self.wait_for_gpu()?;
        }
        Ok(())
    }

    /// Draws the rain as it is at `time`, which must not go backwards.
    pub fn draw(&mut self, time: Duration) -> Result<()> {
        let since_last = time.saturating_sub(self.app.world().resource::<RainClock>().elapsed);
        self.draw_after(time, since_last)
    }

    pub fn wait_for_gpu(&self) -> Result<()> {
        self.device().poll(PollType::wait_indefinitely())?;
        Ok(())
    }

    /// Starts copying the frame just drawn. [`Self::collect`] returns frames in this order.
    pub fn read_back(&mut self) {
        let row_bytes = RenderDevice::align_copy_bytes_per_row(self.size.x as usize * 4) as u32;
        let buffer = self.spare.pop().unwrap_or_else(|| {
            self.device().create_buffer(&BufferDescriptor {
                label: Some("frame_readback"),
                size: u64::from(row_bytes) * u64::from(self.size.y),
                usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        let mut encoder = self.device().create_command_encoder(&default());
        let layout = TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..default() };
        encoder.copy_texture_to_buffer(
            self.texture.as_image_copy(),
            TexelCopyBufferInfo { buffer: &buffer, layout },
            self.texture.size(),
        );
        let submission = self.app.world().resource::<RenderQueue>().submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(MapMode::Read, .., move |result| _ = sender.send(result));
        self.in_flight.push_back(Readback { buffer, submission, mapped });
    }

    pub fn collect(&mut self) -> Result<RgbaImage> {
        let Readback { buffer, submission, mapped } =
            self.in_flight.pop_front().context("no frame was read back")?;
        self.device().poll(PollType::Wait { submission_index: Some(submission), timeout: None })?;
        mapped.recv()?.context("the GPU would not hand a frame back")?;
        let (width, mut pixels) = (self.size.x as usize * 4, Vec::with_capacity(buffer.size() as usize));
        for row in buffer.get_mapped_range(..).chunks(RenderDevice::align_copy_bytes_per_row(width)) {
            pixels.extend_from_slice(&row[..width]);
        }
        buffer.unmap();
        self.spare.push(buffer);
        RgbaImage::from_raw(self.size.x, self.size.y, pixels).context("the GPU handed back a short frame")
    }

    fn draw_after(&mut self, time: Duration, delta: Duration) -> Result<()> {
        self.app.world_mut().resource_mut::<RainClock>().jump_to = Some(time);
        self.update(delta)
    }

    fn update(&mut self, delta: Duration) -> Result<()> {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(delta)).update();
        self.app.world().resource::<Failure>().check()
    }

    fn device(&self) -> &RenderDevice {
        self.app.world().resource()
    }
}

fn target_texture(device: &RenderDevice, size: UVec2) -> Result<Texture> {
    let limits = device.limits();
    let by_side = f64::from(limits.max_texture_dimension_2d) / f64::from(size.max_element());
    // The scene takes eight bytes a pixel.
    let by_area = (limits.max_buffer_size as f64 / 8.0 / size.as_dvec2().element_product()).sqrt();
    let fitting = ((size.as_dvec2() * by_side.min(by_area)).as_uvec2() / 2 * 2).max(UVec2::splat(2));
    ensure!(
        by_side.min(by_area) >= 1.0,
        "{}x{} is beyond this GPU's limit; --size {}x{} would do",
        size.x,
        size.y,
        fitting.x,
        fitting.y
    );
    Ok(device.create_texture(&TextureDescriptor {
        label: Some("offscreen_target"),
        size: Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format: TextureFormat::Rgba8UnormSrgb,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        view_formats: &[],
    }))
}
