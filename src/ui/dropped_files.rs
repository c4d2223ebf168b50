//! A look, a font or a picture that is dropped on the window takes effect. winit has no drops on Wayland.

use std::path::Path;

use bevy::prelude::*;

use super::panel::Panel;
use crate::{
    control::{ControlSystems, Request, load::request_if_usable, notice::Notice},
    settings::{change::Change, looks::Looks},
};

pub(super) const FONT_EXTENSIONS: [&str; 4] = ["ttf", "otf", "ttc", "otc"];
/// Refused as fonts, with advice.
const WEB_FONT_EXTENSIONS: [&str; 2] = ["woff", "woff2"];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, take_drops.in_set(ControlSystems::Ask));
}

fn take_drops(mut commands: Commands, mut drops: MessageReader<FileDragAndDrop>, panel: Option<Res<Panel>>) {
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf: path, .. } = drop else { continue };
        if Looks::name_of(path).is_some() {
            commands.write_message(Request::Change(Change::ImportLook {
                path: path.clone(),
                as_draft: panel.is_some(),
            }));
            continue;
        }
        let change = change_for(path, panel.is_some());
        if panel.is_some() {
            // As for a file that is browsed to: Save waits for it to load, and Cancel takes it back.
            commands.write_message(Request::Change(change));
            continue;
        }
        commands.queue(move |world: &mut World| {
            request_if_usable(vec![change], world, |outcome, world| {
                _ = world.write_message_batch(outcome.err().map(Notice::problem))
            });
        });
    }
}

/// Anything without a font's extension is tried as a picture, whose format is told by its content.
fn change_for(path: &Path, as_draft: bool) -> Change {
    let extension = path.extension().unwrap_or_default();
    let is_font =
        FONT_EXTENSIONS.iter().chain(&WEB_FONT_EXTENSIONS).any(|known| extension.eq_ignore_ascii_case(known));
    let (name, value) = (if is_font { "font" } else { "picture" }.into(), path.to_string_lossy().into());
    if as_draft { Change::Draft { name, value } } else { Change::Set { name, value } }
}
