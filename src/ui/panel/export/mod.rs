//! The Export page: a picture or a loop of the look that is on screen.

mod job;

use bevy::{
    prelude::*,
    ui_widgets::{Activate, observe},
};

use super::{
    controls::{Lit, Parent, button, column, row_of, show},
    row::labelled,
    status::Help,
};
use crate::{
    control::background::Background,
    platform,
    ui::theme::{self, Tone},
};
pub use job::Export;
use job::{ExportKind, ExportSize};

const SIZES: [(&str, ExportSize); 6] = [
    ("This window", ExportSize::Window),
    ("720p", ExportSize::Fixed(UVec2::new(1280, 720))),
    ("1080p", ExportSize::Fixed(UVec2::new(1920, 1080))),
    ("4K", ExportSize::Fixed(UVec2::new(3840, 2160))),
    ("Phone", ExportSize::Fixed(UVec2::new(1080, 1920))),
    ("Square", ExportSize::Fixed(UVec2::new(1080, 1080))),
];
const LOOP_SECONDS: [u32; 4] = [5, 10, 30, 60];

/// A node on the Export page that [`refresh`] keeps up to date.
#[derive(Component, Clone, Copy, PartialEq)]
pub enum ExportPart {
    Kind(ExportKind),
    Size(ExportSize),
    Seconds(u32),
    LengthRow,
    FfmpegAdvice,
    StartOrCancel,
    ProgressTrack,
    ProgressBar,
    ShowFolder,
}

pub fn spawn(page: &mut Parent) {
    page.commands().run_system_cached(look_for_ffmpeg);
    let kind_help = Help("A picture is a PNG. A loop is an MP4 whose end runs into its start");
    labelled(page, "Make", kind_help, spawn_kinds);
    let size_help = Help("Phone is 1080x1920, and Square is 1080x1080");
    labelled(page, "Size", size_help, spawn_sizes);
    let length_help = Help("A loop is made longer if its message needs more time");
    labelled(page, "Length", (ExportPart::LengthRow, length_help), spawn_lengths);
    let export_help =
        Help("It goes to your Pictures or Videos folder, and carries on if you close this panel");
    labelled(page, "", export_help, spawn_actions);
}

fn spawn_kinds(stack: &mut Parent) {
    stack.spawn(row_of(4.0)).with_children(|line| {
        line.spawn(part_button("A picture".into(), ExportPart::Kind(ExportKind::Picture)));
        line.spawn(part_button("A video loop".into(), ExportPart::Kind(ExportKind::Loop)));
    });
    let advice =
        format!("Video needs ffmpeg. {}, and then start Matrix Rain again.", platform::FFMPEG_ADVICE);
    stack.spawn((ExportPart::FfmpegAdvice, theme::sized_text(advice, Tone::Muted, theme::SMALL_TEXT_SIZE)));
}

fn spawn_sizes(stack: &mut Parent) {
    for sizes in SIZES.chunks(3) {
        stack.spawn(row_of(4.0)).with_children(|line| {
            for &(label, size) in sizes {
                line.spawn(part_button(label.into(), ExportPart::Size(size)));
            }
        });
    }
}

fn spawn_lengths(stack: &mut Parent) {
    stack.spawn(row_of(4.0)).with_children(|line| {
        for seconds in LOOP_SECONDS {
            line.spawn(part_button(format!("{seconds} s"), ExportPart::Seconds(seconds)));
        }
    });
}

fn spawn_actions(stack: &mut Parent) {
    stack.spawn((
        Node { margin: UiRect::top(px(8)), ..row_of(4.0) },
        children![
            part_button("Export".into(), ExportPart::StartOrCancel),
            part_button("Open the folder".into(), ExportPart::ShowFolder),
        ],
    ));
    let track =
        Node { height: px(8), margin: UiRect::top(px(8)), border_radius: BorderRadius::MAX, ..column(0.0) };
    let bar = Node { height: percent(100), border_radius: BorderRadius::MAX, ..default() };
    stack.spawn((
        ExportPart::ProgressTrack,
        track,
        theme::fill(Tone::Line),
        children![(ExportPart::ProgressBar, bar, theme::fill(Tone::Accent))],
    ));
}

fn part_button(label: String, part: ExportPart) -> impl Bundle {
    (button(label), part, observe(press))
}

fn look_for_ffmpeg(background: Res<Background>) {
    let has_ffmpeg =
        || platform::ffmpeg().arg("-version").output().is_ok_and(|output| output.status.success());
    background.run(has_ffmpeg, |has_ffmpeg, world| {
        let mut export = world.resource_mut::<Export>();
        export.lacks_ffmpeg = !has_ffmpeg;
        if !has_ffmpeg {
            export.kind = ExportKind::Picture;
        }
    });
}

fn press(press: On<Activate>, parts: Query<&ExportPart>, mut export: ResMut<Export>, mut commands: Commands) {
    match parts.get(press.entity) {
        Ok(&ExportPart::Kind(kind)) => export.kind = kind,
        Ok(&ExportPart::Size(size)) => export.size = size,
        Ok(&ExportPart::Seconds(seconds)) => export.seconds = seconds,
        Ok(ExportPart::StartOrCancel) if export.progress().is_some() => export.cancel(),
        Ok(ExportPart::StartOrCancel) => commands.run_system_cached(job::start),
        Ok(ExportPart::ShowFolder) => commands.run_system_cached(job::show_folder),
        _ => {}
    }
}

pub fn refresh(
    mut parts: Query<(&ExportPart, &mut Node, Option<(&mut Lit, &Children)>)>,
    mut labels: Query<&mut Text>,
    export: Res<Export>,
) {
    let progress = export.progress();
    for (&part, mut node, button) in &mut parts {
        let (is_shown, is_lit) = match part {
            ExportPart::Kind(kind) => {
                (kind == ExportKind::Picture || !export.lacks_ffmpeg, kind == export.kind)
            }
            ExportPart::Size(size) => (true, size == export.size),
            ExportPart::Seconds(seconds) => (true, seconds == export.seconds),
            ExportPart::LengthRow => (export.kind == ExportKind::Loop, false),
            ExportPart::FfmpegAdvice => (export.lacks_ffmpeg, false),
            ExportPart::StartOrCancel => (true, progress.is_none()),
            ExportPart::ProgressTrack | ExportPart::ProgressBar => (progress.is_some(), false),
            ExportPart::ShowFolder => (export.last_file.is_some(), false),
        };
        if part == ExportPart::ProgressBar {
            let width = percent(100.0 * progress.unwrap_or(0.0));
            node.reborrow().map_unchanged(|node| &mut node.width).set_if_neq(width);
        }
        show(node, is_shown);
        let Some((mut lit, children)) = button else { continue };
        lit.set_if_neq(Lit(is_lit));
        if part == ExportPart::StartOrCancel
            && let Ok(mut label) = labels.get_mut(children[0])
        {
            let words = match progress {
                Some(done) => format!("Cancel ({:.0}%)", 100.0 * done),
                None => "Export".to_owned(),
            };
            label.set_if_neq(Text(words));
        }
    }
}
