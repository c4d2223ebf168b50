//! The backend with no display, for exports, the benchmark and tests. Its caller asks for each frame.

mod canvas;
mod frame;

use std::time::Duration;

use anyhow::{Result, anyhow};
use bevy::{
    camera::{ManualTextureViewHandle, RenderTarget},
    prelude::*,
    render::{
        error_handler::{RenderErrorHandler, RenderErrorPolicy},
        texture::ManualTextureView,
    },
    time::TimeUpdateStrategy,
};

use super::{DrawsInto, Surface, views::FieldSupply};
use crate::{
    rain::clock::RainClock,
    render::{WarmingUp, progress::Progress},
    settings::Settings,
};
use canvas::Canvas;
pub use canvas::shrink_to_fit;
pub use frame::Frame;

/// The frame rate when the `fps` setting gives none, since there is no display to follow.
pub const USUAL_FPS: u32 = 60;
const TARGET: ManualTextureViewHandle = ManualTextureViewHandle(0);
const MAX_WARM_UP_FRAMES: usize = 200;
/// Particles cannot be computed for a given moment, so they are simulated for this many steps before it.
const RUN_UP_STEPS: u32 = 50;
const RUN_UP_STEP: Duration = Duration::from_millis(50);

pub struct Offscreen {
    pub app: App,
    pub canvas: Canvas,
}

/// What the GPU reported, if it has failed.
#[derive(Resource)]
struct GpuError(String);

impl Offscreen {
    /// Finishes `app`, and runs it until it can draw.
    pub fn new(mut app: App, size: UVec2, seed: u64) -> Result<Self> {
        app.insert_resource(FieldSupply::new(seed)).insert_resource(RenderErrorHandler(|error, world, _| {
            world.insert_resource(GpuError(format!("{:?} {}", error.ty, error.description)));
            RenderErrorPolicy::StopRendering
        }));
        app.finish();
        app.cleanup();

        let world = app.world_mut();
        let canvas = new_target(world, size)?;
        world.spawn((Surface::new(size), DrawsInto(RenderTarget::TextureView(TARGET))));

        world.insert_resource(WarmingUp);
        let mut offscreen = Self { app, canvas };
        for _ in 0..MAX_WARM_UP_FRAMES {
            offscreen.update(Duration::ZERO)?;
            if offscreen.app.world().resource::<Progress>().complete_frames() > 0 {
                offscreen.app.world_mut().remove_resource::<WarmingUp>();
                return Ok(offscreen);
            }
        }
        Err(anyhow!("the GPU could not compile the shaders; run with RUST_LOG=warn to see why"))
    }

    /// Changes the size of the frames. The rain carries on, as it does in a window that is resized.
    pub fn resize(&mut self, size: UVec2) -> Result<()> {
        let world = self.app.world_mut();
        self.canvas = new_target(world, size)?;
        *world.query::<&mut Surface>().single_mut(world)? = Surface::new(size);
        // A changed projection makes Bevy measure the target again: see `camera_system` in bevy_render's
        // `camera.rs`.
        for mut projection in world.query::<&mut Projection>().iter_mut(world) {
            projection.set_changed();
        }
        Ok(())
    }

    /// Brings the particles, if there are any, to how they would be just before `time`.
    pub fn run_up_to(&mut self, time: Duration) -> Result<()> {
        if !self.app.world().resource::<Settings>().particles {
            return Ok(());
        }
        for steps_left in (1..=RUN_UP_STEPS).rev() {
            self.draw_after(time.saturating_sub(RUN_UP_STEP * steps_left), RUN_UP_STEP)?;
            self.canvas.wait_for_gpu()?;
        }
        Ok(())
    }

    /// Draws the rain as it is at `time`, which must not go backwards.
    pub fn draw(&mut self, time: Duration) -> Result<()> {
        let since_last = time.saturating_sub(self.app.world().resource::<RainClock>().elapsed);
        self.draw_after(time, since_last)
    }

    /// Draws the rain at `time`. Bevy's own clock, which moves the particles, advances by `delta`.
    fn draw_after(&mut self, time: Duration, delta: Duration) -> Result<()> {
        self.app.world_mut().resource_mut::<RainClock>().jump_to = Some(time);
        self.update(delta)
    }

    fn update(&mut self, delta: Duration) -> Result<()> {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(delta)).update();
        self.canvas.check_device()?;
        match self.app.world().get_resource::<GpuError>() {
            Some(GpuError(error)) => Err(anyhow!("the GPU failed ({error}); a smaller --size may help")),
            None => Ok(()),
        }
    }
}

fn new_target(world: &mut World, size: UVec2) -> Result<Canvas> {
    let canvas = Canvas::new(world.resource(), world.resource(), size)?;
    let target = ManualTextureView::with_default_format(canvas.view(), size);
    world.resource_mut::<ManualTextureViews>().insert(TARGET, target);
    Ok(canvas)
}
