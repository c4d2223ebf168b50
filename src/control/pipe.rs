//! `--message -`: lines from standard input.

use std::{
    collections::VecDeque,
    io::{self, BufRead, Read},
    thread,
    time::Duration,
};

use anyhow::{Result, ensure};
use bevy::prelude::*;

use super::{Request, background::Background};
use crate::{
    settings::text::{MAX_MESSAGE_CHARS, plain_lines},
    writing::message_cycle::SWEEP_SECONDS,
};

/// How many bytes of a line are read. The rest of a longer line is dropped.
const MOST_LINE_BYTES: u64 = 4096;
/// When more lines than this are waiting, the oldest are dropped.
const MOST_WAITING_LINES: usize = 2;
/// How long a line stays on screen after the rain has written it, if another line is waiting.
const LEAST_HOLD: Duration = Duration::from_millis(1500);
/// An export refuses more input than this, since a pipe may never end.
const MOST_EXPORT_BYTES: u64 = 64 << 20;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, follow_input);
}

/// Starts two threads: one reads lines as fast as they come, and one shows them slowly enough to be read.
fn follow_input(world: &World) {
    let background = world.resource::<Background>().clone();
    let (sender, receiver) = crossbeam_channel::bounded::<String>(MOST_WAITING_LINES);
    let discarder = receiver.clone();
    thread::spawn(move || {
        for line in lines_of(io::stdin().lock()) {
            if sender.is_full() {
                // Drops the oldest line.
                // The other thread may have just emptied the queue, which does as well.
                discarder.try_recv().ok();
            }
            sender.send(line).ok();
        }
    });
    thread::spawn(move || {
        while let Ok(line) = receiver.recv() {
            let is_app_running = background.request(Request::ShowPipedLine(line));
            if !is_app_running {
                break;
            }
            thread::sleep(Duration::from_secs_f32(SWEEP_SECONDS) + LEAST_HOLD);
        }
    });
}

/// Reads all of `input`, for an export. Returns as many of its last lines as a message can hold.
pub fn read_message(input: impl BufRead) -> Result<String> {
    let mut input = input.take(MOST_EXPORT_BYTES + 1);
    // Decoding is the slow part, so only the last lines are kept and decoded. A message cannot hold more
    // lines than characters.
    let mut last_lines: VecDeque<Vec<u8>> = VecDeque::new();
    let mut bytes: Vec<u8> = Vec::new();
    while read_line(&mut input, &mut bytes) {
        if !bytes.trim_ascii().is_empty() {
            // The buffer of the line that is dropped is reused for the next line.
            let spare = if last_lines.len() == MAX_MESSAGE_CHARS { last_lines.pop_front() } else { None };
            last_lines.push_back(std::mem::replace(&mut bytes, spare.unwrap_or_default()));
        }
    }
    ensure!(input.limit() > 0, "the pipe has sent more than the limit of 64 MiB; end it, as with `head`");

    let lines: Vec<String> = last_lines.iter().filter_map(|bytes| plain_text(bytes)).collect();
    Ok(last_lines_that_fit(&lines).join("\n"))
}

fn last_lines_that_fit(lines: &[String]) -> &[String] {
    let mut characters = 0;
    for (index, line) in lines.iter().enumerate().rev() {
        // Each line is counted with a line break. The last line has none, so the limit is one higher.
        characters += line.chars().count() + 1;
        if characters > MAX_MESSAGE_CHARS + 1 {
            return &lines[index + 1..];
        }
    }
    lines
}

/// The plain text of each line of `input` that is not blank.
fn lines_of(mut input: impl BufRead) -> impl Iterator<Item = String> {
    let mut bytes = Vec::new();
    std::iter::from_fn(move || {
        while read_line(&mut input, &mut bytes) {
            if let Some(text) = plain_text(&bytes) {
                return Some(text);
            }
        }
        None
    })
}

/// Reads the next line into `bytes`, and skips any part beyond [`MOST_LINE_BYTES`]. Returns false at the end
/// of the input.
fn read_line(input: &mut impl BufRead, bytes: &mut Vec<u8>) -> bool {
    bytes.clear();
    let has_line = input.take(MOST_LINE_BYTES).read_until(b'\n', bytes).is_ok_and(|count| count > 0);
    has_line && (bytes.ends_with(b"\n") || input.skip_until(b'\n').is_ok())
}

/// The line without escape sequences or control characters, cut to a message's limit.
/// `None` if nothing is left.
fn plain_text(line: &[u8]) -> Option<String> {
    let (decoded, _, _) = encoding_rs::UTF_8.decode(line);
    let text = plain_lines(&decoded).join(" ");
    if text.is_empty() {
        return None;
    }
    Some(text.chars().take(MAX_MESSAGE_CHARS).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_export_takes_the_last_lines_of_a_long_pipe_and_refuses_an_endless_one() {
        let numbers: String = (1..=400_000).map(|number| format!("{number}\n\n")).collect();
        let message = read_message(numbers.as_bytes()).unwrap();
        assert!(message.starts_with("399930\n") && message.ends_with("\n400000"), "{message}");
        let endless = read_message(io::BufReader::new(io::repeat(b'y')));
        assert!(endless.unwrap_err().to_string().contains("64 MiB"));
    }

    #[test]
    fn lines_come_plain_and_short() {
        let input = format!("\u{feff}hi\r\n\n\x1b[1;31mred\x1b[0m  alert\x07\n{}\nlast", "x".repeat(100_000));
        assert_eq!(
            lines_of(input.as_bytes()).collect::<Vec<_>>(),
            ["hi", "red alert", &"x".repeat(500), "last"]
        );
    }
}
