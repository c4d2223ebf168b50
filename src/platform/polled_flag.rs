//! A boolean that is too slow to query during a frame, so a thread keeps it up to date.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

/// The flag is false until the first answer. The thread ends after the flag is dropped.
pub struct PolledFlag(Arc<AtomicBool>);

impl PolledFlag {
    /// `ask` returns the answer, and how long to wait before asking again.
    pub fn new(mut ask: impl FnMut() -> (bool, Duration) + Send + 'static) -> Self {
        let flag = Arc::new(AtomicBool::new(false));
        let shared = Arc::downgrade(&flag);
        thread::spawn(move || {
            while let Some(flag) = shared.upgrade() {
                let (answer, wait) = ask();
                flag.store(answer, Relaxed);
                thread::sleep(wait);
            }
        });
        Self(flag)
    }

    pub fn get(&self) -> bool {
        self.0.load(Relaxed)
    }
}
