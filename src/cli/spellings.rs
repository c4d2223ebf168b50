//! Rewrites the ways that screensaver hosts and people spell arguments into the one clap knows.

use std::{ffi::OsString, path::Path};

use crate::{
    export::format::Format,
    settings::{Setting, kind::Kind, spelling::switch_word},
};

pub fn standardise(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if let Some((used, words)) = windows_saver_command(&arguments) {
        arguments.splice(1..1 + used, words.into_iter().map(OsString::from));
    }
    let mut standard: Vec<OsString> = Vec::new();
    let mut rest = arguments.into_iter().peekable();
    while let Some(argument) = rest.next() {
        let text = argument.to_str().unwrap_or_default();
        let next = rest.peek().and_then(|next| next.to_str()).unwrap_or_default();
        let rewritten = if matches!(text, "-root" | "-window-id") {
            format!("-{text}")
        } else if let Some(name) = text.strip_prefix("--no-").filter(|name| is_switch(name)) {
            format!("--{name}=false")
        } else if let Some(on) = switch_word(next).filter(|_| text.strip_prefix("--").is_some_and(is_switch))
        {
            rest.next();
            format!("{text}={on}")
        } else if text.starts_with('-') && !text.contains('=') && Format::of(Path::new(text)).is_ok() {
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

/// The `.scr` protocol. Returns how many arguments it took, and what they mean.
fn windows_saver_command(arguments: &[OsString]) -> Option<(usize, Vec<String>)> {
    let settings = || vec!["settings".into(), "--then-quit".into()];
    let (program, arguments) = arguments.split_first()?;
    let Some(first) = arguments.first() else {
        return Path::new(program).extension()?.eq_ignore_ascii_case("scr").then(|| (0, settings()));
    };
    let first = first.to_str()?;
    let (letter, joined) = first.strip_prefix(['/', '-'])?.split_at_checked(1)?;
    let next = arguments.get(1).and_then(|next| next.to_str()).filter(|next| !next.starts_with('-'));
    let (used, window) = match (joined, next) {
        ("", Some(next)) => (2, next),
        _ => (1, joined.strip_prefix(':').unwrap_or(joined)),
    };
    // Windows passes only a window's number. `-c my.toml` and `-s 7` are guesses at other flags.
    let takes_window = first.starts_with('/') || !letter.eq_ignore_ascii_case("s");
    let is_window = window.is_empty() || (takes_window && window.bytes().all(|byte| byte.is_ascii_digit()));
    if !is_window {
        return None;
    }
    let words = match letter.to_lowercase().as_str() {
        "s" => vec!["screensaver".into()],
        "c" => settings(),
        "p" => vec!["--window-id".into(), window.into()],
        "a" => vec!["nothing".into()],
        _ => return None,
    };
    Some((used, words))
}
