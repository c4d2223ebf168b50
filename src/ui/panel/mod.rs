//! The settings panel. Its controls come from the table of settings, and send requests.

mod color_picker;
mod controls;
mod crowded_keys;
mod frame;
mod keyboard;
mod looks;
mod row;
mod slider;
mod text_field;

use std::collections::BTreeMap;

use anyhow::Context;
use bevy::{
    input_focus::{InputFocus, InputFocusVisible},
    prelude::*,
    window::RequestRedraw,
};

use super::OverlaySystems;
use crate::{
    control::{
        ControlSystems, Request,
        apply::{Applied, ContentError},
        input::PanelOpen,
        notice::{Notice, NoticeKind},
    },
    settings::{Group, Setting, Settings, change::Change},
};

pub(super) fn plugin(app: &mut App) {
    let refresh = (
        frame::show_page,
        (controls::refresh, slider::refresh, text_field::refresh, color_picker::refresh),
        (controls::outline_focus, frame::show_status),
    );
    let systems = (open_on_request, follow_outcomes, refresh.chain().run_if(resource_exists::<Panel>));
    app.add_plugins(keyboard::plugin)
        .add_observer(edit)
        .add_observer(submit)
        .add_systems(Update, text_field::read_typing.in_set(ControlSystems::Ask))
        .add_systems(Update, systems.chain().in_set(OverlaySystems));
}

/// Present while the panel is open.
#[derive(Resource)]
pub struct Panel {
    page: Group,
    /// How often the list of looks has been turned.
    look_page: usize,
    /// By setting: why text that was typed on this page could not be taken. Save must not pass over it.
    typing_errors: BTreeMap<String, String>,
    /// The answer to the last request.
    notice: Option<Notice>,
}

/// Makes Save and Cancel end the program, as a host's "Settings" button expects.
#[derive(Resource)]
pub struct QuitWithPanel;

/// The setting that a row or a control stands for.
#[derive(Component, Clone, Copy)]
struct ControlFor(&'static Setting);

/// A control's new value, not yet checked.
#[derive(Event)]
struct Edit(&'static Setting, String);

/// What a button asks for.
#[derive(Event)]
struct Submit(Change);

fn open_on_request(
    mut commands: Commands,
    mut requests: MessageReader<Request>,
    mut open: ResMut<PanelOpen>,
    mut focus_visible: ResMut<InputFocusVisible>,
) {
    if requests.read().filter(|request| **request == Request::OpenPanel).count() > 0 && !open.0 {
        (open.0, focus_visible.0) = (true, true);
        commands.insert_resource(Panel {
            page: Group::Looks,
            look_page: 0,
            typing_errors: default(),
            notice: None,
        });
        frame::spawn(&mut commands);
    }
}

fn edit(edit: On<Edit>, mut panel: If<ResMut<Panel>>, mut requests: MessageWriter<Request>) {
    let (Edit(setting, text), name) = (edit.event(), edit.0.name());
    panel.notice = None;
    match setting.parse_typed(text, ".".as_ref()).with_context(|| setting.name()) {
        Ok(value) => {
            panel.typing_errors.remove(&name);
            requests.write(Request::Change(Change::Draft { name, value }));
        }
        Err(error) => _ = panel.typing_errors.insert(name, format!("{error:#}")),
    }
}

fn submit(
    submit: On<Submit>,
    panel: If<Res<Panel>>,
    content_error: Res<ContentError>,
    mut requests: MessageWriter<Request>,
) {
    let has_error = content_error.0.is_some() || !panel.typing_errors.is_empty();
    if !(has_error && matches!(submit.0, Change::Save | Change::SaveAs { .. })) {
        requests.write(Request::Change(submit.0.clone()));
    }
}

pub(super) fn follow_outcomes(
    mut commands: Commands,
    mut notices: MessageReader<Notice>,
    mut applied: MessageReader<Applied>,
    panel: Option<ResMut<Panel>>,
    root: Query<Entity, With<frame::Root>>,
    content_error: Res<ContentError>,
    quits: Option<Res<QuitWithPanel>>,
) {
    let changes: Vec<&Change> = applied.read().map(|applied| &applied.0).collect();
    let is_saved_as = changes.iter().any(|change| matches!(change, Change::SaveAs { .. }));
    // An error in the content has a resource of its own, which clears when it is mended.
    let is_for_panel = |notice: &&Notice| match notice.kind {
        NoticeKind::Problem => content_error.0.as_ref() != Some(&notice.text),
        NoticeKind::News | NoticeKind::Feedback => is_saved_as,
    };
    let notice = notices.read().filter(is_for_panel).last().cloned();
    let Some(mut panel) = panel else { return };
    panel.notice = notice.or(panel.notice.take());
    if changes.iter().any(|change| matches!(change, Change::Save | Change::CancelDraft)) {
        root.iter().for_each(|root| commands.entity(root).despawn());
        commands.remove_resource::<Panel>();
        commands.insert_resource(PanelOpen(false));
        commands.insert_resource(InputFocus::default());
        if quits.is_some() {
            commands.write_message(Request::Quit);
            commands.write_message(RequestRedraw);
        }
    }
}

impl ControlFor {
    fn value(self, settings: &Settings) -> String {
        (self.0.get)(settings)
    }
}
