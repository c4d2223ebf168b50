//! Control from other programs of the same user. A connection carries one call and its reply, as lines of JSON.
//! A `set` may be slow, so it is first acknowledged with [`Reply::Taken`].

mod answer;
pub mod client;
mod endpoint;
pub mod server;

use std::{
    io::{BufRead, Read, Write},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use strum::{Display, EnumString};

pub use answer::RemotePlugin;

use crate::{config::change::MirroredDraft, settings::overrides::Overrides};

/// What crosses the socket, as one line of JSON.
trait JsonLine: Serialize + DeserializeOwned {
    const MOST_KIB: u64;
}

impl JsonLine for Call {
    const MOST_KIB: u64 = 64;
}

impl JsonLine for Reply {
    /// A status lists every mistake in the settings file, so it can be much longer than any call.
    const MOST_KIB: u64 = 64 << 10;
}

/// What a process is for. The order matters: a call with no target goes to the first role that is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Wallpaper,
    Window,
    Saver,
    /// `screensaver --after`, which shows no rain itself.
    Watcher,
}

/// All that another program can ask.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Call {
    /// Pairs of a setting's name and its value. Either all of them apply, or none does.
    Set(Vec<(String, String)>),
    Get,
    Status,
    Pause(bool),
    /// Asks for the layers, so that the tray's panel can start from them.
    GetLayers,
    /// Shows the draft of the tray's panel.
    MirrorDraft(MirroredDraft),
    Quit,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The first reply to [`Call::Set`]. The final reply follows once all that the set names has loaded.
    Taken,
    /// The call was carried out. Holds any warnings.
    Done(Vec<String>),
    /// Each setting's name and its value.
    Settings(Vec<(String, String)>),
    Layers {
        path: Option<PathBuf>,
        flags: Overrides,
        edits: Overrides,
    },
    Status(Status),
    /// The idle watcher's status: how long the user must be away before it starts the saver.
    Waits(Duration),
    Refused(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Status {
    pub mode: Role,
    pub pid: u32,
    pub state: State,
    pub preset: String,
    /// The frame rate that the rain aims for, in frames a second.
    pub fps: f64,
    /// How many frames the rain has drawn since it started.
    pub frames: u64,
    pub surfaces: Vec<SurfaceStatus>,
    /// A rain that was started before an upgrade may not send this field.
    #[serde(default)]
    pub problems: Vec<String>,
}

#[derive(Clone, Copy, Debug, Display, Serialize, Deserialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum State {
    Raining,
    Paused,
    /// None of the rain's surfaces can be seen.
    Resting,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SurfaceStatus {
    pub width: i32,
    pub height: i32,
    pub visible: bool,
}

fn send<T: JsonLine>(mut stream: impl Write, message: &T) -> Result<()> {
    let line = serde_json::to_string(message)? + "\n";
    ensure!(line.len() as u64 <= T::MOST_KIB << 10, "it is over a request's limit of {} KiB", T::MOST_KIB);
    Ok(stream.write_all(line.as_bytes())?)
}

fn receive<T: JsonLine>(stream: impl BufRead) -> Result<T> {
    let mut line = Vec::new();
    Read::take(stream, T::MOST_KIB << 10).read_until(b'\n', &mut line)?;
    serde_json::from_slice(&line)
        .with_context(|| format!("what came is not one line of the expected JSON, up to {} KiB", T::MOST_KIB))
}
