//! Answers calls from the running app. One that changes anything becomes a [`Request`].

use std::sync::{Mutex, mpsc};

use anyhow::Result;
use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Call, Reply, Role, State, Status, SurfaceStatus, server::Server};
use crate::{
    content::Content,
    control::{ControlSystems, Request, apply::ContentError},
    platform::terminal::complain,
    rain::clock::RainClock,
    render::progress::Progress,
    settings::{SETTINGS, Settings, change::Change, layers::Layers},
    surface::{Surface, pacing::Pace, waker::Waker},
};

pub struct RemotePlugin(pub Role);

impl Plugin for RemotePlugin {
    fn build(&self, app: &mut App) {
        let role = self.0;
        app.add_systems(Startup, move |world: &mut World| listen(world, role))
            .add_systems(Update, answer_calls.in_set(ControlSystems::Ask));
    }
}

#[derive(Resource)]
struct Calls {
    role: Role,
    /// Each client has one at most, and the server limits the clients.
    waiting: Mutex<mpsc::Receiver<(Call, mpsc::Sender<Reply>)>>,
    _server: Server,
}

fn listen(world: &mut World, role: Role) {
    let ((calls, waiting), waker) = (mpsc::channel(), world.resource::<Waker>().clone());
    let relay = move |call| {
        let (sender, reply) = mpsc::channel();
        _ = calls.send((call, sender));
        waker.wake();
        reply.recv().unwrap_or(Reply::Refused("the rain is ending".into()))
    };
    match Server::start(role, relay) {
        Ok(server) => world.insert_resource(Calls { role, waiting: Mutex::new(waiting), _server: server }),
        Err(error) => complain(format_args!("scripts cannot control this rain: {error:#}")),
    }
}

#[derive(SystemParam)]
struct Rain<'w, 's> {
    layers: Res<'w, Layers>,
    settings: Res<'w, Settings>,
    content: ResMut<'w, Content>,
    content_error: Res<'w, ContentError>,
    clock: Res<'w, RainClock>,
    pace: Res<'w, Pace>,
    progress: Res<'w, Progress>,
    surfaces: Query<'w, 's, &'static Surface>,
    requests: MessageWriter<'w, Request>,
}

fn answer_calls(mut calls: If<ResMut<Calls>>, mut rain: Rain) {
    let role = calls.role;
    // Collected first, or quick clients could keep this frame from ending.
    let waiting: Vec<_> =
        calls.waiting.get_mut().map(|waiting| waiting.try_iter().collect()).unwrap_or_default();
    for (call, client) in waiting {
        _ = client.send(rain.answer(call, role).unwrap_or_else(|error| Reply::Refused(format!("{error:#}"))));
    }
}

impl Rain<'_, '_> {
    fn answer(&mut self, call: Call, role: Role) -> Result<Reply> {
        match call {
            Call::Get => {
                return Ok(Reply::Settings(
                    SETTINGS.iter().map(|setting| (setting.name(), (setting.get)(&self.settings))).collect(),
                ));
            }
            Call::Status => return Ok(Reply::Status(self.status(role))),
            Call::Set(values) => return self.set(values).map(Reply::Done),
            Call::Pause(is_paused) => self.requests.write(Request::SetPaused(is_paused)),
            Call::Quit => self.requests.write(Request::Quit),
        };
        Ok(Reply::Done(Vec::new()))
    }

    /// Tries the changes on a copy, so that the caller hears of any error. Returns the new warnings.
    fn set(&mut self, values: Vec<(String, String)>) -> Result<Vec<String>> {
        let changes: Vec<_> = values.into_iter().map(|(name, value)| Change::Set { name, value }).collect();
        let mut trial = self.layers.clone();
        changes.iter().try_for_each(|change| trial.apply(change).map(drop))?;
        let (wanted, mut warnings) = (trial.resolve(), self.content.warnings(&self.settings));
        match self.content.update(&wanted) {
            // Unless it was wrong already, and so is not the caller's doing.
            Err(error) if self.content_error.0 != Some(format!("{error:#}")) => return Err(error),
            _ => {
                warnings =
                    self.content.warnings(&wanted).into_iter().filter(|new| !warnings.contains(new)).collect()
            }
        }
        self.requests.write_batch(changes.into_iter().map(Request::Change));
        Ok(warnings)
    }

    fn status(&self, mode: Role) -> Status {
        let mut surfaces: Vec<_> = self.surfaces.iter().collect();
        surfaces.sort_by_key(|surface| surface.area.min.to_array());
        let state = match surfaces.iter().any(|surface| surface.is_visible) {
            _ if self.clock.paused => State::Paused,
            true => State::Raining,
            false => State::Resting,
        };
        let describe = |surface: &Surface| SurfaceStatus {
            width: surface.area.width(),
            height: surface.area.height(),
            visible: surface.is_visible,
        };
        Status {
            mode,
            pid: std::process::id(),
            state,
            preset: self.settings.preset.to_string(),
            fps: self.pace.fps,
            frames: self.progress.total_frames(),
            surfaces: surfaces.into_iter().map(describe).collect(),
        }
    }
}
