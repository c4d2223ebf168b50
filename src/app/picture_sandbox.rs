//! Decodes a picture in a process of its own.
//!
//! A small SVG can ask for hours of work or gigabytes of memory in too many ways to foresee, and a decoder
//! may panic on a damaged file. A process can be stopped at any point, and all its memory comes back.

use std::{
    io::{self, Read, Write},
    process::{self, ChildStdin, ChildStdout, Stdio},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail};
use cpu_time::ProcessTime;
use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::DiskFiles;
use crate::{
    content::{files::Files, loader::Overtaken, picture::Decoded},
    platform,
};

/// The program's hidden command that calls [`serve`].
pub const COMMAND: &str = "decode-picture";
const SVG_LIMITS: Limits = Limits { time: Duration::from_secs(4), mebibytes: 512 };
/// The limits for every other format, which allow for the largest progressive JPEG.
const OTHER_LIMITS: Limits = Limits { time: Duration::from_secs(30), mebibytes: 768 };
const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// An SVG's references between masks, patterns and filters recurse, so the stack is far larger than usual.
const DECODER_STACK_BYTES: usize = 256 << 20;

struct Limits {
    /// Processor time, so that a busy machine refuses no more pictures than an idle machine.
    time: Duration,
    mebibytes: usize,
}

/// The first line of the child's output, as JSON. The pixels follow that line.
#[derive(Serialize, Deserialize)]
enum Answer {
    Picture { width: u32, height: u32, warning: Option<String> },
    Refused(String),
}

/// The parent's side: has a child process decode `bytes`, and ends the child early if `overtaken` is set.
pub(super) fn decode(bytes: &[u8], overtaken: &Overtaken) -> Result<Decoded> {
    let mut command = platform::own_program()?;
    command.arg(COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().context("cannot start the process that reads pictures")?;
    let (input, output) = child.stdin.take().zip(child.stdout.take()).context("it has no pipes")?;
    let answer = thread::scope(|scope| -> io::Result<Option<Vec<u8>>> {
        let (sender, receiver) = crossbeam_channel::bounded::<io::Result<Vec<u8>>>(1);
        scope.spawn(move || sender.send(send_and_receive(bytes, input, output)));
        let answer = loop {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok(received) => break received.ok(),
                Err(error) if error.is_timeout() && !overtaken.is_set() => {}
                Err(_) => break None,
            }
        };
        // The child has answered, crashed or been overtaken. Ending it also unblocks the thread above.
        child.kill()?;
        child.wait()?;
        Ok(answer)
    })?;
    read_answer(&answer.unwrap_or_default())
}

/// Sends the file to the child, and returns all that the child writes back.
fn send_and_receive(bytes: &[u8], mut input: ChildStdin, mut output: ChildStdout) -> io::Result<Vec<u8>> {
    input.write_all(bytes)?;
    // Closing the pipe tells the child that the file is complete.
    drop(input);
    let mut answer = Vec::new();
    output.read_to_end(&mut answer)?;
    Ok(answer)
}

fn read_answer(answer: &[u8]) -> Result<Decoded> {
    let crashed = || anyhow!("it is damaged, or too complex to draw");
    let line_end = answer.iter().position(|&byte| byte == b'\n').ok_or_else(crashed)?;
    match serde_json::from_slice(&answer[..line_end]).map_err(|_| crashed())? {
        Answer::Refused(cause) => bail!(cause),
        Answer::Picture { width, height, warning } => {
            let image =
                RgbaImage::from_raw(width, height, answer[line_end + 1..].to_vec()).ok_or_else(crashed)?;
            Ok(Decoded { image, warning })
        }
    }
}

/// The child's side: takes a file on standard input, and answers on standard output.
pub fn serve() -> Result<()> {
    // A panic is the file's fault, and deserves no dialog or core dump.
    std::panic::set_hook(Box::new(|_| process::exit(1)));
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let limits = if image::guess_format(&bytes).is_ok() { OTHER_LIMITS } else { SVG_LIMITS };

    let (sender, receiver) = crossbeam_channel::bounded(1);
    let decoder = thread::Builder::new().stack_size(DECODER_STACK_BYTES);
    decoder.spawn(move || sender.send(DiskFiles::InProcess.decode_picture(&bytes, &Overtaken::default())))?;
    let decoded = loop {
        if let Ok(decoded) = receiver.recv_timeout(POLL_INTERVAL) {
            break decoded;
        }
        if let Some(limit) = limits.first_exceeded()? {
            break Err(anyhow!("drawing it takes more than the limit of {limit}; save it as a PNG"));
        }
    };

    let (answer, pixels) = match decoded {
        Ok(Decoded { image, warning }) => {
            (Answer::Picture { width: image.width(), height: image.height(), warning }, image.into_raw())
        }
        Err(cause) => (Answer::Refused(format!("{cause:#}")), Vec::new()),
    };
    let mut output = io::stdout().lock();
    writeln!(output, "{}", serde_json::to_string(&answer)?)?;
    output.write_all(&pixels)?;
    Ok(output.flush()?)
}

impl Limits {
    /// Describes the first limit that this process has exceeded, if any.
    fn first_exceeded(&self) -> Result<Option<String>> {
        if ProcessTime::try_now()?.as_duration() > self.time {
            return Ok(Some(format!("{} seconds", self.time.as_secs())));
        }
        let is_too_large =
            memory_stats::memory_stats().is_some_and(|used| used.physical_mem > self.mebibytes << 20);
        Ok(is_too_large.then(|| format!("{} MiB of memory", self.mebibytes)))
    }
}
