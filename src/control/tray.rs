//! The wallpaper's tray icon. It has a thread of its own, since Windows holds that while a menu is open.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use anyhow::Result;
use bevy::prelude::*;
use crossbeam_channel::{Receiver, Sender};
use serde::{Deserialize, Serialize};
use tray_icon::{
    Icon, MouseButton, MouseButtonState, TrayIconBuilder, TrayIconEvent,
    menu::{CheckMenuItem, Menu, MenuEvent, MenuItem, PredefinedMenuItem, Submenu},
};

use super::{ControlSystems, Request, background::Background, problems::Problems};
use crate::{
    config::{change::Change, layers::Layers},
    platform::{self, terminal::complain},
    rain::clock::RainClock,
    settings::{Setting, Settings, look_name::LookName},
};

const ICON: &[u8] = include_bytes!("../../assets/icon.png");
const ICON_SIDE: u32 = 64;
/// A menu does not wrap, so a problem is cut into lines of about this many characters.
const LINE_CHARACTERS: usize = 70;
const MOST_PROBLEM_LINES: usize = 6;
/// How long quitting waits for the icon to be taken down, or Windows would leave it behind.
const CLOSING_PATIENCE: Duration = Duration::from_millis(500);

pub fn plugin(app: &mut App) {
    let ((states, updates), (ending, ended)) =
        (crossbeam_channel::unbounded(), crossbeam_channel::bounded(1));
    let background = app.world().resource::<Background>().clone();
    TrayIconEvent::set_event_handler(Some({
        let background = background.clone();
        move |event| {
            if let TrayIconEvent::Click {
                button: MouseButton::Left,
                button_state: MouseButtonState::Up,
                ..
            } = event
            {
                open_panel(&background);
            }
        }
    }));
    MenuEvent::set_event_handler(Some(Arc::new(move |event: MenuEvent| {
        match serde_json::from_str(&event.id.0) {
            Ok(Action::Request(request)) => _ = background.request(request),
            Ok(Action::OpenPanel) => open_panel(&background),
            Err(_) => {}
        }
    })));
    thread::spawn(move || {
        // Having no tray is no fault.
        _ = show_icon(&updates).inspect_err(|error| warn!("there is no tray icon: {error:#}"));
        _ = ending.send(());
    });
    let is_due =
        resource_changed::<Settings>.or_eager(resource_changed::<Problems>).or_eager(on_message::<Request>);
    app.insert_resource(Tray { states, ended })
        .add_systems(Update, update_menu.run_if(is_due).after(ControlSystems::Resolve));
}

#[derive(Resource)]
struct Tray {
    /// `None` takes the icon down.
    states: Sender<Option<MenuState>>,
    ended: Receiver<()>,
}

#[derive(Clone, PartialEq)]
struct MenuState {
    is_paused: bool,
    look: LookName,
    looks: Vec<LookName>,
    problems: Vec<String>,
}

/// A menu item's id is its action, as JSON.
#[derive(Serialize, Deserialize)]
enum Action {
    Request(Request),
    OpenPanel,
}

impl Drop for Tray {
    fn drop(&mut self) {
        _ = self.states.send(None);
        _ = self.ended.recv_timeout(CLOSING_PATIENCE);
    }
}

fn update_menu(
    tray: Res<Tray>,
    clock: Res<RainClock>,
    settings: Res<Settings>,
    layers: Res<Layers>,
    problems: Res<Problems>,
    mut requests: MessageReader<Request>,
    mut shown: Local<Option<MenuState>>,
) {
    let state = Some(MenuState {
        is_paused: clock.paused,
        look: settings.preset.clone(),
        looks: layers.looks.usable_names(),
        problems: problems.0.clone(),
    });
    // A click on the look in force changes nothing, but clears its tick.
    let is_choice = |request: &&Request| matches!(request, Request::Change(Change::Set { name, .. }) if *name == Setting::preset().name());
    if requests.read().filter(is_choice).count() > 0 || *shown != state {
        shown.clone_from(&state);
        _ = tray.states.send(state);
    }
}

fn show_icon(updates: &Receiver<Option<MenuState>>) -> Result<()> {
    let next = || {
        platform::receive_in_message_loop(updates)
            .and_then(|first| updates.try_iter().last().unwrap_or(first))
    };
    let Some(first) = next() else { return Ok(()) };
    let pixels = image::load_from_memory(ICON)?.thumbnail_exact(ICON_SIDE, ICON_SIDE).into_rgba8();
    let icon = TrayIconBuilder::new()
        .with_id("matrix-rain")
        .with_title("Matrix Rain")
        .with_tooltip(tooltip(&first))
        .with_icon(Icon::from_rgba(pixels.into_raw(), ICON_SIDE, ICON_SIDE)?)
        .with_menu(Box::new(menu(&first)?))
        .with_menu_on_left_click(false)
        .build()?;
    while let Some(state) = next() {
        icon.set_menu(Some(Box::new(menu(&state)?)));
        icon.set_tooltip(Some(tooltip(&state)))?;
    }
    Ok(())
}

fn tooltip(state: &MenuState) -> &'static str {
    match state.problems.is_empty() {
        true => "Matrix Rain wallpaper",
        false => "Matrix Rain wallpaper: its menu shows a problem with your settings",
    }
}

/// A single & would mark a shortcut.
fn as_label(text: &str) -> String {
    text.replace('&', "&&")
}

fn wrapped(problem: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in problem.split_whitespace() {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < LINE_CHARACTERS) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.chars().take(2 * LINE_CHARACTERS).collect()),
        }
    }
    lines
}

fn menu(state: &MenuState) -> Result<Menu> {
    let id = |request| serde_json::to_string(&Action::Request(request));
    let looks = Submenu::new("Looks", true);
    for look in &state.looks {
        let choice = Request::Change(Change::Set { name: Setting::preset().name(), value: look.to_string() });
        let label = as_label(&Setting::preset().in_words(&look.to_string()));
        looks.append(&CheckMenuItem::with_id(id(choice)?, label, true, *look == state.look, None))?;
    }
    let menu = Menu::new();
    for line in state.problems.iter().flat_map(|problem| wrapped(problem)).take(MOST_PROBLEM_LINES) {
        menu.append(&MenuItem::new(as_label(&line), false, None))?;
    }
    if !state.problems.is_empty() {
        menu.append(&PredefinedMenuItem::separator())?;
    }
    menu.append_items(&[
        &CheckMenuItem::with_id(id(Request::TogglePause)?, "Pause", true, state.is_paused, None),
        &looks,
        &MenuItem::with_id(serde_json::to_string(&Action::OpenPanel)?, "Settings…", true, None),
        &PredefinedMenuItem::separator(),
        &MenuItem::with_id(id(Request::Quit)?, "Quit", true, None),
    ])?;
    Ok(menu)
}

/// The wallpaper has no window that could take input, so its panel is a process of its own.
fn open_panel(background: &Background) {
    static IS_OPEN: AtomicBool = AtomicBool::new(false);
    if IS_OPEN.swap(true, Relaxed) {
        return;
    }
    let run_panel = || platform::own_program()?.args(["settings", "--for-wallpaper"]).status();
    background.run(run_panel, move |ending, world| {
        _ = ending.inspect_err(|error| complain(format_args!("cannot open the settings: {error}")));
        IS_OPEN.store(false, Relaxed);
        // However it ended, what it did not save goes.
        world.write_message(Request::Change(Change::CancelDraft));
    });
}
