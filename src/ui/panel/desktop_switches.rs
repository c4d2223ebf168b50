//! "Use as screensaver" and "Use as wallpaper". They show what the desktop says, not what was last asked of it.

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
    install::{self, InUse, USUAL_WAIT},
    ui::{
        UpdateOverlays,
        theme::{self, Tone},
    },
};

const WAIT_MINUTES: [u64; 10] = [1, 2, 3, 5, 10, 15, 20, 30, 45, 60];
const READ_INTERVAL: Duration = Duration::from_secs(2);

pub fn plugin(app: &mut App) {
    let is_due = |switches: Res<Switches>, shown: Query<(), With<Part>>| {
        let is_stale = switches.last_read.is_none_or(|last| last.elapsed() > READ_INTERVAL);
        !switches.is_working && (!switches.orders.is_empty() || (is_stale && !shown.is_empty()))
    };
    app.init_resource::<Switches>().add_observer(queue).add_systems(UpdateOverlays, work.run_if(is_due));
}

#[derive(Clone, Copy, PartialEq)]
pub enum DesktopUse {
    Saver,
    Wallpaper,
}

/// Installs the screensaver or the wallpaper, or with `false` uninstalls it.
#[derive(Event, Clone, Copy, PartialEq)]
pub struct SetInstalled(DesktopUse, bool);

#[derive(Resource, Default)]
pub struct Switches {
    /// By [`DesktopUse`].
    states: [InUse; 2],
    /// The wait that the user has stepped to, until the screensaver has it.
    chosen_wait: Option<Duration>,
    /// While `is_working`, the first may be under way.
    orders: VecDeque<SetInstalled>,
    is_working: bool,
    last_read: Option<Instant>,
    /// Held during the work, so that quitting does not leave an install half done.
    at_work: Arc<Mutex<()>>,
}

#[derive(Component, Clone, Copy)]
pub enum Part {
    Switch(DesktopUse),
    Note(DesktopUse),
    Stepper,
    Wait,
}

impl Switches {
    pub fn has_orders(&self) -> bool {
        !self.orders.is_empty()
    }

    fn wait(&self) -> Duration {
        self.chosen_wait.or(self.states[DesktopUse::Saver as usize].wait).unwrap_or(USUAL_WAIT)
    }

    fn note(&self, purpose: DesktopUse) -> &'static str {
        match self.states[purpose as usize] {
            _ if self.orders.iter().any(|order| order.0 == purpose) => "Working…",
            InUse { now: true, at_login: false, .. } => "Until you log out",
            InUse { now: false, at_login: true, .. } => "From next login",
            InUse { now: true, wait: None, .. } if purpose == DesktopUse::Saver => "In XScreenSaver's list",
            _ => "",
        }
    }
}

impl Drop for Switches {
    fn drop(&mut self) {
        drop(self.at_work.lock());
    }
}

pub fn spawn(page: &mut Parent) {
    let rows = [
        (
            DesktopUse::Saver,
            "Use as screensaver",
            "Saves this look, and shows it when you have been away for this long",
        ),
        (
            DesktopUse::Wallpaper,
            "Use as wallpaper",
            "Saves this look, and rains it behind your windows, now and after each login",
        ),
    ];
    let small = |words: &str, tone| {
        (theme::sized_text(words.to_owned(), tone, theme::SMALL_TEXT_SIZE), TextLayout::no_wrap())
    };
    for (purpose, label, help) in rows {
        // What is installed uses the saved settings.
        let flip = move |change: On<ValueChange<bool>>, mut panel: ResMut<Panel>, mut commands: Commands| {
            match change.value {
                true => {
                    (panel.save, panel.after_save) = (Some(Change::Save), Some(SetInstalled(purpose, true)))
                }
                false => commands.trigger(SetInstalled(purpose, false)),
            }
        };
        labelled(page, label, Help(help), |stack| {
            stack.spawn(row_of(12.0)).with_children(|line| {
                line.spawn((switch(), Part::Switch(purpose), observe(flip)));
                if purpose == DesktopUse::Saver {
                    let readout =
                        Node { width: px(100), justify_content: JustifyContent::Center, ..row_of(0.0) };
                    line.spawn((
                        Part::Stepper,
                        row_of(2.0),
                        children![
                            step_button("-", false),
                            (readout, children![(Part::Wait, small("", Tone::Text))]),
                            step_button("+", true),
                        ],
                    ));
                }
                line.spawn((Part::Note(purpose), small("", Tone::Muted)));
            });
        });
    }
}

