//! Advice for the slips that clap's nearest match does not help with.

use std::path::Path;

use clap::error::{ContextKind, ContextValue};

use crate::export::format::Format;

pub fn add_tip(mut error: clap::Error) -> clap::Error {
    let word = |kind| error.get(kind).map(ToString::to_string);
    let tip =
        match (word(ContextKind::InvalidSubcommand).as_deref(), word(ContextKind::InvalidArg).as_deref()) {
            (Some(verb @ ("install" | "uninstall")), _) => format!("try `matrix-rain screensaver {verb}`"),
            (Some(name), _) if Format::of(Path::new(name)).is_ok() => {
                "to write a file, put `render` before its name".into()
            }
            (Some(_), _) if word(ContextKind::SuggestedSubcommand).is_none() => {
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
            _ => return error,
        };
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    error
}
