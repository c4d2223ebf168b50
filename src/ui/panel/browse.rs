//! The control for a setting that names a file: a text field, and the system's file dialog.

use std::time::{Duration, Instant};

use bevy::{
    ecs::system::NonSendMarker,
    prelude::*,
    ui_widgets::{Activate, observe},
    window::PrimaryWindow,
    winit::WINIT_WINDOWS,
};
use rfd::FileDialog;

use super::{
    Edit,
    controls::{Parent, narrow_button, row_of},
    text_field,
};
use crate::{
    control::{background::Background, notice::Notice},
    settings::{
        Setting,
        extensions::{FONT_EXTENSIONS, PICTURE_EXTENSIONS},
        kind::Kind,
    },
    ui::theme::{self, Tone},
};

/// rfd's `FileDialog::pick_file` returns `None` both for Cancel and when no dialog could open. Nobody
/// cancels faster than this, so a quicker `None` means that no dialog opened.
const QUICKEST_CANCEL: Duration = Duration::from_millis(250);
const NO_DIALOG: &str =
    "No file dialog opened. Paste the file's path instead, or install xdg-desktop-portal or zenity.";

#[derive(Resource)]
struct DialogIsOpen;

pub fn spawn(stack: &mut Parent, setting: &'static Setting) {
    let browse =
        move |_: On<Activate>, mut commands: Commands| commands.run_system_cached_with(open_dialog, setting);
    let clear = move |_: On<Activate>, mut commands: Commands| commands.trigger(Edit(setting, String::new()));
    stack.spawn((
        row_of(4.0),
        children![
            text_field::for_setting(setting),
            (narrow_button("Browse", 68.0), observe(browse)),
            (narrow_button("None", 48.0), observe(clear)),
        ],
    ));
    stack.spawn(theme::sized_text("Or drop a file on the window", Tone::Muted, theme::SMALL_TEXT_SIZE));
}

fn open_dialog(
    In(setting): In<&'static Setting>,
    mut commands: Commands,
    window: Single<Entity, With<PrimaryWindow>>,
    background: Res<Background>,
    is_open: Option<Res<DialogIsOpen>>,
    _main_thread: NonSendMarker,
) {
    if is_open.is_some() {
        return;
    }
    commands.insert_resource(DialogIsOpen);
    let extensions: &[&str] =
        if matches!(setting.kind, Kind::Font) { &FONT_EXTENSIONS } else { &PICTURE_EXTENSIONS };
    // Linux's dialogs match extensions case-sensitively, and cameras write them in capitals.
    let extensions: Vec<String> =
        extensions.iter().flat_map(|lower| [(*lower).into(), lower.to_uppercase()]).collect();
    let dialog = FileDialog::new()
        .set_title(setting.label.text)
        .add_filter(setting.label.text, &extensions)
        .add_filter("All files", &["*"]);
    // Without a parent, the dialog could open behind a full-screen window.
    let dialog = WINIT_WINDOWS.with_borrow(|windows| match windows.get_window(*window) {
        Some(native) => dialog.set_parent(&**native),
        None => dialog,
    });
    let opened = Instant::now();
    background.run(
        move || (dialog.pick_file(), opened.elapsed()),
        move |(path, time_open), world| {
            world.remove_resource::<DialogIsOpen>();
            match path {
                Some(path) => world.trigger(Edit(setting, path.to_string_lossy().into())),
                None if time_open < QUICKEST_CANCEL => {
                    world.write_message(Notice::problem(NO_DIALOG));
                }
                None => {}
            }
        },
    );
}
