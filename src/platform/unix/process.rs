//! Restarting this process with `exec`, and starting processes that their starter does not wait for.

use std::{
    convert::Infallible,
    env, fs,
    io::{self, Write},
    iter,
    os::unix::process::{CommandExt, parent_id},
    path::PathBuf,
    process::{Command, ExitCode, Stdio},
    sync::LazyLock,
};

use anyhow::Result;

use crate::platform::{DETACHED_VARIABLE, NOTE_VARIABLE};

/// How many ancestors are searched for swayidle. It runs its command through a shell, and perhaps a script
/// and a wrapper.
const ANCESTORS_CHECKED: usize = 4;

/// This program's path. It is read early, since after an upgrade `/proc/self/exe` leads to a deleted file.
static PROGRAM: LazyLock<Option<PathBuf>> = LazyLock::new(|| env::current_exe().ok());

pub fn program_path() -> io::Result<PathBuf> {
    PROGRAM.clone().ok_or_else(|| io::Error::other("cannot find this program's own file"))
}

/// Only notes the program's path. `exec` keeps the process that a host watches, so Unix needs no stand-by process.
pub fn supervise() -> Result<Option<ExitCode>> {
    LazyLock::force(&PROGRAM);
    Ok(None)
}

/// Starts the program afresh with the same arguments, and leaves `note` for the new process to read.
pub fn restart(note: &[u8]) -> Result<Infallible> {
    let mut file = tempfile::Builder::new().prefix("matrix-rain-").tempfile()?;
    file.write_all(note)?;
    Err(same_command()?.env(NOTE_VARIABLE, file.path()).exec().into())
}

/// Under swayidle, starts a copy of this process that nobody waits for, and returns true: the caller should exit.
/// `swayidle -w` waits for each command to end, so the screensaver would otherwise delay its screen lock.
pub fn leave_idle_daemon() -> Result<bool> {
    let must_leave = env::var_os(DETACHED_VARIABLE).is_none() && is_under_swayidle();
    if must_leave {
        same_command()?.env(DETACHED_VARIABLE, "1").stdin(Stdio::null()).spawn()?;
    }
    Ok(must_leave)
}

fn is_under_swayidle() -> bool {
    let read_stat = |id: u32| fs::read_to_string(format!("/proc/{id}/stat")).ok();
    let ancestors = iter::successors(read_stat(parent_id()), |stat| read_stat(parent_id_in(stat)?));
    ancestors.take(ANCESTORS_CHECKED).any(|stat| stat.contains("(swayidle)"))
}

/// Reads the parent's id from the text of `/proc/ID/stat`, which starts with `ID (NAME) STATE PARENT`.
fn parent_id_in(stat: &str) -> Option<u32> {
    let (_, after_name) = stat.rsplit_once(')')?;
    after_name.split_whitespace().nth(1)?.parse().ok()
}

/// Lets the child outlive the terminal, and keeps it from holding our working directory in use.
pub fn detach(command: &mut Command) -> &mut Command {
    command.process_group(0).current_dir("/")
}

/// The command line that started this process.
fn same_command() -> Result<Command> {
    let mut command = Command::new(program_path()?);
    let mut arguments = env::args_os();
    command.arg0(arguments.next().unwrap_or_default()).args(arguments);
    Ok(command)
}
