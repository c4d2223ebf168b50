//! The signals that ask a program to end. A signal that was ignored at the start, as under `nohup`, stays ignored.

use std::{os::unix::process::CommandExt, process::Command, ptr};

use anyhow::Result;
use libc::{SIG_IGN, SIGHUP, SIGINT, SIGTERM, c_int};

/// Calls `handler` on SIGINT, SIGTERM or SIGHUP, in place of ending the program.
pub fn catch_interrupts(handler: fn()) -> Result<()> {
    let ignored: Vec<c_int> =
        [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| is_ignored(signal)).collect();
    ctrlc::set_handler(handler)?;
    for signal in ignored {
        // SAFETY: ignoring a signal runs no code.
        unsafe { libc::signal(signal, SIG_IGN) };
    }
    Ok(())
}

/// ffmpeg handles SIGINT and SIGTERM even if it starts with them ignored. So if we ignore either signal,
/// ffmpeg gets a process group of its own, where a signal sent to our group does not reach it.
pub fn prepare_helper(command: &mut Command) {
    if is_ignored(SIGINT) || is_ignored(SIGTERM) {
        command.process_group(0);
    }
}

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0 && action.sa_sigaction == SIG_IGN
    }
}
