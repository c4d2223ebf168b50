//! A flag for each setting.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint, error::ErrorKind};

use crate::settings::{SETTINGS, Setting, kind::Kind, overrides::Overrides};

#[derive(Debug)]
pub struct Flags(pub Overrides);

impl Args for Flags {
    fn augment_args(command: Command) -> Command {
        command.args(SETTINGS.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

fn flag(setting: &'static Setting) -> Arg {
    let default = setting.default_value();
    let help = match setting.kind {
        Kind::Switch if default == "true" => {
            format!("{} [on unless --no-{}]", setting.help(), setting.name())
        }
        Kind::Switch | Kind::Message | Kind::File => setting.help().into(),
        kind => format!("{} [{}; default: {default}]", setting.help(), kind.describe()),
    };
    let flag = Arg::new(setting.name())
        .long(setting.name())
        .global(true)
        .action(ArgAction::Set)
        .help(help)
        .help_heading(setting.group.to_string())
        .value_parser(move |text: &str| {
            setting.parse_typed(text, ".".as_ref()).map_err(|cause| format!("{cause:#}"))
        });
    match setting.kind {
        Kind::Number(range) => flag.value_name(range.unit.placeholder()).allow_negative_numbers(true),
        Kind::Switch => {
            flag.value_name("BOOL").num_args(0..=1).require_equals(true).default_missing_value("true")
        }
        Kind::Choice(_) | Kind::Look => flag.value_name("NAME"),
        Kind::Palette | Kind::Paint | Kind::Solid => flag.value_name("COLOR"),
        Kind::Glyphs => flag.value_name("SET"),
        Kind::Message => flag.value_name("TEXT"),
        Kind::File => flag.value_name("FILE").value_hint(ValueHint::FilePath),
    }
}

impl FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self(Overrides::default());
        flags.update_from_arg_matches(matches)?;
        Ok(flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for setting in SETTINGS {
            if let Some(text) = matches.get_one::<String>(&setting.name()) {
                self.0
                    .set(setting, text)
                    .map_err(|cause| clap::Error::raw(ErrorKind::InvalidValue, cause))?;
            }
        }
        Ok(())
    }
}
