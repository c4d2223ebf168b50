//! A look, a font or a picture that is dropped on the window takes effect. winit has no drops on Wayland.

use std::path::Path;

use bevy::prelude::*;

use super::panel::Panel;
use crate::{
    config::{change::Change, looks::Looks},
    control::{ControlSystems, Request, notice::Notice, pending_sets},
    settings::extensions::{FONT_EXTENSIONS, has_extension},
};

/// Refused as fonts, with advice.
const UNUSABLE_FONT_EXTENSIONS: [&str; 7] = ["woff", "woff2", "bdf", "pcf", "psf", "fon", "otb"];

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
        let (name, value) = (setting_for(path).to_owned(), path.to_string_lossy().into_owned());
        if panel.is_some() {
            // As for a file that is browsed to: Save waits for it to load, and Cancel takes it back.
            commands.write_message(Request::Change(Change::Draft { name, value }));
            continue;
        }
        commands.queue(move |world: &mut World| {
            pending_sets::add(vec![(name, value)], world, |outcome, world| {
                _ = world.write_message_batch(outcome.err().map(Notice::problem))
            });
        });
    }
}

/// Anything without a font's extension is tried as a picture, whose format is told by its content.
fn setting_for(path: &Path) -> &'static str {
    let is_font = has_extension(path, &FONT_EXTENSIONS) || has_extension(path, &UNUSABLE_FONT_EXTENSIONS);
    if is_font { "font" } else { "picture" }
}
