//! Whether the machine is running on a battery.

use std::time::Duration;

use bevy::prelude::{Deref, Resource};
use starship_battery::{Manager, State};

use crate::platform::polled_flag::PolledFlag;

const POLL_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Resource, Deref)]
pub struct OnBattery(PolledFlag);

impl Default for OnBattery {
    fn default() -> Self {
        Self(PolledFlag::new(|| (is_discharging(), POLL_INTERVAL)))
    }
}

fn is_discharging() -> bool {
    let Ok(batteries) = Manager::new().and_then(|manager| manager.batteries()) else { return false };
    batteries.flatten().any(|battery| battery.state() == State::Discharging)
}
