//! The panel that the tray opens starts from the wallpaper's look, and shows each change on the wallpaper.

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
            // A slider may move faster than the wallpaper draws.
            if calls.is_empty() || matches!(next, Call::MirrorDraft(MirroredDraft { is_saved: true, .. })) {
                // It may have been switched off meanwhile.
                _ = call(next);
            }
        }
    });
    app.insert_resource(Mirror(Some((sender, thread))))
        .add_systems(Update, send_draft.run_if(resource_changed::<Layers>).after(ControlSystems::Apply));
}

#[derive(Resource)]
struct Mirror(Option<(Sender<Call>, JoinHandle<()>)>);

/// The program ends with Save, which has to reach the wallpaper first.
impl Drop for Mirror {
    fn drop(&mut self) {
        _ = self.0.take().map(|(_, thread)| thread).map(JoinHandle::join);
    }
}

/// A script's title or message is left out, so that Save does not keep it.
pub fn wallpapers_layers() -> Result<Layers> {
    let Reply::Layers { path, flags, mut edits } = call(Call::GetLayers)? else {
        bail!("the wallpaper is of another version")
    };
    edits.remove_where(|setting| !setting.group.is_look());
    let mut layers = Layers::new(path, flags);
    // Before the edits, or it would drop those that the file also sets. Start-up reports any error.
    _ = layers.reload();
    Ok(Layers { edits, ..layers })
}

fn call(call: Call) -> Result<Reply> {
    client::call(Some(client::find(Role::Wallpaper).context("no wallpaper is running")?), call)
}

fn send_draft(
    mirror: Res<Mirror>,
    layers: Res<Layers>,
    mut applied: MessageReader<Applied>,
    mut last: Local<(Overrides, bool)>,
) {
    let is_saved = applied.read().filter(|applied| applied.0 == Change::Save).count() > 0;
    // Saving has emptied the draft.
    let before = std::mem::replace(&mut *last, (layers.draft.clone(), layers.draft_is_reset));
    let (draft, is_reset) = if is_saved { before } else { last.clone() };
    mirror.0.iter().for_each(|(calls, _)| {
        _ = calls.send(Call::MirrorDraft(MirroredDraft { draft: draft.clone(), is_reset, is_saved }))
    });
}
