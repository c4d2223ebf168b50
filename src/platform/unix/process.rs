//! Replacing this process in place, and stepping out from under an idle daemon.

use std::{
    convert::Infallible,
    env, fs,
    io::{self, Write},
    os::unix::process::{CommandExt, parent_id},
    path::PathBuf,
    process::{Command, ExitCode, Stdio},
    sync::LazyLock,
};

use anyhow::Result;

use crate::platform::{DETACHED_VARIABLE, NOTE_VARIABLE};

/// A daemon runs its command through a shell, and perhaps a script and a wrapper.
const ANCESTORS_CHECKED: usize = 4;

/// Read early, since after an upgrade the link leads to a file that has been deleted.
static PROGRAM: LazyLock<Option<PathBuf>> = LazyLock::new(|| env::current_exe().ok());

pub fn program_path() -> io::Result<PathBuf> {
    PROGRAM.clone().ok_or_else(|| io::Error::other("cannot find this program's own file"))
}

/// `exec` keeps the process that a host watches, so none has to stand by.
pub fn supervise() -> Result<Option<ExitCode>> {
    LazyLock::force(&PROGRAM);
    Ok(None)
}

/// Starts the program afresh with the same arguments, and leaves it `note`.
pub fn restart(note: &[u8]) -> Result<Infallible> {
    let mut file = tempfile::Builder::new().prefix("matrix-rain-").tempfile()?;
    file.write_all(note)?;
    Err(same_command()?.env(NOTE_VARIABLE, file.path()).exec().into())
}

/// What the process before this one left, if there was one.
/// `swayidle -w` waits for each command, so its later lock would wait for us. Under swayidle, this
/// starts a copy that nobody waits for, and returns true.
pub fn leave_idle_daemon() -> Result<bool> {
    let stat = |id: u32| fs::read_to_string(format!("/proc/{id}/stat")).ok();
    let parent_of = |line: &String| stat(line.rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()?);
    let mut ancestors = std::iter::successors(stat(parent_id()), parent_of).take(ANCESTORS_CHECKED);
    let must_leave =
        env::var_os(DETACHED_VARIABLE).is_none() && ancestors.any(|line| line.contains("(swayidle)"));
    if must_leave {
        same_command()?.env(DETACHED_VARIABLE, "1").stdin(Stdio::null()).spawn()?;
    }
    Ok(must_leave)
}

/// Lets it outlive the terminal, and keeps no folder in use.
pub fn detach(command: &mut Command) -> &mut Command {
    command.process_group(0).current_dir("/")
}

fn same_command() -> Result<Command> {
    let mut command = Command::new(program_path()?);
    let mut arguments = env::args_os();
    command.arg0(arguments.next().unwrap_or_default()).args(arguments);
    Ok(command)
}
