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

/// The rest of a longer line is dropped.
const MOST_LINE_BYTES: u64 = 4096;
/// When more lines than this are waiting, the oldest are dropped.
const MOST_WAITING: usize = 2;
/// How long a line stays to be read, once it is written, if another is waiting.
const LEAST_HOLD: Duration = Duration::from_millis(1500);
/// An export refuses more than this, since its input may never end.
const MOST_EXPORT_BYTES: u64 = 64 << 20;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, follow_input);
}

fn follow_input(world: &World) {
    let (sender, waiting) = crossbeam_channel::bounded(MOST_WAITING);
    let (background, oldest) = (world.resource::<Background>().clone(), waiting.clone());
    thread::spawn(move || {
        for line in lines_of(io::stdin().lock()) {
            if sender.is_full() {
                _ = oldest.try_recv();
            }
            _ = sender.send(line);
        }
    });
    thread::spawn(move || {
        while waiting.recv().is_ok_and(|line| background.request(Request::ShowPipedLine(line))) {
            thread::sleep(Duration::from_secs_f32(SWEEP_SECONDS) + LEAST_HOLD);
        }
    });
}

/// For an export: as many of the last lines as a message can hold.
pub fn read_message(input: impl BufRead) -> Result<String> {
    let mut input = input.take(MOST_EXPORT_BYTES + 1);
    // Only the last lines are decoded, which is the slow part. No message has room for more than these.
    let (mut last, mut bytes) = (VecDeque::new(), Vec::new());
    while read_line(&mut input, &mut bytes) {
        if !bytes.trim_ascii().is_empty() {
            let spare = if last.len() == MAX_MESSAGE_CHARS { last.pop_front() } else { None };
            last.push_back(std::mem::replace(&mut bytes, spare.unwrap_or_default()));
        }
    }
    ensure!(input.limit() > 0, "the pipe has sent more than the limit of 64 MiB; end it, as with `head`");

    let lines: Vec<String> = last.iter().filter_map(|bytes| words_in(bytes)).collect();
    let mut length = 0;
    let fitting = lines.iter().rev().take_while(|line| {
        length += line.chars().count() + 1;
        length <= MAX_MESSAGE_CHARS + 1
    });
    Ok(lines[lines.len() - fitting.count()..].join("\n"))
}

/// Each line that has any words.
fn lines_of(mut input: impl BufRead) -> impl Iterator<Item = String> {
    let mut bytes = Vec::new();
    std::iter::from_fn(move || read_line(&mut input, &mut bytes).then(|| words_in(&bytes))).flatten()
}

/// Puts the start of the next line in `bytes`. Returns false at the end of the input.
fn read_line(input: &mut impl BufRead, bytes: &mut Vec<u8>) -> bool {
    bytes.clear();
    let has_line = input.take(MOST_LINE_BYTES).read_until(b'\n', bytes).is_ok_and(|count| count > 0);
    has_line && (bytes.ends_with(b"\n") || input.skip_until(b'\n').is_ok())
}

/// Plain, and cut to a message's limit.
fn words_in(line: &[u8]) -> Option<String> {
    let words = plain_lines(&encoding_rs::UTF_8.decode(line).0).join(" ");
    (!words.is_empty()).then(|| words.chars().take(MAX_MESSAGE_CHARS).collect())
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
