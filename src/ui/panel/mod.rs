//! The settings panel. Its controls come from the table of settings, and send requests.

mod browse;
mod color_picker;
mod controls;
mod crowded_input;
mod desktop_switches;
mod export;
mod frame;
mod gallery;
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
use desktop_switches::SetInstalled;
use frame::Page;

pub(super) fn plugin(app: &mut App) {
    let is_saving = |panel: Option<Res<Panel>>| panel.is_some_and(|panel| panel.save.is_some());
    let has_news = resource_exists_and_changed::<Panel>
        .or_eager(resource_changed::<Settings>)
        .or_eager(resource_changed::<color_picker::Picked>);
    let pages = (
        row::refresh,
        gallery::refresh,
        gallery::clear_used_name,
        desktop_switches::refresh,
        export::refresh,
        color_picker::refresh.run_if(has_news),
    );
    let refresh = (
        (save_when_loaded.run_if(is_saving), frame::show_page, gallery::fill).chain(),
        pages,
        (slider::follow_settings, text_field::refresh, controls::follow_settings),
        (slider::draw, controls::draw, scroller::refresh, keyboard::follow_controls, status::refresh),
    );
    let is_quitting = resource_exists::<Quitting>.and_then(not(resource_exists::<Panel>));
    let systems = (
        open_on_request,
        take_notices,
        close_when_done,
        quit_when_done.run_if(is_quitting),
        make_way::follow_panel,
        refresh.chain().run_if(resource_exists::<Panel>),
    );
    app.add_plugins((keyboard::plugin, desktop_switches::plugin))
        .init_resource::<color_picker::Picked>()
        .init_resource::<export::Export>()
        .init_resource::<thumbnails::Thumbnails>()
        .add_observer(edit)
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
    /// The color whose sliders are open: its setting, and its place in a list.
    open_color: (&'static Setting, usize),
    /// By setting: why text that was typed on this page could not be taken. Save must not pass over it.
    typing_errors: BTreeMap<String, String>,
    /// The answer to the last request.
    notice: Option<Notice>,
    /// It stands until the user does something else.
    question: Option<questions::Question>,
    /// A Save or a Save as. It waits until what the draft names has loaded, and is dropped if that fails.
    save: Option<Change>,
    /// What is to follow the Save, in place of closing.
    after_save: Option<SetInstalled>,
}

/// Makes Save and Cancel end the program.
#[derive(Resource)]
pub struct QuitWithPanel;

/// The panel has closed, and the program ends once its work is done.
#[derive(Resource)]
struct Quitting;

/// The setting that a row or a control stands for.
#[derive(Component, Clone, Copy)]
struct ControlFor(&'static Setting);

/// A control's new value, not yet checked.
#[derive(Event)]
struct Edit(&'static Setting, String);

impl Panel {
    fn turn_to(&mut self, page: Page) {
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
        (self.save, self.after_save) = (Some(Change::Save), None);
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
        (open.0, focus_visible.0) = (true, true);
        commands.insert_resource(Panel {
            page: Page::Settings(Group::Looks),
            open_color: (Group::Color.settings().next().unwrap_or(Setting::preset()), 0),
            typing_errors: default(),
            notice: None,
            question: None,
            save: None,
            after_save: None,
        });
        frame::spawn(&mut commands);
    }
}

fn edit(edit: On<Edit>, mut panel: If<ResMut<Panel>>, mut requests: MessageWriter<Request>) {
    let (Edit(setting, text), name) = (edit.event(), edit.0.name());
    panel.forget_last_answer();
    match setting.parse_typed(text, ".".as_ref()).context(setting.label.text) {
        Ok(value) => {
            panel.typing_errors.remove(&name);
            requests.write(Request::Change(Change::Draft { name, value }));
        }
        Err(error) => _ = panel.typing_errors.insert(name, format!("{error:#}")),
    }
}

fn save_when_loaded(
    mut commands: Commands,
    mut panel: ResMut<Panel>,
    loading: Res<Loading>,
    loader: Res<Loader>,
    layers: Res<Layers>,
) {
    let Some(save) = panel.save.take_if(|_| !loading.is_busy) else { return };
    // What was saved before and cannot be used now is no reason to refuse other changes.
    if let Some(failure) = loader.failures().find(|failure| layers.draft.has(failure.setting)) {
        panel.notice = Some(Notice::problem(format!("not saved: {}", failure.text)));
    } else if panel.typing_errors.is_empty() {
        commands.write_message(Request::Change(save));
        commands.write_message(RequestRedraw);
    }
}

fn take_notices(
    mut notices: MessageReader<Notice>,
    mut panel: Option<ResMut<Panel>>,
    problems: Res<Problems>,
) {
    // The status line shows a lasting problem by itself, until it is mended.
    let is_for_panel =
        |notice: &&Notice| notice.kind != NoticeKind::Feedback && !problems.0.contains(&notice.text);
    if problems.is_changed()
        && let Some(panel) = &mut panel
    {
        panel.notice = None;
    }
    let notice = notices.read().filter(is_for_panel).max_by_key(|notice| notice.kind == NoticeKind::Problem);
    if let Some((mut panel, notice)) = panel.zip(notice) {
        panel.notice = Some(notice.clone());
    }
}

pub(super) fn close_when_done(
    mut commands: Commands,
    mut applied: MessageReader<Applied>,
    panel: Option<ResMut<Panel>>,
    root: Query<Entity, With<frame::Root>>,
    quits: Option<Res<QuitWithPanel>>,
) {
    let ending = applied
        .read()
        .map(|applied| &applied.0)
        .filter(|change| matches!(change, Change::Save | Change::CancelDraft))
        .last();
    let Some((mut panel, ending)) = panel.zip(ending) else { return };
    if let Some(order) = panel.after_save.take().filter(|_| *ending == Change::Save) {
        return commands.trigger(order);
    }
    root.iter().for_each(|root| commands.entity(root).despawn());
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
    switches: Res<desktop_switches::Switches>,
    quitting: Res<Quitting>,
) {
    if export.progress().is_none() && !switches.has_orders() {
        commands.write_message(Request::Quit);
        commands.write_message(RequestRedraw);
    } else if quitting.is_added() && export.progress().is_some() {
        commands.write_message(Notice::news("This window closes when the export is done"));
    }
}
