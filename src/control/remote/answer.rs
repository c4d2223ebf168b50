//! Answers calls from the running app. One that changes anything becomes a [`Request`].

use std::sync::mpsc;

use bevy::prelude::*;

use super::{Call, Reply, Role, State, Status, SurfaceStatus, server::Server};
use crate::{
    config::{change::Change, layers::Layers},
    control::{Request, background::Background, pending_sets, problems::Problems},
    platform::terminal::complain,
    rain::clock::RainClock,
    render::progress::Progress,
    settings::{SETTINGS, Settings},
    surface::{Surface, pacing::Pace},
};

pub struct RemotePlugin(pub Role);

impl Plugin for RemotePlugin {
    fn build(&self, app: &mut App) {
        let role = self.0;
        app.add_systems(Startup, move |world: &mut World| listen(world, role));
    }
}

#[derive(Resource)]
struct Listening {
    _server: Server,
}

fn listen(world: &mut World, role: Role) {
    let background = world.resource::<Background>().clone();
    let relay = move |call| {
        let (client, reply) = mpsc::channel();
        background.deliver(move |world| answer(call, role, client, world));
        reply.recv().unwrap_or(Reply::Refused("the rain is ending".into()))
    };
    match Server::start(role, relay) {
        Ok(server) => world.insert_resource(Listening { _server: server }),
        Err(error) => complain(format_args!("scripts cannot control this rain: {error:#}")),
    }
}

fn answer(call: Call, role: Role, client: mpsc::Sender<Reply>, world: &mut World) {
    let mut request = |request| {
        world.write_message(request);
        Reply::Done(Vec::new())
    };
    let reply = match call {
        Call::Pause(is_paused) => request(Request::SetPaused(is_paused)),
        Call::Quit => request(Request::Quit),
        Call::MirrorDraft(draft) => request(Request::Change(Change::MirrorDraft(draft))),
        Call::Get => {
            let settings = world.resource::<Settings>();
            Reply::Settings(
                SETTINGS.iter().map(|setting| (setting.name(), (setting.get)(settings))).collect(),
            )
        }
        Call::GetLayers => {
            let layers = world.resource::<Layers>();
            Reply::Layers {
                path: layers.path.clone(),
                flags: layers.flags.clone(),
                edits: layers.edits.clone(),
            }
        }
        Call::Status => Reply::Status(status(role, world)),
        Call::Set(values) => {
            return pending_sets::add(values, world, move |outcome, _| {
                _ = client.send(outcome.map_or_else(Reply::Refused, Reply::Done));
            });
        }
    };
    _ = client.send(reply);
}

fn status(mode: Role, world: &mut World) -> Status {
    let mut surfaces: Vec<_> = world.query::<&Surface>().iter(world).collect();
    surfaces.sort_by_key(|surface| surface.area.min.to_array());
    let state = match surfaces.iter().any(|surface| surface.is_visible) {
        _ if world.resource::<RainClock>().paused => State::Paused,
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
        preset: world.resource::<Settings>().preset.to_string(),
        fps: world.resource::<Pace>().fps,
        frames: world.resource::<Progress>().total_frames(),
        surfaces: surfaces.into_iter().map(describe).collect(),
        problems: world.resource::<Problems>().0.clone(),
    }
}
