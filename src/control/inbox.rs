//! Carries requests from other threads into the app, and wakes it if it is resting.

use std::sync::{Mutex, mpsc};

use bevy::prelude::*;

use super::{ControlSystems, Request};
use crate::surface::waker::Waker;

/// A sender that is this far ahead has to wait.
const CAPACITY: usize = 64;

pub(super) fn plugin(app: &mut App) {
    let (sender, receiver) = mpsc::sync_channel(CAPACITY);
    app.insert_resource(Inbox { sender, receiver: Mutex::new(receiver) })
        .add_systems(Update, deliver.in_set(ControlSystems::Ask));
}

#[derive(Resource)]
struct Inbox {
    sender: mpsc::SyncSender<Request>,
    receiver: Mutex<mpsc::Receiver<Request>>,
}

pub(super) struct RequestSender {
    sender: mpsc::SyncSender<Request>,
    waker: Option<Waker>,
}

impl RequestSender {
    pub fn new(world: &World) -> Self {
        Self { sender: world.resource::<Inbox>().sender.clone(), waker: world.get_resource().cloned() }
    }

    /// Returns false once the app has gone.
    pub fn send(&self, request: Request) -> bool {
        let is_sent = self.sender.send(request).is_ok();
        self.waker.iter().for_each(Waker::wake);
        is_sent
    }
}

fn deliver(mut inbox: ResMut<Inbox>, mut requests: MessageWriter<Request>) {
    if let Ok(receiver) = inbox.receiver.get_mut() {
        requests.write_batch(receiver.try_iter().take(CAPACITY));
    }
}
