//! Applies a look, font or picture file that is dropped on the window. winit reports no drops on Wayland.

use std::path::Path;

use bevy::prelude::*;

use super::panel::Panel;
use crate::{
    config::{change::Change, looks::Looks},
    control::{ControlSystems, Request, notice::Notice, pending_sets},
    settings::extensions::{FONT_EXTENSIONS, has_extension},
};

/// Font formats that we cannot read. They still go to the `font` setting, which refuses them with advice.
const UNUSABLE_FONT_EXTENSIONS: [&str; 7] = ["woff", "woff2", "bdf", "pcf", "psf", "fon", "otb"];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, apply_dropped_files.in_set(ControlSystems::Ask));
}

fn apply_dropped_files(
    mut commands: Commands,
    mut drops: MessageReader<FileDragAndDrop>,
    panel: Option<Res<Panel>>,
) {
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf: path, .. } = drop else { continue };
        if Looks::name_of(path).is_some() {
            commands.write_message(Request::Change(Change::ImportLook {
                path: path.clone(),
                as_draft: panel.is_some(),
            }));
            continue;
        }
        let name = setting_for(path).to_owned();
        let value = path.to_string_lossy().into_owned();
        if panel.is_some() {
            // The file joins the draft, as with Browse: Save waits for it to load, and Cancel takes it back.
            commands.write_message(Request::Change(Change::Draft { name, value }));
            continue;
        }
        commands.queue(move |world: &mut World| {
            pending_sets::add(vec![(name, value)], world, |outcome, world| {
                if let Err(reason) = outcome {
                    world.write_message(Notice::problem(reason));
                }
            });
        });
    }
}

/// Any file without a font's extension is tried as a picture, since pictures are recognized by content.
fn setting_for(path: &Path) -> &'static str {
    let is_font = has_extension(path, &FONT_EXTENSIONS) || has_extension(path, &UNUSABLE_FONT_EXTENSIONS);
    if is_font { "font" } else { "picture" }
}
