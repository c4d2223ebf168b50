//! Slow work runs on threads of its own, so that the rain never waits for it.

use std::{sync::Arc, thread};

use bevy::{prelude::*, window::RequestRedraw};
use crossbeam_channel::{Receiver, Sender};

use super::{ControlSystems, Request, load::Workers};
use crate::surface::waker::Waker;

/// A thread that is this far ahead of the app has to wait.
const CAPACITY: usize = 64;

type Delivery = Box<dyn FnOnce(&mut World) + Send>;

pub(super) fn plugin(app: &mut App) {
    let (sender, receiver) = crossbeam_channel::bounded(CAPACITY);
    let deliver = move |world: &mut World| deliver(world, &receiver);
    let background = Background { sender, waker: app.world().resource::<Waker>().clone() };
    app.insert_resource(background.clone())
        .insert_resource(Workers(Arc::new(move |job| background.run(job, |(), _| {}))))
        .add_systems(Update, deliver.before(ControlSystems::Ask));
}

/// The way from any other thread into the app.
#[derive(Resource, Clone)]
pub struct Background {
    sender: Sender<Delivery>,
    waker: Waker,
}

impl Background {
    /// Does `work` on a new thread, and gives its result to `then` in the next frame.
    pub fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(T, &mut World) + Send + 'static,
    ) {
        let background = self.clone();
        thread::spawn(move || {
            let result = work();
            background.deliver(move |world| {
                then(result, world);
                world.write_message(RequestRedraw);
            });
        });
    }

    /// Not for the app's own thread. Wakes the app if it is resting, and returns false once it has gone.
    pub fn deliver(&self, delivery: impl FnOnce(&mut World) + Send + 'static) -> bool {
        let is_sent = self.sender.send(Box::new(delivery)).is_ok();
        self.waker.wake();
        is_sent
    }

    pub fn request(&self, request: Request) -> bool {
        self.deliver(move |world| _ = world.write_message(request))
    }
}

fn deliver(world: &mut World, receiver: &Receiver<Delivery>) {
    // Counted first, or quick senders could keep this frame from ending.
    for delivery in receiver.try_iter().take(receiver.len()) {
        delivery(world);
    }
}
