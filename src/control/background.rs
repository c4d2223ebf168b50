//! Slow work runs on threads of its own, so that the rain never waits for it.

use std::{sync::Arc, thread};

use bevy::{prelude::*, window::RequestRedraw};
use crossbeam_channel::{Receiver, Sender};

use super::{ControlSystems, Request, load::Workers};
use crate::surface::waker::Waker;

/// How many deliveries can wait for the app. A thread that sends another blocks until there is room.
const CAPACITY: usize = 64;

/// A function that another thread hands to the app, to be run on the world.
type Delivery = Box<dyn FnOnce(&mut World) + Send>;

pub(super) fn plugin(app: &mut App) {
    let (sender, receiver) = crossbeam_channel::bounded(CAPACITY);
    let receive = move |world: &mut World| run_deliveries(world, &receiver);
    let background = Background { sender, waker: app.world().resource::<Waker>().clone() };
    // A load job hands its result to the loader itself, so nothing is left to do on the world afterwards.
    app.insert_resource(background.clone())
        .insert_resource(Workers(Arc::new(move |job| background.run(job, |(), _| {}))))
        .add_systems(Update, receive.before(ControlSystems::Ask));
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

    /// Runs `delivery` in the next frame, and wakes the app if it is resting. Returns false if the app has
    /// ended. Do not call this on the app's own thread, since it blocks while the queue is full.
    pub fn deliver(&self, delivery: impl FnOnce(&mut World) + Send + 'static) -> bool {
        let is_sent = self.sender.send(Box::new(delivery)).is_ok();
        self.waker.wake();
        is_sent
    }

    /// Writes `request` in the next frame, by way of [`Self::deliver`]. Returns false if the app has ended.
    pub fn request(&self, request: Request) -> bool {
        self.deliver(move |world| {
            world.write_message(request);
        })
    }
}

fn run_deliveries(world: &mut World, receiver: &Receiver<Delivery>) {
    // Only the deliveries that are already waiting run, or fast senders could keep this frame from ending.
    for delivery in receiver.try_iter().take(receiver.len()) {
        delivery(world);
    }
}
