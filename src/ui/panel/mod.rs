//! The settings panel. Its controls are built from the table of settings, and they act by sending requests.

mod browse;
mod color_picker;
mod controls;
mod crowded_input;
mod export;
mod frame;
mod gallery;
mod install_switches;
mod keyboard;
mod make_way;
pub mod mirror;
mod questions;
mod render_child;
mod row;
mod scroller;
mod slider;
mod status;
mod text_field;
mod thumbnails;

use std::collections::BTreeMap;

use anyhow::Context;
use bevy::{
    input_focus::{InputFocus, InputFocusVisible},
    prelude::*,
    window::RequestRedraw,
};

use super::UpdateOverlays;
use crate::{
    config::{change::Change, layers::Layers},
    content::loader::Loader,
    control::{
        ControlSystems, Request,
        apply::Applied,
        input::PanelOpen,
        load::Loading,
        notice::{Notice, NoticeKind},
        problems::Problems,
    },
    settings::{Group, Setting, Settings},
};
use frame::Page;
use install_switches::SetInstalled;

pub(super) fn plugin(app: &mut App) {
    let is_saving = |panel: Option<Res<Panel>>| panel.is_some_and(|panel| panel.pending_save.is_some());
    let picker_is_stale = resource_exists_and_changed::<Panel>
        .or_eager(resource_changed::<Settings>)
        .or_eager(resource_changed::<color_picker::PickedColor>);
    let refresh_pages = (
        row::refresh,
        gallery::refresh,
        gallery::clear_used_name,
        install_switches::refresh,
        export::refresh,
        color_picker::refresh.run_if(picker_is_stale),
    );
    let refresh = (
        (save_when_loaded.run_if(is_saving), frame::show_page, gallery::fill).chain(),
        refresh_pages,
        (slider::follow_settings, text_field::refresh, controls::follow_settings),
        (slider::draw, controls::draw, scroller::refresh, keyboard::follow_controls, status::refresh),
    );
    let is_quitting = resource_exists::<Quitting>.and_then(not(resource_exists::<Panel>));
    let systems = (
        open_on_request,
        keep_latest_notice,
        close_when_done,
        quit_when_done.run_if(is_quitting),
        make_way::follow_panel,
        refresh.chain().run_if(resource_exists::<Panel>),
    );
    app.add_plugins((keyboard::plugin, install_switches::plugin))
        .init_resource::<color_picker::PickedColor>()
        .init_resource::<export::Export>()
        .init_resource::<thumbnails::Thumbnails>()
        .add_observer(draft_edit)
        .add_systems(
            Update,
            (text_field::read_typing, questions::close_on_request).in_set(ControlSystems::Ask),
        )
        .add_systems(UpdateOverlays, systems.chain());
}

/// Present while the panel is open.
#[derive(Resource)]
pub struct Panel {
    page: Page,
    open_color: OpenColor,
    /// Why text typed on this page was refused, by the setting's name. Any entry blocks Save.
    typing_errors: BTreeMap<String, String>,
    /// The answer to the last request, for the status line.
    notice: Option<Notice>,
    /// The confirmation that the panel is asking for. It is withdrawn when the user does something else.
    question: Option<questions::Question>,
    /// A Save or Save as that waits for the draft's files to load. It is dropped if one fails to load.
    pending_save: Option<Change>,
    /// An install to start after the Save. The panel then stays open.
    after_save: Option<SetInstalled>,
}

/// The color whose sliders are showing in the color picker.
#[derive(Clone, Copy)]
struct OpenColor {
    setting: &'static Setting,
    /// The color's position in the setting's list of colors.
    index: usize,
}

/// Makes Save and Cancel end the program.
#[derive(Resource)]
pub struct QuitWithPanel;

/// The panel has closed, and the program ends once any export or install is done.
#[derive(Resource)]
struct Quitting;

