//! The settings panel. Its controls come from the table of settings, and edit [`Layers`].

mod color_picker;
mod controls;
mod frame;
mod keyboard;
mod row;
mod slider;
mod text_field;

use std::collections::BTreeMap;

use anyhow::Context;
use bevy::{
    input_focus::{InputFocus, InputFocusVisible},
    prelude::*,
};

use super::OverlaySystems;
use crate::{
    input::{Action, PanelOpen},
    outcome::{Notice, NoticeKind},
    settings::{
        Group, Setting, Settings, file,
        layers::{Layers, Overrides},
        save::save,
    },
    tuning::{Refusal, TuningSystems, reload::SettingsPath},
};

pub(super) fn plugin(app: &mut App) {
    let refresh = (
        frame::show_page,
        (controls::refresh, slider::refresh, text_field::refresh, color_picker::refresh),
        (controls::outline_focus, frame::show_status),
    );
    app.add_plugins(keyboard::plugin)
        .add_observer(edit)
        .add_observer(end)
        .add_systems(
            Update,
            (follow_actions, text_field::read_typing, collect_problems).chain().in_set(TuningSystems::Edit),
        )
        .add_systems(Update, refresh.chain().run_if(resource_exists::<Panel>).in_set(OverlaySystems));
}

/// Present while the panel is open.
#[derive(Resource)]
pub struct Panel {
    page: Group,
    /// What Cancel goes back to.
    edits_before: Overrides,
    problems: Problems,
}

/// What is wrong on this page.
#[derive(Default)]
struct Problems {
    /// By setting: text that was typed but could not be taken, which Save must not pass over.
    typed: BTreeMap<String, String>,
    other: Option<String>,
}

/// Makes Save and Cancel end the program, as a host's "Settings" button expects.
#[derive(Resource)]
pub struct QuitWithPanel;

/// The setting that a row or a control stands for.
#[derive(Component, Clone, Copy)]
struct ControlFor(&'static Setting);

#[derive(Event)]
struct Edit(&'static Setting, String);

#[derive(Event, Clone, Copy, PartialEq)]
enum Ending {
    Save,
    Cancel,
}

fn follow_actions(
    mut commands: Commands,
    mut actions: MessageReader<Action>,
    layers: Res<Layers>,
    mut open: ResMut<PanelOpen>,
    mut focus_visible: ResMut<InputFocusVisible>,
) {
    for action in actions.read() {
        match action {
            Action::OpenPanel if !open.0 => {
                (open.0, focus_visible.0) = (true, true);
                commands.insert_resource(Panel {
                    page: Group::Rain,
                    edits_before: layers.edits.clone(),
                    problems: default(),
                });
                frame::spawn(&mut commands);
            }
            Action::CancelPanel => commands.trigger(Ending::Cancel),
            _ => {}
        }
    }
}

fn edit(edit: On<Edit>, mut layers: ResMut<Layers>, mut panel: If<ResMut<Panel>>) {
    let Edit(setting, text) = edit.event();
    let text = setting.parse_typed(text, ".".as_ref());
    panel.problems.other = None;
    match text.and_then(|text| layers.edit(setting, &text)).with_context(|| setting.name()) {
        Ok(()) => panel.problems.typed.remove(&setting.name()),
        Err(cause) => panel.problems.typed.insert(setting.name(), format!("{cause:#}")),
    };
}

fn collect_problems(
    mut notices: MessageReader<Notice>,
    mut panel: Option<ResMut<Panel>>,
    refusal: Res<Refusal>,
) {
    for notice in notices.read().filter(|notice| notice.kind == NoticeKind::Problem) {
        if let Some(panel) = panel.as_mut().filter(|_| refusal.0.as_ref() != Some(&notice.text)) {
            panel.problems.other = Some(notice.text.clone());
        }
    }
}

fn end(
    ending: On<Ending>,
    mut commands: Commands,
    panel: If<Res<Panel>>,
    root: Single<Entity, With<frame::Root>>,
    mut layers: ResMut<Layers>,
    path: Option<Res<SettingsPath>>,
    refusal: Res<Refusal>,
    quits: Option<Res<QuitWithPanel>>,
    mut notices: MessageWriter<Notice>,
) {
    if *ending == Ending::Cancel {
        layers.edits = panel.edits_before.clone();
    } else if refusal.0.is_some() || !panel.problems.typed.is_empty() {
        return;
    } else {
        let path = path.map_or_else(file::default_path, |path| Ok(path.0.clone()));
        match path.and_then(|path| Ok((save(&path, &layers.edits)?, path))).context("not saved") {
            Ok((saved, path)) => {
                layers.file = saved;
                let left_out = match layers.flags_in_force().join(" ") {
                    flags if flags.is_empty() => flags,
                    flags => format!(", except what came from {flags}"),
                };
                notices.write(Notice::news(format!("Saved to {}{left_out}", path.display())));
            }
            Err(cause) => {
                notices.write(Notice::problem(&cause));
                return;
            }
        }
    }
    commands.entity(*root).despawn();
    commands.remove_resource::<Panel>();
    commands.insert_resource(PanelOpen(false));
    commands.insert_resource(InputFocus::default());
    if quits.is_some() {
        commands.write_message(AppExit::Success);
    }
}

impl ControlFor {
    fn value(self, settings: &Settings) -> String {
        (self.0.get)(settings)
    }
}
