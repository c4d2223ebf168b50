//! The wallpaper's tray icon.
//! It has a thread of its own, since Windows blocks that thread while the menu is open.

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
/// The icon's width and height, in pixels.
const ICON_SIDE: u32 = 64;
/// A menu does not wrap, so a problem is cut into lines of about this many characters.
const LINE_CHARACTERS: usize = 70;
const MOST_WORD_CHARACTERS: usize = 2 * LINE_CHARACTERS;
const MOST_PROBLEM_LINES: usize = 6;
/// How long quitting waits for the icon to be removed. Without the wait, Windows would leave the icon behind.
const REMOVAL_TIMEOUT: Duration = Duration::from_millis(500);

pub fn plugin(app: &mut App) {
    handle_clicks(app.world().resource::<Background>().clone());
    let (state_sender, state_receiver) = crossbeam_channel::unbounded();
    let (ended_sender, ended_receiver) = crossbeam_channel::bounded(1);
    thread::spawn(move || {
        // Some desktops have no tray, so this is only logged.
        if let Err(error) = show_icon(&state_receiver) {
            warn!("there is no tray icon: {error:#}");
        }
        ended_sender.send(()).ok();
    });
    let is_due =
        resource_changed::<Settings>.or_eager(resource_changed::<Problems>).or_eager(on_message::<Request>);
    app.insert_resource(Tray { states: state_sender, thread_ended: ended_receiver })
        .add_systems(Update, update_menu.run_if(is_due).after(ControlSystems::Resolve));
}

/// A left click on the icon opens the panel, and a click on a menu item carries out the item's [`Action`].
fn handle_clicks(background: Background) {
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
            Ok(Action::Request(request)) => {
                background.request(request);
            }
            Ok(Action::OpenPanel) => open_panel(&background),
            Err(_) => {}
        }
    })));
}

/// The app's link to the tray's thread. Dropping it removes the icon.
#[derive(Resource)]
struct Tray {
    /// Sends the thread what the menu should show. `None` removes the icon.
    states: Sender<Option<MenuState>>,
    thread_ended: Receiver<()>,
}

#[derive(Clone, PartialEq)]
struct MenuState {
    is_paused: bool,
    look: LookName,
    looks: Vec<LookName>,
    problems: Vec<String>,
}

/// What a menu item does. It is stored in the item's id, as JSON.
#[derive(Serialize, Deserialize)]
enum Action {
    Request(Request),
    OpenPanel,
}

impl Drop for Tray {
    fn drop(&mut self) {
        // The thread may have ended already, and then there is no icon to remove.
        self.states.send(None).ok();
        self.thread_ended.recv_timeout(REMOVAL_TIMEOUT).ok();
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
    // A click on the look in force changes nothing, but clears the item's tick, so the menu
    // must be made again.
    let mut was_look_chosen = false;
    for request in requests.read() {
        if let Request::Change(Change::Set { name, .. }) = request
            && *name == Setting::preset().name()
        {
            was_look_chosen = true;
        }
    }
    if was_look_chosen || *shown != state {
        shown.clone_from(&state);
        // Sending fails if there is no tray.
        tray.states.send(state).ok();
    }
}

/// Shows the icon and keeps its menu up to date, until it is told to remove the icon.
fn show_icon(states: &Receiver<Option<MenuState>>) -> Result<()> {
    let Some(first) = next_state(states) else { return Ok(()) };
    let pixels = image::load_from_memory(ICON)?.thumbnail_exact(ICON_SIDE, ICON_SIDE).into_rgba8();
    let icon = TrayIconBuilder::new()
        .with_id("matrix-rain")
        .with_title("Matrix Rain")
        .with_tooltip(tooltip(&first))
        .with_icon(Icon::from_rgba(pixels.into_raw(), ICON_SIDE, ICON_SIDE)?)
        .with_menu(Box::new(menu(&first)?))
        .with_menu_on_left_click(false)
        .build()?;
    while let Some(state) = next_state(states) {
        icon.set_menu(Some(Box::new(menu(&state)?)));
        icon.set_tooltip(Some(tooltip(&state)))?;
    }
    Ok(())
}

/// Waits for a state, and skips to the newest if several have come. `None` means that the icon should go.
fn next_state(states: &Receiver<Option<MenuState>>) -> Option<MenuState> {
    let oldest = platform::receive_in_message_loop(states)?;
    states.try_iter().last().unwrap_or(oldest)
}

fn tooltip(state: &MenuState) -> &'static str {
    if state.problems.is_empty() {
        "Matrix Rain wallpaper"
    } else {
        "Matrix Rain wallpaper: its menu shows a problem with your settings"
    }
}

/// Doubles each `&`, since a single one in a menu's label marks a shortcut key.
fn as_label(text: &str) -> String {
    text.replace('&', "&&")
}

/// Breaks a problem into lines for the menu. A very long word, such as a path, is cut short.
fn wrapped(problem: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in problem.split_whitespace() {
        if let Some(line) = lines.last_mut()
            && line.chars().count() + word.chars().count() < LINE_CHARACTERS
        {
            line.push(' ');
            line.push_str(word);
        } else {
            lines.push(word.chars().take(MOST_WORD_CHARACTERS).collect());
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
    background.run(run_panel, move |outcome, world| {
        if let Err(error) = outcome {
            complain(format_args!("cannot open the settings: {error}"));
        }
        IS_OPEN.store(false, Relaxed);
        // However the panel ended, the changes that it did not save are dropped.
        world.write_message(Request::Change(Change::CancelDraft));
    });
}
