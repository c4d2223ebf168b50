//! Lets another thread end a backend's rest.

use std::{
    sync::{Arc, mpsc},
    time::Duration,
};

use bevy::prelude::*;

use super::rest::Rest;

#[derive(Resource, Clone)]
pub struct Waker(Arc<dyn Fn() + Send + Sync>);

impl Waker {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Arc::new(wake))
    }

    pub fn wake(&self) {
        self.0();
    }
}

/// A sleep that the [`Waker`] can end, for a backend with a loop of its own.
pub(super) struct Sleeper(mpsc::Receiver<()>);

impl Sleeper {
    /// Also gives `app` the matching [`Waker`].
    pub fn new(app: &mut App) -> Self {
        let (sender, receiver) = mpsc::sync_channel(1);
        app.insert_resource(Waker::new(move || {
            // If the channel is full, a wake-up is waiting already.
            sender.try_send(()).ok();
        }));
        Self(receiver)
    }

    /// Sleeps for up to `longest` if the app is resting. Returns whether a frame is due, either because the
    /// app is not resting or because the sleep was ended early.
    pub fn sleep_if_resting(&self, world: &World, longest: Duration) -> bool {
        !world.resource::<Rest>().is_resting() || self.0.recv_timeout(longest).is_ok()
    }
}
