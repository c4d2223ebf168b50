//! The "Use as screensaver" and "Use as wallpaper" switches. They show what is actually installed, not what
//! was last asked for.

use std::{
    collections::VecDeque,
    path::Path,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use anyhow::Result;
use bevy::{
    prelude::*,
    ui_widgets::{Activate, ValueChange, observe},
};

use super::{
    Panel,
    controls::{HEIGHT, Lit, Parent, narrow_button, row_of, show, switch},
    row::labelled,
    status::Help,
};
use crate::{
    config::{change::Change, file, layers::Layers},
    control::{background::Background, notice::Notice},
    install::{self, DEFAULT_IDLE_TIME, InUse},
    ui::{
        UpdateOverlays,
        theme::{self, Tone},
    },
};

/// The idle times, before the screensaver starts, that the - and + buttons step through.
const WAIT_MINUTES: [u64; 10] = [1, 2, 3, 5, 10, 15, 20, 30, 45, 60];
/// How often to check what is installed, while the switches are showing.
const READ_INTERVAL: Duration = Duration::from_secs(2);

pub fn plugin(app: &mut App) {
    app.init_resource::<InstallSwitches>()
        .add_observer(queue_change)
        .add_systems(UpdateOverlays, start_work.run_if(is_work_due));
}

#[derive(Clone, Copy, PartialEq)]
pub enum InstallTarget {
    Saver,
    Wallpaper,
}

/// Asks to install or uninstall the screensaver or the wallpaper.
#[derive(Event, Clone, Copy, PartialEq)]
pub struct SetInstalled {
    target: InstallTarget,
    installed: bool,
}

#[derive(Resource, Default)]
pub struct InstallSwitches {
    /// What was installed at the last check, indexed by [`InstallTarget`].
    states: [InUse; 2],
    /// The wait that the user has stepped to. It is cleared once the installed screensaver has that wait.
    chosen_wait: Option<Duration>,
    /// Changes that are not yet finished. While `is_working`, the first change may be under way.
    queue: VecDeque<SetInstalled>,
    is_working: bool,
    last_read: Option<Instant>,
    /// Held by the background thread while it works, so that quitting does not leave an install half done.
    work_lock: Arc<Mutex<()>>,
}

/// A node in the switches' rows that [`refresh`] keeps up to date.
#[derive(Component, Clone, Copy)]
pub enum InstallPart {
    Switch(InstallTarget),
    Note(InstallTarget),
    WaitStepper,
    WaitReadout,
}

impl InstallSwitches {
    pub fn has_queued_changes(&self) -> bool {
        !self.queue.is_empty()
    }

    fn state(&self, target: InstallTarget) -> InUse {
        self.states[target as usize]
    }

    /// Whether `target` will be in use once the queued changes are done.
    fn will_be_installed(&self, target: InstallTarget) -> bool {
        match self.queue.iter().rfind(|change| change.target == target) {
            Some(last_change) => last_change.installed,
            None => self.state(target).now,
        }
    }

    fn wait(&self) -> Duration {
        self.chosen_wait.or(self.state(InstallTarget::Saver).wait).unwrap_or(DEFAULT_IDLE_TIME)
    }

    /// The text beside a switch.
    fn note(&self, target: InstallTarget) -> &'static str {
        if self.queue.iter().any(|change| change.target == target) {
            return "Working…";
        }
        match self.state(target) {
            InUse { now: true, at_login: false, .. } => "Until you log out",
            InUse { now: false, at_login: true, .. } => "From next login",
            InUse { now: true, wait: None, .. } if target == InstallTarget::Saver => "In XScreenSaver's list",
            _ => "",
        }
    }
}

/// Waits for the background thread to finish its work.
impl Drop for InstallSwitches {
    fn drop(&mut self) {
        drop(self.work_lock.lock());
    }
}

pub fn spawn(page: &mut Parent) {
    let rows = [
        (
            InstallTarget::Saver,
            "Use as screensaver",
            "Saves this look, and shows it when you have been away for this long",
        ),
        (
            InstallTarget::Wallpaper,
            "Use as wallpaper",
            "Saves this look, and rains it behind your windows, now and after each login",
        ),
    ];
    let small_text = |words: &str, tone| {
        (theme::sized_text(words.to_owned(), tone, theme::SMALL_TEXT_SIZE), TextLayout::no_wrap())
    };
    for (target, label, help) in rows {
        let flip = move |change: On<ValueChange<bool>>, mut panel: ResMut<Panel>, mut commands: Commands| {
            if change.value {
                // The screensaver and the wallpaper use the saved settings, so the draft is saved first.
                panel.pending_save = Some(Change::Save);
                panel.after_save = Some(SetInstalled { target, installed: true });
            } else {
                commands.trigger(SetInstalled { target, installed: false });
            }
        };
        labelled(page, label, Help(help), |stack| {
            stack.spawn(row_of(12.0)).with_children(|line| {
                line.spawn((switch(), InstallPart::Switch(target), observe(flip)));
                if target == InstallTarget::Saver {
                    let readout =
                        Node { width: px(100), justify_content: JustifyContent::Center, ..row_of(0.0) };
                    line.spawn((
                        InstallPart::WaitStepper,
                        row_of(2.0),
                        children![
                            step_button("-", false),
                            (readout, children![(InstallPart::WaitReadout, small_text("", Tone::Text))]),
                            step_button("+", true),
                        ],
                    ));
                }
                line.spawn((InstallPart::Note(target), small_text("", Tone::Muted)));
            });
        });
    }
}

