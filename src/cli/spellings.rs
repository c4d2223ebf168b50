//! Rewrites arguments, as screensaver hosts and people spell them, into the spelling that clap knows.

use std::{ffi::OsString, path::Path};

use crate::{
    export::format::Format,
    settings::{Setting, kind::Kind, spelling::parse_switch},
};

pub fn standardise(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if let Some(SaverCommand { replaced, words }) = windows_saver_command(&arguments) {
        arguments.splice(1..1 + replaced, words.into_iter().map(OsString::from));
    }
    let mut standard: Vec<OsString> = Vec::new();
    let mut rest = arguments.into_iter().peekable();
    while let Some(argument) = rest.next() {
        let text = argument.to_str().unwrap_or_default();
        let next = rest.peek().and_then(|next| next.to_str()).unwrap_or_default();
        let rewritten = if matches!(text, "-root" | "-window-id") {
            // XScreenSaver writes these flags with one dash.
            format!("-{text}")
        } else if let Some(name) = text.strip_prefix("--no-")
            && is_switch(name)
        {
            format!("--{name}=false")
        } else if text.strip_prefix("--").is_some_and(is_switch)
            && let Some(on) = parse_switch(next)
        {
            // clap takes a switch's value only after `=`, so the next word is joined to the flag.
            rest.next();
            format!("{text}={on}")
        } else if text.starts_with('-') && !text.contains('=') && Format::of(Path::new(text)).is_ok() {
            // clap would take a file name such as `-rain.mp4` for flags.
            format!("./{text}")
        } else {
            standard.push(argument);
            continue;
        };
        standard.push(rewritten.into());
    }
    standard
}

fn is_switch(name: &str) -> bool {
    Setting::find(name).is_ok_and(|setting| matches!(setting.kind, Kind::Switch))
}

/// A command from Windows to a screensaver, in our own spelling.
struct SaverCommand {
    /// How many arguments after the program's name `words` replace.
    replaced: usize,
    words: Vec<String>,
}

/// Recognises the arguments that Windows passes to a `.scr` file: `/s`, `/c`, `/p` or `/a`, perhaps with a
/// window's number after a colon or a space.
fn windows_saver_command(arguments: &[OsString]) -> Option<SaverCommand> {
    let settings = || vec!["settings".into(), "--then-quit".into()];
    let (program, arguments) = arguments.split_first()?;
    let Some(first) = arguments.first() else {
        // A `.scr` file that is run with no arguments shows its settings.
        let is_scr = Path::new(program).extension()?.eq_ignore_ascii_case("scr");
        return is_scr.then(|| SaverCommand { replaced: 0, words: settings() });
    };
    let first = first.to_str()?;
    let (letter, after_letter) = first.strip_prefix(['/', '-'])?.split_at_checked(1)?;
    let next = arguments.get(1).and_then(|next| next.to_str()).filter(|next| !next.starts_with('-'));
    let (replaced, window) = match (after_letter, next) {
        ("", Some(next)) => (2, next),
        _ => (1, after_letter.strip_prefix(':').unwrap_or(after_letter)),
    };
    // Windows passes only a window's number. `-c my.toml` and `-s 7` are a person's guesses at other flags.
    let takes_window = first.starts_with('/') || !letter.eq_ignore_ascii_case("s");
    let is_number = window.bytes().all(|byte| byte.is_ascii_digit());
    let is_from_windows = window.is_empty() || (takes_window && is_number);
    if !is_from_windows {
        return None;
    }
    let words = match letter.to_lowercase().as_str() {
        "s" => vec!["screensaver".into()],
        "c" => settings(),
        "p" => vec!["--window-id".into(), window.into()],
        "a" => vec!["nothing".into()],
        _ => return None,
    };
    Some(SaverCommand { replaced, words })
}
