//! A lane loads one kind of content, one job at a time, so that memory is bounded however much is asked for.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use crossbeam_channel::{Receiver, TryRecvError};

use crate::settings::Setting;

/// Slow work, which may run on any thread and at any later time. It sends its result back to the loader.
pub type LoadJob = Box<dyn FnOnce() + Send>;

/// Tells a job that its result is no longer wanted, so that it may stop early.
#[derive(Clone, Default)]
pub struct Overtaken(Arc<AtomicBool>);

impl Overtaken {
    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }

    fn set(&self) {
        self.0.store(true, Relaxed);
    }
}

/// A failure or a warning about one setting, worded for the user.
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
    /// The settings that could not be used. `value` was made as if each had its default.
    pub failures: Vec<Remark>,
    pub warnings: Vec<Remark>,
}

/// A job that was handed out, and whose result has not been collected yet.
struct JobInProgress<W, T> {
    wish: W,
    overtaken: Overtaken,
    result: Receiver<Loaded<T>>,
}

/// A wish, and what was loaded for it.
pub(super) struct FinishedJob<W, T> {
    pub wish: W,
    pub loaded: Loaded<T>,
}

/// `W` is the wish, which describes what to load, and `T` is the loaded value.
pub(super) struct Lane<W, T> {
    shown: Option<FinishedJob<W, T>>,
    /// Whether `shown` has a failure and should be loaded again.
    should_retry: bool,
    /// Results that are not shown yet.
    ready: Vec<FinishedJob<W, T>>,
    in_progress: Option<JobInProgress<W, T>>,
}

impl<W: Clone + PartialEq, T: Send + 'static> Lane<W, T> {
    pub fn new() -> Self {
        Self { shown: None, should_retry: false, ready: Vec::new(), in_progress: None }
    }

    pub fn shown(&self) -> Option<&FinishedJob<W, T>> {
        self.shown.as_ref()
    }

    /// What was loaded for `wish`, whether it is ready or already shown.
    pub fn get(&self, wish: &W) -> Option<&Loaded<T>> {
        let job = self.ready.iter().chain(&self.shown).find(|job| job.wish == *wish)?;
        Some(&job.loaded)
    }

    /// Shows the result for `wish`, if one is ready. Returns whether the shown result changed.
    pub fn show(&mut self, wish: &W) -> bool {
        let Some(index) = self.ready.iter().position(|job| job.wish == *wish) else {
            return false;
        };
        self.shown = Some(self.ready.remove(index));
        self.should_retry = false;
        true
    }

    pub fn retry_failure(&mut self) {
        self.should_retry = self.shown.as_ref().is_some_and(|shown| !shown.loaded.failures.is_empty());
    }

    /// Whether a result is waiting for [`Self::collect`].
    pub fn has_finished_job(&self) -> bool {
        self.in_progress.as_ref().is_some_and(|job| !job.result.is_empty())
    }

    /// If the job in progress has ended, moves its result to `ready`. An overtaken job's result is dropped.
    pub fn collect(&mut self) {
        let Some(job) = self.in_progress.take() else { return };
        match job.result.try_recv() {
            Ok(loaded) if !job.overtaken.is_set() => self.ready.push(FinishedJob { wish: job.wish, loaded }),
            Err(TryRecvError::Empty) => self.in_progress = Some(job),
            Ok(_) | Err(TryRecvError::Disconnected) => {}
        }
    }

    /// Drops ready results that are not among `wishes`. Returns a job for the first wish that needs loading,
    /// unless a job is still in progress.
    ///
    /// `prepare` returns the slow work for a wish. It is also given the shown result, which it may reuse.
    pub fn pursue<Work: FnOnce(&Overtaken) -> Loaded<T> + Send + 'static>(
        &mut self,
        wishes: &[&W],
        prepare: impl FnOnce(&W, Option<&FinishedJob<W, T>>) -> Work,
    ) -> Option<LoadJob> {
        self.ready.retain(|job| wishes.contains(&&job.wish));
        let next = wishes.iter().copied().find(|wish| self.needs_loading(wish));
        if let Some(job) = &self.in_progress {
            if next != Some(&job.wish) {
                job.overtaken.set();
            }
            return None;
        }
        let wish = next?.clone();
        let work = prepare(&wish, self.shown.as_ref());
        let (sender, result) = crossbeam_channel::bounded(1);
        let overtaken = Overtaken::default();
        self.in_progress = Some(JobInProgress { wish, overtaken: overtaken.clone(), result });
        Some(Box::new(move || {
            // Sending fails only if the app has ended.
            sender.send(work(&overtaken)).ok();
        }))
    }

    fn needs_loading(&self, wish: &W) -> bool {
        let is_ready = self.ready.iter().any(|job| job.wish == *wish);
        let is_shown = self.shown.as_ref().is_some_and(|shown| shown.wish == *wish);
        !is_ready && (!is_shown || self.should_retry)
    }
}
