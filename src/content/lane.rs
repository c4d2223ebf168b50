//! Loads things of one kind, one at a time, so that memory is bounded however many are asked for.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use crossbeam_channel::{Receiver, TryRecvError};

use crate::settings::Setting;

/// Slow work, which may run on any thread and at any later time. Its result finds its own way back.
pub type LoadJob = Box<dyn FnOnce() + Send>;

/// Tells a job that its result is no longer wanted, so that it may stop early.
#[derive(Clone, Default)]
pub struct Overtaken(Arc<AtomicBool>);

impl Overtaken {
    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Words for the user about one setting.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub setting: &'static Setting,
    pub text: String,
}

impl Remark {
    /// `field` is the setting's name in [`crate::settings::Settings`].
    pub(super) fn new(field: &'static str, text: impl Into<String>) -> Self {
        Self { setting: Setting::named(field), text: text.into() }
    }
}

pub(super) struct Loaded<T> {
    pub value: T,
    /// The value was made as if each of these settings had its default.
    pub failures: Vec<Remark>,
    pub warnings: Vec<Remark>,
}

struct Running<W, T> {
    wish: W,
    overtaken: Overtaken,
    result: Receiver<Loaded<T>>,
}

/// `W` says what is wished for, and `T` is what it loads as.
pub(super) struct Lane<W, T> {
    shown: Option<(W, Loaded<T>)>,
    /// What is shown failed, and is to be tried again.
    retries: bool,
    ready: Vec<(W, Loaded<T>)>,
    running: Option<Running<W, T>>,
}

impl<W: Clone + PartialEq, T: Send + 'static> Lane<W, T> {
    pub fn new() -> Self {
        Self { shown: None, retries: false, ready: Vec::new(), running: None }
    }

    pub fn shown(&self) -> Option<&(W, Loaded<T>)> {
        self.shown.as_ref()
    }

    pub fn get(&self, wish: &W) -> Option<&Loaded<T>> {
        self.ready
            .iter()
            .chain(&self.shown)
            .find(|(loaded_for, _)| loaded_for == wish)
            .map(|(_, loaded)| loaded)
    }

    /// Makes this the one that is shown, if it is ready. Returns whether that is a change.
    pub fn show(&mut self, wish: &W) -> bool {
        let Some(index) = self.ready.iter().position(|(loaded_for, _)| loaded_for == wish) else {
            return false;
        };
        self.shown = Some(self.ready.remove(index));
        self.retries = false;
        true
    }

    pub fn retry_failure(&mut self) {
        self.retries = self.shown.as_ref().is_some_and(|(_, loaded)| !loaded.failures.is_empty());
    }

    pub fn has_news(&self) -> bool {
        self.running.as_ref().is_some_and(|running| !running.result.is_empty())
    }

    /// Takes in the result of a job that has ended.
    pub fn collect(&mut self) {
        let Some(running) = self.running.take() else { return };
        match running.result.try_recv() {
            Ok(loaded) if !running.overtaken.is_set() => self.ready.push((running.wish, loaded)),
            Err(TryRecvError::Empty) => self.running = Some(running),
            Ok(_) | Err(TryRecvError::Disconnected) => {}
        }
    }

    /// Forgets all that is not among the `wishes`, and works on the first of them that it lacks.
    /// `prepare` returns the slow work for one. It is also given what is shown, to build on.
    pub fn pursue<Work: FnOnce(&Overtaken) -> Loaded<T> + Send + 'static>(
        &mut self,
        wishes: &[&W],
        prepare: impl FnOnce(&W, Option<&(W, Loaded<T>)>) -> Work,
    ) -> Option<LoadJob> {
        self.ready.retain(|(loaded_for, _)| wishes.contains(&loaded_for));
        let next = wishes.iter().copied().find(|wish| self.lacks(wish));
        if let Some(running) = &self.running {
            if next != Some(&running.wish) {
                running.overtaken.0.store(true, Relaxed);
            }
            return None;
        }
        let wish = next?.clone();
        let work = prepare(&wish, self.shown.as_ref());
        let (sender, result) = crossbeam_channel::bounded(1);
        let overtaken = Overtaken::default();
        self.running = Some(Running { wish, overtaken: overtaken.clone(), result });
        // Sending fails only if the app has ended.
        Some(Box::new(move || drop(sender.send(work(&overtaken)))))
    }

    fn lacks(&self, wish: &W) -> bool {
        let usable = self.ready.iter().chain(self.shown.iter().filter(|_| !self.retries));
        !usable.into_iter().any(|(loaded_for, _)| loaded_for == wish)
    }
}
