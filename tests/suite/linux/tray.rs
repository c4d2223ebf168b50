//! The wallpaper and the desktop's services: a stand-in tray, and a stand-in lock screen.

use std::{
    collections::HashMap,
    process::Stdio,
    sync::{Arc, Mutex},
};

use zbus::{
    blocking::{Connection, connection::Builder},
    zvariant::{OwnedValue, Value},
};

use super::{
    panel::{self, FILE, row},
    screen::{Area, Running, Screen, assert_rests, await_status, eventually, is_mostly, pause},
};
use crate::support::{PROGRAM, assert_mentions};

/// What the panel's window leaves in sight.
const EDGE: Area = [1280, 0, 200, 720];

#[derive(Clone, Default)]
struct Watcher(Arc<Mutex<Option<String>>>);

#[zbus::interface(name = "org.kde.StatusNotifierWatcher")]
impl Watcher {
    fn register_status_notifier_item(&self, service: String) {
        *self.0.lock().unwrap() = Some(service);
    }

    #[zbus(property)]
    fn is_status_notifier_host_registered(&self) -> bool {
        true
    }
}

struct Tray(Connection, Watcher);

impl Tray {
    fn new(address: &str) -> Self {
        let (watcher, builder) = (Watcher::default(), Builder::address(address).unwrap());
        let builder = builder.serve_at("/StatusNotifierWatcher", watcher.clone()).unwrap();
        Self(builder.name("org.kde.StatusNotifierWatcher").unwrap().build().unwrap(), watcher)
    }

    fn call(
        &self,
        method: &str,
        body: &(impl serde::Serialize + zbus::zvariant::DynamicType),
    ) -> Option<zbus::Message> {
        let service = self.1.0.lock().unwrap().clone()?;
        self.0.call_method(Some(service), "/MenuBar", Some("com.canonical.dbusmenu"), method, body).ok()
    }

    fn mentions(&self, word: &str) -> bool {
        let reply = self.call("GetGroupProperties", &(Vec::<i32>::new(), vec!["label"]));
        reply.is_some_and(|reply| String::from_utf8_lossy(reply.body().data()).contains(word))
    }

    /// Its id, and whether it is ticked.
    fn item(&self, label: &str) -> Option<(i32, bool)> {
        let reply = self.call("GetGroupProperties", &(Vec::<i32>::new(), Vec::<&str>::new()))?;
        let items: Vec<(i32, HashMap<String, OwnedValue>)> = reply.body().deserialize().unwrap();
        let (id, properties) = items.iter().find(|(_, properties)| {
            properties.get("label").is_some_and(|text| **text == Value::from(label))
        })?;
        Some((*id, properties.get("toggle-state").is_some_and(|state| **state == Value::I32(1))))
    }

    fn choose(&self, label: &str) {
        // The menu may be made anew between the two calls.
        eventually(label, || {
            self.item(label)
                .and_then(|(id, _)| self.call("Event", &(id, "clicked", Value::I32(0), 0u32)))
                .is_some()
        });
    }
}

