//! Whether the machine is running on a battery.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use bevy::prelude::Resource;
use starship_battery::{Manager, State};

const POLL_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Resource)]
pub struct OnBattery(Arc<AtomicBool>);

impl OnBattery {
    pub fn get(&self) -> bool {
        self.0.load(Relaxed)
    }
}

impl Default for OnBattery {
    /// Reading a battery can take longer than a frame, so a thread does it.
    fn default() -> Self {
        let flag = Arc::new(AtomicBool::new(false));
        let shared = Arc::downgrade(&flag);
        thread::spawn(move || {
            while let Some(flag) = shared.upgrade() {
                flag.store(is_discharging(), Relaxed);
                thread::sleep(POLL_INTERVAL);
            }
        });
        Self(flag)
    }
}

fn is_discharging() -> bool {
    let batteries = Manager::new().and_then(|manager| manager.batteries());
    batteries.is_ok_and(|batteries| batteries.flatten().any(|battery| battery.state() == State::Discharging))
}
