//! The state that a process hands to its replacement after a failure of the GPU, so that the same rain
//! carries on.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    config::layers::Layers,
    control::Request,
    platform,
    rain::clock::RainClock,
    surface::{views::FieldSupply, window::WindowPlan},
    ui,
    writing::{
        message_cycle::PipedLine,
        wall_clock::{RunningCountdown, WallClock},
    },
};

#[derive(Serialize, Deserialize)]
pub struct Handover {
    layers: Layers,
    clock: RainClock,
    countdowns: Vec<RunningCountdown>,
    fields: FieldSupply,
    windows: Option<WindowPlan>,
    /// Requests that reopen the overlays, and show the last piped line again.
    requests: Vec<Request>,
    /// How many times in a row the GPU has failed, with no healthy period in between.
    pub failures: u32,
    /// The process was drawing with a real GPU, and not a software renderer.
    pub had_hardware: bool,
}

impl Handover {
    pub fn capture(world: &mut World, failures: u32, had_hardware: bool) -> Self {
        let piped = world.resource::<PipedLine>().0.clone().map(Request::ShowPipedLine);
        Self {
            layers: world.resource::<Layers>().clone(),
            clock: world.resource::<RainClock>().clone(),
            countdowns: world.resource::<WallClock>().countdowns.clone(),
            fields: FieldSupply::capture(world),
            windows: WindowPlan::capture(world),
            requests: ui::requests_to_reopen(world).into_iter().chain(piped).collect(),
            failures,
            had_hardware,
        }
    }

    /// Returns the handover that the previous process left, if any. If the program was upgraded meanwhile and
    /// cannot read the handover, the rain starts afresh.
    pub fn take() -> Option<Self> {
        serde_json::from_slice(&platform::take_handover()?).ok()
    }

    /// Separate from [`Self::restore`], because the settings are needed before there is a world.
    pub fn restore_layers(&self, layers: &mut Layers) {
        *layers = Layers { path: layers.path.take(), ..self.layers.clone() };
    }

    pub fn restore(self, world: &mut World) {
        world.insert_resource(self.clock);
        world.resource_mut::<WallClock>().countdowns = self.countdowns;
        world.insert_resource(self.fields);
        if let Some(plan) = self.windows {
            world.insert_resource(plan);
        }
        world.write_message_batch(self.requests);
    }
}