/// The setting that a row or a control shows and edits.
#[derive(Component, Clone, Copy)]
struct ControlFor(&'static Setting);

/// A control asks to give this setting this value. The value's text is not yet checked.
#[derive(Event)]
struct Edit(&'static Setting, String);

impl Panel {
    fn go_to_page(&mut self, page: Page) {
        if self.page != page {
            self.page = page;
            self.typing_errors.clear();
            self.forget_last_answer();
        }
    }

    fn forget_last_answer(&mut self) {
        self.notice = None;
        self.question = None;
    }

    fn save_and_close(&mut self) {
        self.forget_last_answer();
        self.pending_save = Some(Change::Save);
        self.after_save = None;
    }
}

impl ControlFor {
    fn value(self, settings: &Settings) -> String {
        (self.0.get)(settings)
    }
}

fn open_on_request(
    mut commands: Commands,
    mut requests: MessageReader<Request>,
    mut open: ResMut<PanelOpen>,
    mut focus_visible: ResMut<InputFocusVisible>,
) {
    if requests.read().filter(|request| **request == Request::OpenPanel).count() > 0 && !open.0 {
        open.0 = true;
        focus_visible.0 = true;
        commands.insert_resource(Panel {
            page: Page::Settings(Group::Looks),
            open_color: OpenColor {
                setting: Group::Color.settings().next().unwrap_or(Setting::preset()),
                index: 0,
            },
            typing_errors: default(),
            notice: None,
            question: None,
            pending_save: None,
            after_save: None,
        });
        frame::spawn(&mut commands);
    }
}

/// Puts a valid value into the draft, or records why the value is invalid.
fn draft_edit(edit: On<Edit>, mut panel: If<ResMut<Panel>>, mut requests: MessageWriter<Request>) {
    let Edit(setting, text) = edit.event();
    let name = setting.name();
    panel.forget_last_answer();
    match setting.parse_typed(text, ".".as_ref()).context(setting.label.text) {
        Ok(value) => {
            panel.typing_errors.remove(&name);
            requests.write(Request::Change(Change::Draft { name, value }));
        }
        Err(error) => {
            panel.typing_errors.insert(name, format!("{error:#}"));
        }
    }
}

fn save_when_loaded(
    mut commands: Commands,
    mut panel: ResMut<Panel>,
    loading: Res<Loading>,
    loader: Res<Loader>,
    layers: Res<Layers>,
) {
    let Some(save) = panel.pending_save.take_if(|_| !loading.is_loading) else { return };
    // Only a failure in the draft blocks Save. A value that was saved earlier and now fails does not.
    if let Some(failure) = loader.failures().find(|failure| layers.draft.has(failure.setting)) {
        panel.notice = Some(Notice::problem(format!("not saved: {}", failure.text)));
    } else if panel.typing_errors.is_empty() {
        commands.write_message(Request::Change(save));
        commands.write_message(RequestRedraw);
    }
}

fn keep_latest_notice(
    mut notices: MessageReader<Notice>,
    panel: Option<ResMut<Panel>>,
    problems: Res<Problems>,
) {
    // Lasting problems are left out, since the status line shows those from `Problems` until they are fixed.
    let is_for_panel =
        |notice: &&Notice| notice.kind != NoticeKind::Feedback && !problems.0.contains(&notice.text);
    // Notices are read even while the panel is closed, so that it does not open with an old notice.
    let notice = notices.read().filter(is_for_panel).max_by_key(|notice| notice.kind == NoticeKind::Problem);
    let Some(mut panel) = panel else { return };
    if problems.is_changed() {
        panel.notice = None;
    }
    if let Some(notice) = notice {
        panel.notice = Some(notice.clone());
    }
}

/// Closes the panel once Save or Cancel has been applied, unless the Save was for an install.
pub(super) fn close_when_done(
    mut commands: Commands,
    mut applied: MessageReader<Applied>,
    panel: Option<ResMut<Panel>>,
    roots: Query<Entity, With<frame::Root>>,
    quits: Option<Res<QuitWithPanel>>,
) {
    let save_or_cancel = applied
        .read()
        .map(|applied| &applied.0)
        .filter(|change| matches!(change, Change::Save | Change::CancelDraft))
        .last();
    let Some(mut panel) = panel else { return };
    let Some(save_or_cancel) = save_or_cancel else { return };
    if let Some(install) = panel.after_save.take()
        && *save_or_cancel == Change::Save
    {
        commands.trigger(install);
        return;
    }
    for root in &roots {
        commands.entity(root).despawn();
    }
    commands.remove_resource::<Panel>();
    commands.insert_resource(PanelOpen(false));
    commands.insert_resource(InputFocus::default());
    if quits.is_some() {
        commands.insert_resource(Quitting);
    }
}

fn quit_when_done(
    mut commands: Commands,
    export: Res<export::Export>,
    switches: Res<install_switches::InstallSwitches>,
    quitting: Res<Quitting>,
) {
    if export.progress().is_none() && !switches.has_queued_changes() {
        commands.write_message(Request::Quit);
        commands.write_message(RequestRedraw);
    } else if quitting.is_added() && export.progress().is_some() {
        commands.write_message(Notice::news("This window closes when the export is done"));
    }
}
