//! `--message -`: lines from standard input.

use std::{
    io::{self, BufRead, Read},
    thread,
    time::Duration,
};

use bevy::prelude::*;

use super::{Request, background::Background};
use crate::{
    settings::text::{MAX_MESSAGE_CHARS, plain_lines},
    writing::playlist::SWEEP_SECONDS,
};

/// The rest of a longer line is dropped.
const MOST_LINE_BYTES: u64 = 4096;
/// When more lines than this are waiting, the oldest are dropped.
const MOST_WAITING: usize = 2;
/// How long a line stays to be read, once it is written, if another is waiting.
const LEAST_HOLD: Duration = Duration::from_millis(1500);
/// An export reads no more than this, since its input may never end.
const MOST_EXPORT_BYTES: u64 = 1 << 20;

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
        while waiting.recv().is_ok_and(|line| background.request(Request::Spell(line))) {
            thread::sleep(Duration::from_secs_f32(SWEEP_SECONDS) + LEAST_HOLD);
        }
    });
}

/// For an export: as many of the last lines as a message can hold.
pub fn read_message() -> String {
    let lines: Vec<String> = lines_of(io::stdin().lock().take(MOST_EXPORT_BYTES)).collect();
    let mut length = 0;
    let fitting = lines.iter().rev().take_while(|line| {
        length += line.chars().count() + 1;
        length <= MAX_MESSAGE_CHARS + 1
    });
    lines[lines.len() - fitting.count()..].join("\n")
}

/// Each line that has any words, cut to a message's limit.
fn lines_of(mut input: impl BufRead) -> impl Iterator<Item = String> {
    let read = move || {
        let mut bytes = Vec::new();
        input.by_ref().take(MOST_LINE_BYTES).read_until(b'\n', &mut bytes).ok().filter(|&count| count > 0)?;
        if bytes.last() != Some(&b'\n') {
            input.skip_until(b'\n').ok()?;
        }
        Some(
            plain_lines(&encoding_rs::UTF_8.decode(&bytes).0)
                .join(" ")
                .chars()
                .take(MAX_MESSAGE_CHARS)
                .collect::<String>(),
        )
    };
    std::iter::from_fn(read).filter(|line| !line.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_come_plain_and_short() {
        let input = format!("\u{feff}hi\r\n\n\x1b[1;31mred\x1b[0m  alert\x07\n{}\nlast", "x".repeat(100_000));
        assert_eq!(
            lines_of(input.as_bytes()).collect::<Vec<_>>(),
            ["hi", "red alert", &"x".repeat(500), "last"]
        );
    }
}
