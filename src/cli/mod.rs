//! The command line.

mod commands;
mod documents;
mod flags;
mod info;
mod remote;
mod resolve;
mod spellings;
mod tips;
mod values;

use std::{ffi::OsString, path::PathBuf, process::ExitCode, time::Duration};

use bevy::math::UVec2;
use clap::{Parser, Subcommand};

use crate::platform::{self, terminal};

const EXAMPLES: &str = "\
Examples:
  matrix-rain                              Full screen; ? lists the keys, Esc quits
  matrix-rain --windowed --color amber
  matrix-rain --preset film --message \"Wake up, Neo\"
  matrix-rain render rain.mp4 --loop

Every setting is also a key in the settings file. Switch one off with --no-NAME or --NAME=false.";

/// The falling code of The Matrix, in real 3D: a desktop app, a screensaver, a wallpaper and a video source
#[derive(Parser, Debug)]
#[command(name = "matrix-rain", bin_name = "matrix-rain", version, after_help = EXAMPLES, max_term_width = 100, args_override_self = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Size of the window or the export, in pixels: WxH, 720p, 1080p, 1440p, 4k or 8k
    #[arg(long, global = true, value_name = "WxH", value_parser = values::size)]
    pub size: Option<UVec2>,
    /// The same seed gives the same rain [default: random, or 1 for bench]
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// The settings file to use; render and bench read none without it
    #[arg(long, global = true, value_name = "FILE", value_parser = values::absolute_path())]
    config: Option<PathBuf>,
    /// Draws as an XScreenSaver hack: in $XSCREENSAVER_WINDOW, or else on the root window
    #[arg(long)]
    root: bool,
    /// Draws inside another program's window, until that closes
    #[arg(long, value_name = "ID", value_parser = values::window_id)]
    window_id: Option<u64>,
    /// Runs the whole engine in every frame; worth trying before you report a fault
    #[arg(long, global = true)]
    no_power_saving: bool,
    /// Rehearses a driver reset this often
    #[arg(long, hide = true, global = true, value_name = "SECONDS", value_parser = values::seconds)]
    pub lose_gpu_every: Option<Duration>,
    #[command(flatten)]
    settings: flags::Flags,
}

#[derive(Subcommand, Debug)]
pub enum Command {
    /// Opens the settings panel in a window
    Settings {
        /// Quits when the panel closes
        #[arg(long)]
        then_quit: bool,
        /// What the tray's Settings runs
        #[arg(long, hide = true)]
        for_wallpaper: bool,
    },
    /// Writes a picture or a video; needs no display
    Render(RenderArgs),
    /// Covers every monitor until a key is pressed or the mouse moves
    Screensaver {
        /// First waits until nobody has been there for this long, and does so again each time
        #[arg(long, global = true, value_name = "MINUTES", value_parser = values::minutes)]
        after: Option<Duration>,
        #[command(subcommand)]
        command: Option<Setup>,
    },
    /// Rains behind the windows, on every monitor
    Wallpaper {
        #[command(subcommand)]
        command: Option<Setup>,
    },
    #[command(flatten)]
    Remote(remote::RemoteCommand),
    /// Lists the built-in looks and your own
    Looks,
    /// Finds, shows or resets the settings file
    Config {
        #[command(subcommand)]
        command: ConfigCommand,
    },
    /// Measures what a frame costs, off screen
    Bench {
        /// Prints the figures as JSON
        #[arg(long)]
        json: bool,
        /// How many frames to measure, paced at --fps (60 unless set)
        #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
        frames: u32,
        /// Measures the wallpaper, which has no UI and runs at 30 frames a second, and not the app
        #[arg(long)]
        wallpaper: bool,
    },
    /// Prints the version, GPUs, monitors and settings path, for bug reports
    Info,
    /// Prints the licenses of the program, its font and its libraries
    #[command(alias = "licences")]
    Licenses,
    /// Prints a man page, shell completions or another file for packaging
    Generate { document: documents::Document },
    /// What the program runs to read a picture safely
    #[command(hide = true, name = crate::app::picture_sandbox::COMMAND)]
    DecodePicture,
    /// What Windows' obsolete /a asks for
    #[command(hide = true)]
    Nothing,
}

#[derive(clap::Args, Debug)]
pub struct RenderArgs {
    /// A .png, numbered ones (frames/%05d.png), .mp4, .webm, .mov (ProRes) or .gif
    #[arg(value_parser = values::path())]
    pub out: PathBuf,
    /// The moment to start from
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = values::seconds, allow_negative_numbers = true)]
    pub at: Duration,
    /// Length of the video, as in 90, 1:30 or 5m [default: 10, 30 with --loop, 2 with --stinger]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, allow_negative_numbers = true)]
    pub duration: Option<Duration>,
    /// Makes the frame after the last exactly the first
    #[arg(long = "loop")]
    pub looped: bool,
    /// Ends in black: the rain leaves over this long
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, allow_negative_numbers = true)]
    pub outro: Option<Duration>,
    /// Makes a transition with alpha: clear, then opaque, then clear. Prints the moment to cut
    #[arg(long)]
    pub stinger: bool,
    /// Makes the background transparent (PNG, WebM and ProRes)
    #[arg(long)]
    pub alpha: bool,
    /// Replaces files that exist
    #[arg(long)]
    pub force: bool,
    /// For the panel: prints the share that is done, and stops when standard input closes
    #[arg(long, hide = true)]
    pub supervised: bool,
}

#[derive(Subcommand, Clone, Copy, Debug)]
pub enum Setup {
    /// Sets it up for this user, with the saved settings
    Install,
    /// Undoes install
    Uninstall,
}

#[derive(Subcommand, Clone, Copy, Debug)]
pub enum ConfigCommand {
    /// Prints where the file is
    Path,
    /// Prints the settings in force, as a commented file
    Show,
    /// Goes back to the defaults, keeping the old file as a backup
    Reset,
}

pub fn parse(arguments: Vec<OsString>) -> Result<Cli, clap::Error> {
    Cli::try_parse_from(spellings::standardise(arguments)).map_err(tips::add_tip)
}

pub fn main() -> ExitCode {
    platform::prepare();
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let parsed = parse(arguments.clone());
    let is_saver = match &parsed {
        Ok(cli) => {
            cli.root
                || cli.window_id.is_some()
                || matches!(cli.command, Some(Command::Screensaver { command: None, .. }))
        }
        Err(_) => looks_like_screensaver(arguments),
    };
    if is_saver {
        terminal::forbid_dialogs();
    }
    let cli = parsed.unwrap_or_else(|usage| {
        if usage.use_stderr() {
            terminal::alert(&usage.to_string());
        }
        usage.exit()
    });
    // Bevy panics when a system library is missing or a driver misbehaves, so a panic needs a
    // readable report.
    std::panic::set_hook(Box::new(|panic| {
        terminal::report_fatal(&format!(
            "{panic}\nThis is unexpected. Please report it, with the output of `matrix-rain info`."
        ));
    }));
    commands::run(&cli).unwrap_or_else(|error| {
        terminal::report_fatal(&format!("{error:#}"));
        ExitCode::FAILURE
    })
}

/// A screensaver host wants no dialog even for a command line that does not parse, so this goes by its bare words.
fn looks_like_screensaver(arguments: Vec<OsString>) -> bool {
    let words = spellings::standardise(arguments);
    let has =
        |wanted: &str| words.iter().any(|word| word.to_string_lossy().split('=').next() == Some(wanted));
    let is_saver = has("screensaver") || has("--window-id");
    let is_setup = has("install") || has("uninstall");
    is_saver && !is_setup
}