fn step_button(label: &'static str, is_longer: bool) -> impl Bundle {
    let step = move |_: On<Activate>, mut switches: ResMut<InstallSwitches>, mut commands: Commands| {
        let wait = switches.wait();
        let mut waits = WAIT_MINUTES.into_iter().map(Duration::from_mins);
        let next = if is_longer { waits.find(|&next| next > wait) } else { waits.rfind(|&next| next < wait) };
        let Some(next) = next else { return };
        switches.chosen_wait = Some(next);
        // The screensaver gets a new wait by being installed again.
        if switches.will_be_installed(InstallTarget::Saver) {
            commands.trigger(SetInstalled { target: InstallTarget::Saver, installed: true });
        }
    };
    (narrow_button(label, HEIGHT), observe(step))
}

fn queue_change(change: On<SetInstalled>, mut switches: ResMut<InstallSwitches>) {
    // A repeat of the last change is dropped, unless that change is first in the queue: it may then be
    // under way already, with an older wait.
    if switches.queue.len() < 2 || switches.queue.back() != Some(&change) {
        switches.queue.push_back(*change);
    }
}

fn is_work_due(switches: Res<InstallSwitches>, shown: Query<(), With<InstallPart>>) -> bool {
    let is_stale = switches.last_read.is_none_or(|last| last.elapsed() > READ_INTERVAL);
    !switches.is_working && (switches.has_queued_changes() || (is_stale && !shown.is_empty()))
}

/// On a background thread, carries out the next queued change, if any, and then checks what is installed.
fn start_work(mut switches: ResMut<InstallSwitches>, layers: Res<Layers>, background: Res<Background>) {
    switches.is_working = true;
    let change = switches.queue.front().copied();
    let wait = switches.wait();
    let work_lock = switches.work_lock.clone();
    // An install is given the settings file only if it is not the default file.
    let config = if layers.path == file::default_path() { None } else { layers.path.clone() };
    let work = move || {
        let _guard = work_lock.lock();
        let report = change.map(|change| carry_out(change, wait, config.as_deref()));
        let states = [install::saver_state(), install::wallpaper_state()];
        (report, states)
    };
    background.run(work, |(report, states), world| finish_work(report, states, world));
}

/// `report` is the result of the change that was carried out, if there was one.
fn finish_work(report: Option<Result<String>>, states: [InUse; 2], world: &mut World) {
    let mut switches = world.resource_mut::<InstallSwitches>();
    switches.states = states;
    switches.is_working = false;
    switches.last_read = Some(Instant::now());
    if switches.chosen_wait == switches.state(InstallTarget::Saver).wait {
        switches.chosen_wait = None;
    }
    if let Some(report) = report {
        switches.queue.pop_front();
        world.write_message(match report {
            Ok(text) => Notice::news(text),
            Err(error) => Notice::from_error(&error),
        });
    }
}

fn carry_out(change: SetInstalled, wait: Duration, config: Option<&Path>) -> Result<String> {
    match change.target {
        InstallTarget::Saver if change.installed => install::install_saver(config, Some(wait)),
        InstallTarget::Saver => install::uninstall_saver(),
        InstallTarget::Wallpaper if change.installed => install::install_wallpaper(config),
        InstallTarget::Wallpaper => install::uninstall_wallpaper(),
    }
}

pub fn refresh(
    mut parts: Query<(&InstallPart, &mut Node, Option<&mut Lit>, Option<&mut Text>)>,
    switches: Res<InstallSwitches>,
) {
    let saver = switches.state(InstallTarget::Saver);
    for (&part, node, lit, text) in &mut parts {
        match (part, lit, text) {
            (InstallPart::Switch(target), Some(mut lit), _) => {
                lit.set_if_neq(Lit(switches.state(target).now));
            }
            (InstallPart::Note(target), _, Some(mut text)) => {
                text.set_if_neq(Text::new(switches.note(target)));
            }
            (InstallPart::WaitReadout, _, Some(mut text)) => {
                // Rounded to a tenth of a minute, which is 6 seconds.
                let minutes = (switches.wait().as_secs_f64() / 6.0).round() / 10.0;
                text.set_if_neq(Text(format!("after {minutes} min")));
            }
            // If the screensaver is in use but has no wait, another program starts it and sets the wait.
            (InstallPart::WaitStepper, ..) => show(node, !saver.now || saver.wait.is_some()),
            _ => {}
        }
    }
}
