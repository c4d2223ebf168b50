//! Follows the settings file as an editor saves it.

use std::{
    fs,
    path::PathBuf,
    sync::{Mutex, mpsc},
    thread,
    time::Duration,
};

use bevy::{
    prelude::*,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};

use super::TuningSystems;
use crate::{
    outcome::Notice,
    settings::{file, layers::Layers},
};

/// Polling sees a file that is replaced, created late or on a network share, all alike.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, watch_file.run_if(resource_exists::<SettingsPath>))
        .add_systems(Update, reload_file.run_if(resource_exists::<Changes>).in_set(TuningSystems::Edit));
}

/// Absent when there is no folder for settings.
#[derive(Resource, Clone)]
pub struct SettingsPath(pub PathBuf);

#[derive(Resource)]
struct Changes(Mutex<mpsc::Receiver<()>>);

fn watch_file(
    mut commands: Commands,
    path: Res<SettingsPath>,
    event_loop: Option<Res<EventLoopProxyWrapper>>,
) {
    let (sender, receiver) = mpsc::channel();
    commands.insert_resource(Changes(Mutex::new(receiver)));
    let (path, waker) = (path.0.clone(), event_loop.map(|proxy| (**proxy).clone()));
    let stamp = move || fs::metadata(&path).ok().map(|file| (file.len(), file.modified().ok()));
    let mut announced = stamp();
    thread::spawn(move || {
        let mut previous = announced;
        loop {
            thread::sleep(POLL_INTERVAL);
            let current = stamp();
            // Waiting for two looks to agree avoids reading a half-written file.
            if current == previous && current != announced {
                announced = current;
                if sender.send(()).is_err() {
                    return;
                }
                // A paused app sleeps until something wakes it.
                waker.iter().for_each(|waker| _ = waker.send_event(WinitUserEvent::WakeUp));
            }
            previous = current;
        }
    });
}

fn reload_file(
    changes: Res<Changes>,
    path: Res<SettingsPath>,
    mut layers: ResMut<Layers>,
    mut notices: MessageWriter<Notice>,
) {
    if changes.0.lock().is_ok_and(|changes| changes.try_iter().count() > 0) {
        match file::load(&path.0) {
            Ok(overrides) if overrides == layers.file => {}
            Ok(overrides) => {
                layers.reload(overrides);
                notices.write(Notice::feedback("Settings reloaded"));
            }
            Err(cause) => _ = notices.write(Notice::problem(&cause)),
        }
    }
}
