//! Advice for command-line mistakes where clap's own suggestion of a similar name does not help.

use std::path::Path;

use clap::error::{ContextKind, ContextValue};

use crate::export::format::Format;

pub fn add_tip(mut error: clap::Error) -> clap::Error {
    if let Some(tip) = tip_for(&error) {
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn tip_for(error: &clap::Error) -> Option<String> {
    let context = |kind| error.get(kind).map(ToString::to_string);
    let invalid_subcommand = context(ContextKind::InvalidSubcommand);
    let invalid_argument = context(ContextKind::InvalidArg);
    let tip = match (invalid_subcommand.as_deref(), invalid_argument.as_deref()) {
        (Some(verb @ ("install" | "uninstall")), _) => format!("try `matrix-rain screensaver {verb}`"),
        (Some(name), _) if Format::of(Path::new(name)).is_ok() => {
            "to write a file, put `render` before its name".into()
        }
        (Some(_), _) if context(ContextKind::SuggestedSubcommand).is_none() => {
            "text with spaces needs quotes, as in --message \"Wake up\"".into()
        }
        (_, Some("--fullscreen" | "--full-screen")) => {
            "that is the default; --no-windowed overrides a saved setting".into()
        }
        (_, Some(short)) if short.len() == 2 => match short.to_lowercase().as_str() {
            "-a" => "flags are written in full: --alpha or --at".into(),
            "-c" => "flags are written in full: --config, --color or --clock".into(),
            "-p" => "flags are written in full: --preset, --picture or --particles".into(),
            "-s" => "flags are written in full: --size, --speed or --seed".into(),
            _ => "a value that starts with a dash needs =, as in --title=-LIVE-".into(),
        },
        _ => return None,
    };
    Some(tip)
}
