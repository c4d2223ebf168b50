//! Windows has no `exec`, and a host watches the process that it started. So that process only
//! stands by: it runs the rain in a child, and starts a new child when the old child asks for a restart.

use std::{
    convert::Infallible,
    env, fs, io,
    os::windows::io::AsRawHandle,
    process::{Command, ExitCode},
    ptr,
};

use anyhow::{Context, Result, ensure};
use windows_sys::Win32::{
    Foundation::HANDLE,
    System::{
        JobObjects::*,
        Threading::{GetCurrentProcess, TerminateProcess},
    },
    UI::WindowsAndMessaging::{AllowSetForegroundWindow, MSG, PM_NOREMOVE, PeekMessageW},
};

use crate::platform::{DETACHED_VARIABLE, NOTE_VARIABLE};

/// The exit code of a child that asks for a restart.
const RESTART: u8 = 75;

/// In the stand-by process, runs the rain and returns the last child's exit code. In a child, returns `None`
/// at once.
pub fn supervise() -> Result<Option<ExitCode>> {
    if env::var_os(NOTE_VARIABLE).is_some() {
        return Ok(None);
    }
    let job = create_job()?;
    // Ends the busy cursor, which Windows shows until a new program looks for messages.
    // SAFETY: the message is writable.
    unsafe { PeekMessageW(&mut MSG::default(), ptr::null_mut(), 0, 0, PM_NOREMOVE) };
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

/// Creates a job object that kills the child in it when this process ends, however it ends.
/// The job's handle is never closed, since closing it is what kills the child.
fn create_job() -> Result<HANDLE> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    // Processes that the child starts, such as the wallpaper, break away from the job so that they outlive
    // the child.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    let size = size_of_val(&limits) as u32;
    // SAFETY: both arguments may be null.
    let job = unsafe { CreateJobObjectW(ptr::null(), ptr::null()) };
    // SAFETY: `limits` has the size given, and a null job only makes the call fail.
    let is_set = unsafe {
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, (&raw const limits).cast(), size)
    };
    ensure!(is_set != 0, io::Error::last_os_error());
    Ok(job)
}

/// Starts the program afresh with the same arguments, and leaves `note` for the new process to read.
pub fn restart(note: &[u8]) -> Result<Infallible> {
    fs::write(env::var_os(NOTE_VARIABLE).context("no process stands by")?, note)?;
    // SAFETY: the call has no preconditions. Unlike an exit, it runs none of the dead driver's code.
    unsafe { TerminateProcess(GetCurrentProcess(), RESTART.into()) };
    Err(io::Error::last_os_error().into())
}

/// Lets the child outlive the console, and keeps it from holding our working directory in use.
pub fn detach(command: &mut Command) -> &mut Command {
    command.env(DETACHED_VARIABLE, "1").current_dir(env::temp_dir())
}

/// Always false: Windows locks the screen by itself, and does not wait for the screensaver to end.
pub fn leave_idle_daemon() -> Result<bool> {
    Ok(false)
}