fn step_button(label: &'static str, is_longer: bool) -> impl Bundle {
    let step = move |_: On<Activate>, mut switches: ResMut<Switches>, mut commands: Commands| {
        let (wait, mut waits) = (switches.wait(), WAIT_MINUTES.into_iter().map(Duration::from_mins));
        let next = if is_longer { waits.find(|&next| next > wait) } else { waits.rfind(|&next| next < wait) };
        switches.chosen_wait = next.or(switches.chosen_wait);
        let last_order = switches.orders.iter().rfind(|order| order.0 == DesktopUse::Saver);
        if next.is_some()
            && last_order.map_or(switches.states[DesktopUse::Saver as usize].now, |order| order.1)
        {
            commands.trigger(SetInstalled(DesktopUse::Saver, true));
        }
    };
    (narrow_button(label, HEIGHT), observe(step))
}

fn queue(order: On<SetInstalled>, mut switches: ResMut<Switches>) {
    // One that is under way may have read an older wait.
    if switches.orders.len() < 2 || switches.orders.back() != Some(&order) {
        switches.orders.push_back(*order);
    }
}

/// Carries out the next order, if there is one, and then reads the desktop's state.
fn work(mut switches: ResMut<Switches>, layers: Res<Layers>, background: Res<Background>) {
    switches.is_working = true;
    let (order, wait, at_work) =
        (switches.orders.front().copied(), switches.wait(), switches.at_work.clone());
    let config = layers.path.clone().filter(|_| layers.path != file::default_path());
    let work = move || {
        let _held = at_work.lock();
        (
            order.map(|order| carry_out(order, wait, config.as_deref())),
            [install::saver_state(), install::wallpaper_state()],
        )
    };
    background.run(work, |(report, states), world| {
        let mut switches = world.resource_mut::<Switches>();
        (switches.states, switches.is_working, switches.last_read) = (states, false, Some(Instant::now()));
        switches.chosen_wait.take_if(|wait| states[DesktopUse::Saver as usize].wait == Some(*wait));
        if let Some(report) = report {
            switches.orders.pop_front();
            world.write_message(report.map_or_else(|error| Notice::from_error(&error), Notice::news));
        }
    });
}

fn carry_out(order: SetInstalled, wait: Duration, config: Option<&Path>) -> Result<String> {
    match order {
        SetInstalled(DesktopUse::Saver, true) => install::install_saver(config, Some(wait)),
        SetInstalled(DesktopUse::Saver, false) => install::uninstall_saver(),
        SetInstalled(DesktopUse::Wallpaper, true) => install::install_wallpaper(config),
        SetInstalled(DesktopUse::Wallpaper, false) => install::uninstall_wallpaper(),
    }
}

pub fn refresh(
    mut parts: Query<(&Part, &mut Node, Option<&mut Lit>, Option<&mut Text>)>,
    switches: Res<Switches>,
) {
    let saver = switches.states[DesktopUse::Saver as usize];
    for (&part, node, lit, text) in &mut parts {
        match (part, lit, text) {
            (Part::Switch(purpose), Some(mut lit), _) => {
                _ = lit.set_if_neq(Lit(switches.states[purpose as usize].now))
            }
            (Part::Note(purpose), _, Some(mut text)) => {
                _ = text.set_if_neq(Text::new(switches.note(purpose)))
            }
            (Part::Wait, _, Some(mut text)) => {
                let minutes = (switches.wait().as_secs_f64() / 6.0).round() / 10.0;
                text.set_if_neq(Text(format!("after {minutes} min")));
            }
            (Part::Stepper, ..) => show(node, !saver.now || saver.wait.is_some()),
            _ => {}
        }
    }
}
