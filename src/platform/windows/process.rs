//! Windows has no `exec`, and a host watches the process that it started. So that process only
//! stands by: it runs the rain in a child, and starts another when the child asks.

use std::{
    convert::Infallible,
    env, fs, io,
    os::windows::io::AsRawHandle,
    process::{Command, ExitCode},
    ptr,
};

use anyhow::{Context, Result, ensure};
use windows_sys::Win32::{
    System::{
        JobObjects::*,
        Threading::{GetCurrentProcess, TerminateProcess},
    },
    UI::WindowsAndMessaging::{AllowSetForegroundWindow, MSG, PM_NOREMOVE, PeekMessageW},
};

use crate::platform::{DETACHED_VARIABLE, NOTE_VARIABLE};

/// The exit code of a child that wants another in its place.
const RESTART: u8 = 75;

/// In the first process, returns how the last child ended. In a child, returns `None` at once.
pub fn supervise() -> Result<Option<ExitCode>> {
    if env::var_os(NOTE_VARIABLE).is_some() {
        return Ok(None);
    }
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    // What the child starts in turn, such as the wallpaper, is not to die with it.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    // SAFETY: `limits` has the size given, and the message is writable. The job's handle stays open
    // until this process ends, however it ends, and that kills the child.
    let job = unsafe {
        let job = CreateJobObjectW(ptr::null(), ptr::null());
        let size = size_of_val(&limits) as u32;
        let is_set =
            SetInformationJobObject(job, JobObjectExtendedLimitInformation, (&raw const limits).cast(), size);
        ensure!(is_set != 0, io::Error::last_os_error());
        // Ends the busy cursor, which Windows shows until a new program looks for messages.
        PeekMessageW(&mut MSG::default(), ptr::null_mut(), 0, 0, PM_NOREMOVE);
        job
    };
    let note = env::temp_dir().join(format!("matrix-rain-{:016x}", rand::random::<u64>()));
    loop {
        let mut child = Command::new(env::current_exe()?)
            .args(env::args_os().skip(1))
            .env(NOTE_VARIABLE, &note)
            .spawn()
            .context("cannot start the rain")?;
        // SAFETY: both handles are open.
        unsafe {
            AssignProcessToJobObject(job, child.as_raw_handle());
            AllowSetForegroundWindow(child.id());
        }
        match child.wait()?.code().and_then(|code| u8::try_from(code).ok()) {
            Some(RESTART) => {}
            code => return Ok(Some(code.map_or(ExitCode::FAILURE, ExitCode::from))),
        }
    }
}

/// Starts the program afresh with the same arguments, and leaves it `note`.
pub fn restart(note: &[u8]) -> Result<Infallible> {
    fs::write(env::var_os(NOTE_VARIABLE).context("no process stands by")?, note)?;
    // SAFETY: the call has no preconditions. Unlike an exit, it runs none of the dead driver's code.
    unsafe { TerminateProcess(GetCurrentProcess(), RESTART.into()) };
    Err(io::Error::last_os_error().into())
}

/// What the process before this one left, if there was one.
/// Lets it outlive the console, and keeps no folder in use.
pub fn detach(command: &mut Command) -> &mut Command {
    command.env(DETACHED_VARIABLE, "1").current_dir(env::temp_dir())
}

/// Windows locks by itself, whatever the screensaver does.
pub fn leave_idle_daemon() -> Result<bool> {
    Ok(false)
}
