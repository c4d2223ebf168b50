//! F12 saves the window to the user's pictures folder.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};
use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    window::RequestRedraw,
};

use super::UpdateOverlays;
use crate::{
    control::{Request, background::Background, notice::Notice},
    platform::{
        media::{MediaFolder, png_bytes},
        scratch::Scratch,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(UpdateOverlays, take_screenshot);
}

fn take_screenshot(
    mut commands: Commands,
    mut requests: MessageReader<Request>,
    pending: Query<(), With<Screenshot>>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if requests.read().filter(|request| **request == Request::Screenshot).count() > 0 {
        commands.spawn(Screenshot::primary_window()).observe(save_and_report);
    }
    // The capture takes several frames, which must run even while the rain is paused.
    if !pending.is_empty() {
        redraw.write(RequestRedraw);
    }
}

fn save_and_report(captured: On<ScreenshotCaptured>, background: Res<Background>) {
    let image = captured.image.clone();
    background.run(
        move || save(image),
        |saved, world| {
            world.write_message(match saved.context("cannot save the screenshot") {
                Ok(path) => Notice::news(format!("Saved {}", path.display())),
                Err(cause) => Notice::from_error(&cause),
            });
        },
    );
}

fn save(image: Image) -> Result<PathBuf> {
    let path = MediaFolder::Pictures.new_path("png")?;
    let folder = path.parent().context("it has no folder")?;
    let scratch = Scratch::new_in(folder).with_context(|| folder.display().to_string())?;
    let temporary = tempfile::TempPath::try_from_path(scratch.path().join("screenshot"))?;
    fs::write(&temporary, png_bytes(&image.try_into_dynamic()?.into_rgb8().into())?)?;
    temporary.persist_noclobber(&path)?;
    Ok(path)
}
