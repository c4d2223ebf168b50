//! The commands that act on a running rain.

use anyhow::{Context, Error, Result, bail, ensure};
use clap::{Args, Subcommand};

use super::flags::{note_on, refuse_misspelt_glyph_set};
use crate::{
    control::remote::{
        Call, Reply, Status,
        client::{self, Target},
    },
    platform::terminal::complain,
    settings::Setting,
};

#[derive(Subcommand, Debug)]
pub enum RemoteCommand {
    /// Changes settings of the running rain, without saving them
    Set {
        #[command(flatten)]
        to: To,
        /// Each setting's name, and then its value
        #[arg(value_name = "KEY VALUE", required = true, allow_hyphen_values = true)]
        words: Vec<String>,
    },
    /// Prints one setting of the running rain, or all
    Get {
        #[command(flatten)]
        to: To,
        key: Option<String>,
    },
    /// Prints what the running rain is doing
    Status {
        #[command(flatten)]
        to: To,
        /// Prints it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Freezes the running rain
    Pause(To),
    /// Undoes pause
    Resume(To),
    /// Ends the running rain
    Quit(To),
}

#[derive(Args, Debug)]
pub struct To {
    /// wallpaper, window, saver, watcher, or a process id [default: the wallpaper, or else the newest window]
    #[arg(long = "to", value_name = "WHICH")]
    target: Option<Target>,
}

/// Sends the command to the running rain, and returns the text to print.
pub fn run(command: &RemoteCommand) -> Result<String> {
    let mut wanted_setting = None;
    let mut as_json = false;
    let (to, call) = match command {
        RemoteCommand::Set { to, words } => {
            let values = words.chunks(2).map(parse_pair).collect::<Result<Vec<_>>>()?;
            (to, Call::Set(values))
        }
        RemoteCommand::Get { to, key } => {
            wanted_setting = key.as_deref().map(Setting::find).transpose()?;
            (to, Call::Get)
        }
        RemoteCommand::Status { to, json } => {
            as_json = *json;
            (to, Call::Status)
        }
        RemoteCommand::Pause(to) => (to, Call::Pause(true)),
        RemoteCommand::Resume(to) => (to, Call::Pause(false)),
        RemoteCommand::Quit(to) => (to, Call::Quit),
    };
    let reply = client::call(to.target, call)?;
    output_of(reply, wanted_setting, as_json)
}

/// The text to print for a reply. `wanted_setting` is the one setting that `get` asked for, if it named one.
fn output_of(reply: Reply, wanted_setting: Option<&'static Setting>, as_json: bool) -> Result<String> {
    Ok(match (reply, wanted_setting) {
        (Reply::Done(warnings), _) => {
            for warning in warnings {
                complain(warning);
            }
            String::new()
        }
        (Reply::Settings(values), Some(setting)) => {
            let found = values.into_iter().find(|(name, _)| *name == setting.name());
            let (_, value) = found.context("the running rain is too old to have it")?;
            value
        }
        (Reply::Settings(values), None) => {
            values.iter().map(|(name, value)| format!("{name} {}\n", value.replace('\n', r"\n"))).collect()
        }
        (Reply::Status(status), _) if as_json => serde_json::to_string(&status)?,
        (Reply::Status(status), _) => describe(&status),
        (Reply::Waits(wait), _) if as_json => {
            serde_json::json!({ "mode": "watcher", "after": wait.as_secs_f64() / 60.0 }).to_string()
        }
        (Reply::Waits(wait), _) => {
            format!("The watcher starts the saver after {} minutes", wait.as_secs_f64() / 60.0)
        }
        (reply, _) => bail!("the running rain gave an unexpected answer: {reply:?}"),
    })
}

/// Checks one name and value of `set` in the way that a flag is checked. A path is made absolute here, since
/// it is relative to the caller's folder and not the rain's.
fn parse_pair(pair: &[String]) -> Result<(String, String)> {
    ensure!(
        !pair[0].starts_with("--to"),
        "put --to before the settings, as in `set --to window color amber`"
    );
    let setting = Setting::find(&pair[0])?;
    let text = pair
        .get(1)
        .with_context(|| format!("{} needs a value, as in `set color amber speed 2`", setting.name()))?;
    let value = setting.parse_typed(text, ".".as_ref()).with_context(|| setting.name())?;
    let value = refuse_misspelt_glyph_set(setting, value).map_err(Error::msg)?;
    if let Some(note) = note_on(setting, &value) {
        complain(note);
    }
    Ok((setting.name(), value))
}

fn describe(status: &Status) -> String {
    let Status { mode, pid, state, preset, fps, frames, surfaces, problems } = status;
    let mut text =
        format!("The {mode} (process {pid}) is {state}: {preset}, {fps:.0} fps, {frames} frames drawn");
    for surface in surfaces {
        text += &format!(
            "\n{}x{}, {}",
            surface.width,
            surface.height,
            if surface.visible { "in sight" } else { "hidden" }
        );
    }
    for problem in problems {
        text += &format!("\nProblem: {problem}");
    }
    text
}
