//! A flag for each setting.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint, error::ErrorKind};

use crate::settings::{SETTINGS, Setting, glyph_set::GlyphSet, kind::Kind, overrides::Overrides};

#[derive(Debug)]
pub struct Flags {
    /// The settings that were given on the command line.
    pub values: Overrides,
    /// Whether `--message -` was given, which takes messages from standard input.
    pub reads_pipe: bool,
}

impl Args for Flags {
    fn augment_args(command: Command) -> Command {
        command.args(SETTINGS.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

fn flag(setting: &'static Setting) -> Arg {
    let flag = Arg::new(setting.name())
        .long(setting.name())
        .global(true)
        .action(ArgAction::Set)
        .help(help_for(setting))
        .help_heading(setting.group.to_string())
        .value_parser(move |text: &str| {
            let value = setting.parse_typed(text, ".".as_ref()).map_err(|cause| format!("{cause:#}"))?;
            refuse_misspelt_glyph_set(setting, value)
        });
    match setting.kind {
        Kind::Number(range) => flag.value_name(range.unit.placeholder()).allow_negative_numbers(true),
        Kind::Switch => {
            flag.value_name("BOOL").num_args(0..=1).require_equals(true).default_missing_value("true")
        }
        Kind::Choice(_) | Kind::Look => flag.value_name("NAME"),
        Kind::Palette | Kind::Paint | Kind::Solid | Kind::Tint => flag.value_name("COLOR"),
        Kind::Glyphs => flag.value_name("SET"),
        Kind::Message | Kind::Title => flag.value_name("TEXT"),
        Kind::Countdown => flag.value_name("WHEN"),
        Kind::Font => flag.value_name("FONT").value_hint(ValueHint::FilePath),
        Kind::File => flag.value_name("FILE").value_hint(ValueHint::FilePath),
    }
}

fn help_for(setting: &'static Setting) -> String {
    let default = setting.default_value();
    match setting.kind {
        Kind::Switch if default == "true" => {
            format!("{} [on unless --no-{}]", setting.help(), setting.name())
        }
        Kind::Message => format!("{}; - takes them from a pipe", setting.help()),
        Kind::Switch | Kind::Title | Kind::Countdown | Kind::File | Kind::Font => setting.help().into(),
        kind => format!("{} [{}; default: {default}]", setting.help(), kind.describe()),
    }
}

/// Returns `value`, unless it looks like a misspelt name of a glyph set. In a settings file that mistake is
/// only a warning, since a file that was saved with it must still open.
pub(super) fn refuse_misspelt_glyph_set(setting: &Setting, value: String) -> Result<String, String> {
    if let Some(set) = glyph_set_in(setting, &value)
        && let Some(advice) = set.likely_mistake()
    {
        return Err(advice);
    }
    Ok(value)
}

/// What to tell someone who has just typed this value, if it may not do what they expect.
pub(super) fn note_on(setting: &Setting, value: &str) -> Option<String> {
    glyph_set_in(setting, value)?.note_on_words()
}

fn glyph_set_in(setting: &Setting, value: &str) -> Option<GlyphSet> {
    match setting.kind {
        Kind::Glyphs => value.parse().ok(),
        _ => None,
    }
}

impl FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self { values: Overrides::default(), reads_pipe: false };
        flags.update_from_arg_matches(matches)?;
        Ok(flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for setting in SETTINGS {
            if let Some(text) = matches.get_one::<String>(&setting.name()) {
                let is_pipe = matches!(setting.kind, Kind::Message) && text == "-";
                self.reads_pipe |= is_pipe;
                self.values
                    .set(setting, if is_pipe { "" } else { text })
                    .map_err(|cause| clap::Error::raw(ErrorKind::InvalidValue, cause))?;
            }
        }
        Ok(())
    }
}