#[test]
#[ignore = "needs an X server and D-Bus"]
fn the_tray_pauses_chooses_looks_and_quits_and_its_panel_changes_the_wallpaper_as_it_goes() {
    let screen = Screen::new("1480x720");
    let (_bus, address) = screen.start_bus();
    screen.home.write(".config/matrix-rain/looks/r&b.toml", "color = 'red'\ndensity = 7\n");
    let mut command = screen.program(PROGRAM, "wallpaper --glow 0 --color green");
    let mut wallpaper = Running::start(command.env("DBUS_SESSION_BUS_ADDRESS", &address));
    screen.shows("rain", EDGE, is_mostly(1));
    // At login, the tray may come later than we do.
    let tray = Tray::new(&address);
    let status = &mut screen.program(PROGRAM, "status --json");
    for (state, is_ticked) in [("paused", true), ("raining", false)] {
        tray.choose("Pause");
        await_status(status, state, |status| status["state"] == state);
        eventually("the tick follows", || tray.item("Pause").is_some_and(|item| item.1 == is_ticked));
    }
    tray.choose("R&b");
    await_status(status, "the look", |status| status["preset"] == "r&b");
    screen.ask("set title Now~playing");

    for is_saved in [false, true] {
        let is_open = || screen.program(PROGRAM, "status --to window").output().unwrap().status.success();
        eventually("no panel", || !is_open());
        eventually("the panel", || {
            tray.choose("Settings…");
            pause(1.0);
            is_open()
        });
        screen.run(&format!("xdotool windowmove {} 0 0", screen.window_id()));
        panel::is_open(&screen);
        panel::turn_to(&screen, "Color");
        screen.click(291, row(0));
        screen.shows("a blue wallpaper", EDGE, is_mostly(2));
        if is_saved {
            panel::save(&screen)
        } else {
            screen.keys("Escape")
        }
        eventually("the panel ends", || !is_open());
        let color = if is_saved { "blue" } else { "green" };
        eventually(color, || screen.ask("get color").trim() == color);
    }
    pause(1.0);
    assert_eq!(screen.ask("get color").trim(), "blue", "the flag does not come back with the reload");
    assert_eq!(screen.home.read(FILE), "preset = \"r&b\"\ncolor = \"blue\"\n", "and no script's title");
    tray.choose("Quit");
    assert!(wallpaper.ends().success());
}

#[test]
#[ignore = "needs an X server and D-Bus"]
fn a_typo_in_the_file_costs_one_line_and_shows_in_the_status_the_tray_and_its_panel() {
    let screen = Screen::new("1480x720");
    let (_bus, address) = screen.start_bus();
    let tray = Tray::new(&address);
    screen.home.write(FILE, "densty = 3\ncolor = 'blue'\nglow = 0\n");
    let mut command = screen.program(PROGRAM, "wallpaper");
    let _wallpaper = Running::start(command.env("DBUS_SESSION_BUS_ADDRESS", &address).stderr(Stdio::null()));
    screen.shows("the good lines", EDGE, is_mostly(2));
    assert_mentions(&screen.ask("status"), &["line 1", "densty"]);
    eventually("the tray names it", || tray.mentions("densty"));
    tray.choose("Settings…");
    screen.run(&format!("xdotool windowmove {} 0 0", screen.window_id()));
    screen.shows("the panel names it", panel::PANEL, panel::is_warning);

    screen.home.write(FILE, "density = 3\n");
    screen.shows("no warning", panel::PANEL, |frame| !panel::is_warning(frame));
    screen.ask("quit --to window");
    await_status(&mut screen.program(PROGRAM, "status --json"), "no problem", |status| {
        status["problems"][0].is_null()
    });
    eventually("the tray is clear", || tray.mentions("Pause") && !tray.mentions("densty"));
}

struct LockScreen(Arc<Mutex<bool>>);

#[zbus::interface(name = "org.gnome.ScreenSaver")]
impl LockScreen {
    fn get_active(&self) -> bool {
        *self.0.lock().unwrap()
    }
}

#[test]
#[ignore = "needs an X server and D-Bus"]
fn the_wallpaper_rests_behind_a_lock_screen_that_is_no_window() {
    let (screen, is_locked) = (Screen::new("640x480"), Arc::new(Mutex::new(false)));
    let (_bus, address) = screen.start_bus();
    let builder = Builder::address(address.as_str()).unwrap().name("org.gnome.ScreenSaver").unwrap();
    let _lock =
        builder.serve_at("/org/gnome/ScreenSaver", LockScreen(is_locked.clone())).unwrap().build().unwrap();
    let _wallpaper =
        Running::start(screen.program(PROGRAM, "wallpaper").env("DBUS_SESSION_BUS_ADDRESS", &address));
    screen.shows_rain([0, 0, 640, 480]);
    *is_locked.lock().unwrap() = true;
    assert_rests(&mut screen.program(PROGRAM, "status --json"));
    *is_locked.lock().unwrap() = false;
    screen.shows_rain([0, 0, 640, 480]);
}
