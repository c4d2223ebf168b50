//! Turns Ctrl+C into an error, so that an export can clear up after itself.

use std::{
    io,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};

use anyhow::{Result, ensure};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn catch() -> Result<()> {
    crate::platform::catch_interrupts(|| INTERRUPTED.store(true, Relaxed))
}

/// Treats the end of standard input as an interrupt. A supervising program stops an export that way.
pub fn catch_end_of_input() {
    thread::spawn(|| {
        // A failed read counts as the end of input too.
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        INTERRUPTED.store(true, Relaxed);
    });
}

pub fn check() -> Result<()> {
    ensure!(!INTERRUPTED.load(Relaxed), "interrupted; nothing was written");
    Ok(())
}
