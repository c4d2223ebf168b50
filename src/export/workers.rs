//! Works on several frames at once, and keeps their order.

use std::{
    num::NonZero,
    thread::{self, Scope},
};

use bevy::math::UVec2;
use crossbeam_channel::{Receiver, Sender, bounded};

/// Roughly the most memory that all the workers' frames may take together.
const MAX_BYTES: u64 = 1 << 30;
/// Roughly the memory that a worker needs for each pixel of its frame.
const BYTES_PER_PIXEL: u64 = 10;

/// How many workers to start for frames of this size: one for each core, as far as memory allows.
pub fn count_for(size: UVec2) -> usize {
    let fitting = MAX_BYTES / (size.as_u64vec2().element_product() * BYTES_PER_PIXEL);
    thread::available_parallelism().map_or(1, NonZero::get).min(fitting as usize).max(1)
}

/// Hands jobs to the workers. Each job has a channel of its own for its result.
pub struct Feeder<In, Out> {
    jobs: Sender<(In, Sender<Out>)>,
    /// Queues the receiving ends of those channels, in the order in which the jobs were fed.
    result_queue: Sender<Receiver<Out>>,
}

impl<In, Out> Feeder<In, Out> {
    /// Waits while every worker is busy, so that memory stays flat. Returns false once nobody takes the results.
    pub fn feed(&self, job: In) -> bool {
        let (result_sender, result_receiver) = bounded(1);
        self.result_queue.send(result_receiver).is_ok() && self.jobs.send((job, result_sender)).is_ok()
    }
}

/// Starts `count` workers. Returns their feeder, and their results in the order in which the jobs were fed.
pub fn start<'scope, In: Send + 'scope, Out: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    count: usize,
    work: impl Fn(In) -> Out + Copy + Send + 'scope,
) -> (Feeder<In, Out>, impl Iterator<Item = Out> + Send + 'scope) {
    let (jobs, waiting_jobs) = bounded::<(In, Sender<Out>)>(0);
    let (result_queue, result_receivers) = bounded::<Receiver<Out>>(count);
    for _ in 0..count {
        let waiting_jobs = waiting_jobs.clone();
        scope.spawn(move || {
            for (job, result_sender) in waiting_jobs {
                // Sending fails only if nobody takes the results any more.
                result_sender.send(work(job)).ok();
            }
        });
    }
    let results = result_receivers.into_iter().map_while(|receiver| receiver.recv().ok());
    (Feeder { jobs, result_queue }, results)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_however_long_each_takes() {
        let results: Vec<u64> = thread::scope(|scope| {
            let (feeder, results) = start(scope, 4, |job: u64| {
                thread::sleep(std::time::Duration::from_millis(job * 7 % 5));
                job
            });
            scope.spawn(move || (0..20).all(|job| feeder.feed(job)));
            results.collect()
        });
        assert_eq!(results, Vec::from_iter(0..20));
    }
}
