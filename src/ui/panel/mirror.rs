//! Links the tray's panel to the wallpaper, which is another process. The panel starts from the wallpaper's
//! layers, and sends it each change to the draft.

use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, bail};
use bevy::prelude::*;
use crossbeam_channel::Sender;

use crate::{
    config::{
        change::{Change, MirroredDraft},
        layers::Layers,
    },
    control::{
        ControlSystems,
        apply::Applied,
        remote::{Call, Reply, Role, client},
    },
    settings::overrides::Overrides,
};

pub fn plugin(app: &mut App) {
    let (sender, calls) = crossbeam_channel::unbounded();
    let thread = thread::spawn(move || {
        for next in &calls {
            // A slider may move faster than the wallpaper draws, so only the newest draft is sent.
            // A save is never skipped.
            if calls.is_empty() || matches!(next, Call::MirrorDraft(MirroredDraft { is_saved: true, .. })) {
                // The wallpaper may have been switched off meanwhile.
                call(next).ok();
            }
        }
    });
    app.insert_resource(Mirror(Some(MirrorThread { sender, thread })))
        .add_systems(Update, send_draft.run_if(resource_changed::<Layers>).after(ControlSystems::Apply));
}

/// `None` only while it is being dropped.
#[derive(Resource)]
struct Mirror(Option<MirrorThread>);

/// The thread that makes the calls to the wallpaper, and the channel to that thread.
struct MirrorThread {
    sender: Sender<Call>,
    thread: JoinHandle<()>,
}

/// Save ends the program, so this waits until the last call has reached the wallpaper.
impl Drop for Mirror {
    fn drop(&mut self) {
        if let Some(MirrorThread { sender, thread }) = self.0.take() {
            // Closing the channel ends the thread's loop.
            drop(sender);
            thread.join().ok();
        }
    }
}

/// The panel's draft, as it was when [`send_draft`] last ran.
#[derive(Clone, Default)]
struct DraftSnapshot {
    draft: Overrides,
    is_reset: bool,
}

/// Fetches the wallpaper's layers. Edits that are not part of the look, such as a script's title or
/// message, are left out, so that Save does not keep them.
pub fn fetch_wallpaper_layers() -> Result<Layers> {
    let Reply::Layers { path, flags, mut edits } = call(Call::GetLayers)? else {
        bail!("the wallpaper is of another version")
    };
    edits.remove_where(|setting| !setting.group.is_look());
    let mut layers = Layers::new(path, flags);
    // Reload before adding the edits, since a reload drops the edits that the file also sets.
    // Start-up reports any error in the file.
    layers.reload().ok();
    Ok(Layers { edits, ..layers })
}

fn call(call: Call) -> Result<Reply> {
    client::call(Some(client::find(Role::Wallpaper).context("no wallpaper is running")?), call)
}

fn send_draft(
    mirror: Res<Mirror>,
    layers: Res<Layers>,
    mut applied: MessageReader<Applied>,
    mut last: Local<DraftSnapshot>,
) {
    let is_saved = applied.read().filter(|applied| applied.0 == Change::Save).count() > 0;
    let current = DraftSnapshot { draft: layers.draft.clone(), is_reset: layers.draft_is_reset };
    let previous = std::mem::replace(&mut *last, current.clone());
    // Saving empties the draft, so a save sends the draft as it was just before.
    let DraftSnapshot { draft, is_reset } = if is_saved { previous } else { current };
    if let Some(MirrorThread { sender, .. }) = &mirror.0 {
        sender.send(Call::MirrorDraft(MirroredDraft { draft, is_reset, is_saved })).ok();
    }
}
