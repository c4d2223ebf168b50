//! Answers other programs' calls inside the running app. A call that changes anything becomes a [`Request`]
//! or a pending set.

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

/// Holds the server, so that its socket's file is removed when the app ends.
#[derive(Resource)]
struct Listening {
    _server: Server,
}

fn listen(world: &mut World, role: Role) {
    let background = world.resource::<Background>().clone();
    // Runs on a connection's thread: hands the call to the app, and waits for the reply.
    let relay = move |call| {
        let (reply_sender, reply_receiver) = mpsc::channel();
        background.deliver(move |world| answer(call, role, reply_sender, world));
        reply_receiver.recv().unwrap_or(Reply::Refused("the rain is ending".into()))
    };
    match Server::start(role, relay) {
        Ok(server) => world.insert_resource(Listening { _server: server }),
        Err(error) => complain(format_args!("scripts cannot control this rain: {error:#}")),
    }
}

/// Sends the reply to `call`. A failure to send is ignored, since it means that nobody is waiting.
fn answer(call: Call, role: Role, reply_sender: mpsc::Sender<Reply>, world: &mut World) {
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
            // The reply is sent later, once the set has been carried out or refused.
            pending_sets::add(values, world, move |outcome, _| {
                let reply = match outcome {
                    Ok(warnings) => Reply::Done(warnings),
                    Err(reason) => Reply::Refused(reason),
                };
                reply_sender.send(reply).ok();
            });
            return;
        }
    };
    reply_sender.send(reply).ok();
}

fn status(role: Role, world: &mut World) -> Status {
    let mut surfaces: Vec<_> = world.query::<&Surface>().iter(world).collect();
    surfaces.sort_by_key(|surface| surface.area.min.to_array());
    let state = if world.resource::<RainClock>().paused {
        State::Paused
    } else if surfaces.iter().any(|surface| surface.is_visible) {
        State::Raining
    } else {
        State::Resting
    };
    let describe = |surface: &Surface| SurfaceStatus {
        width: surface.area.width(),
        height: surface.area.height(),
        visible: surface.is_visible,
    };
    Status {
        mode: role,
        pid: std::process::id(),
        state,
        preset: world.resource::<Settings>().preset.to_string(),
        fps: world.resource::<Pace>().fps,
        frames: world.resource::<Progress>().total_frames(),
        surfaces: surfaces.into_iter().map(describe).collect(),
        problems: world.resource::<Problems>().0.clone(),
    }
}
