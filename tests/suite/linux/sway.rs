//! The screensaver and the wallpaper on Wayland, under headless sway.

use std::process::Command;

use super::{
    saver::{share_with_nobody, unprivileged},
    screen::{Running, assert_rests, await_status, eventually, is_mostly, pause, tool},
};
use crate::support::{Home, frame::Frame, success};

struct Sway {
    _compositor: Option<Running>,
    home: Home,
    program: String,
    is_recent: bool,
}

impl Sway {
    fn new(outputs: &[&str]) -> Self {
        Self::start(outputs, false)
    }

    /// A recent one is Debian 13's, from the Wine rig, which needs root.
    fn start(outputs: &[&str], is_recent: bool) -> Self {
        let home = Home::new();
        let lines: String = (1..)
            .zip(outputs)
            .map(|(number, output)| format!("output HEADLESS-{number} {output}\n"))
            .collect();
        home.write("sway.conf", format!("xwayland disable\n{lines}"));
        let mut sway = Self { program: share_with_nobody(&home), home, is_recent, _compositor: None };
        let mut command = match is_recent {
            true => sway.command(&tool("wine-dx12"), &["exec", "sway", "-c", "sway.conf"]),
            false => sway.command("sway", &["-c", "sway.conf"]),
        };
        command
            .envs([("WLR_BACKENDS", "headless"), ("WLR_RENDERER", "pixman")])
            .env_remove("WAYLAND_DISPLAY");
        sway._compositor =
            Some(Running::start(command.env("WLR_HEADLESS_OUTPUTS", outputs.len().to_string())));
        eventually("sway is up", || sway.home.path("wayland-1").exists());
        sway
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = self.home.program(program);
        command
            .args(arguments)
            .env("XDG_RUNTIME_DIR", self.home.path(""))
            .env("WAYLAND_DISPLAY", "wayland-1");
        if !self.is_recent {
            unprivileged(&mut command);
        }
        command
    }

    fn order(&self, command: &str) {
        success(&mut self.try_order(command));
    }

    fn try_order(&self, command: &str) -> Command {
        let socket = self.home.list(".").into_iter().find(|name| name.starts_with("sway-ipc")).unwrap();
        self.command("swaymsg", &["-s", &socket, "--", command])
    }

    fn grab(&self, output: &str) -> Frame {
        success(&mut self.command("grim", &["-o", output, "shot.png"]));
        Frame::open(self.home.path("shot.png"))
    }

    fn has_rain(&self, output: &str) -> bool {
        let frame = self.grab(output);
        frame.black() > 0.2 && frame.strips(5).iter().all(|light| *light > 5.0)
    }

    fn press(&self, key: &str) {
        success(&mut self.command("wtype", &["-s", "1000", "-k", key, "-s", "500"]));
    }
}

#[test]
#[ignore = "needs sway"]
fn it_covers_every_output_and_ends_on_a_key() {
    let sway = Sway::new(&["mode 640x480 pos 0 0", "mode 480x640 pos 640 0 scale 2"]);
    for (arguments, key) in [(&["screensaver"][..], "a"), (&[], "Escape")] {
        let mut saver = Running::start(&mut sway.command(&sway.program, arguments));
        for output in ["HEADLESS-1", "HEADLESS-2"] {
            eventually("rain from edge to edge", || sway.has_rain(output));
        }
        pause(1.0);
        assert!(saver.is_running());
        sway.press(key);
        assert!(saver.ends().success());
    }
}

#[test]
#[ignore = "needs sway and swayidle"]
fn swayidles_later_lock_fires_while_the_saver_rains() {
    for wait in [&["-w"][..], &[]] {
        let sway = Sway::new(&["mode 640x480"]);
        let saver = format!("'{}' screensaver", sway.program);
        let arguments = [wait, &["timeout", "1", &saver, "timeout", "5", "touch locked"]].concat();
        let idle = Running::start(&mut sway.command("swayidle", &arguments));
        eventually("rain", || sway.has_rain("HEADLESS-1"));
        eventually("the lock command", || sway.home.path("locked").exists());
        assert!(sway.has_rain("HEADLESS-1"), "{wait:?}");
        drop(idle);
        sway.press("a");
        eventually("the saver ends", || !sway.has_rain("HEADLESS-1"));
    }
}

const TWO_OUTPUTS: [&str; 2] = ["mode 640x480 pos 0 0", "mode 720x480 pos 640 0 scale 1.5"];

/// Returns the wallpaper, and the window that now covers the first output.
fn assert_is_a_wallpaper(sway: &Sway) -> [Running; 2] {
    let wallpaper = Running::start(&mut sway.command(&sway.program, &["wallpaper", "--glow=0"]));
    let status = &mut sway.command(&sway.program, &["status", "--json"]);
    for output in ["HEADLESS-1", "HEADLESS-2"] {
        eventually("rain from edge to edge", || sway.has_rain(output));
    }
    assert_eq!(await_status(status, "an answer", |_| true)["surfaces"][1]["width"], 720, "in real pixels");
    success(&mut sway.command(&sway.program, &["set", "color", "blue"]));
    eventually("blue", || is_mostly(2)(&sway.grab("HEADLESS-2")));

    // sway runs this binding only for a click that no surface takes.
    sway.order("bindsym --whole-window button1 exec touch clicked");
    sway.order(
        "seat seat0 cursor set 100 100; seat seat0 cursor press button1; seat seat0 cursor release button1",
    );
    eventually("a click reaches the desktop", || sway.home.path("clicked").exists());

    sway.order("focus output HEADLESS-1; for_window [app_id=matrix-rain] floating enable");
    let options = ["--size=200x200", "--background=white", "--density=1", "--fps=5"];
    let window = Running::start(&mut sway.command(&sway.program, &options));
    eventually("a window over the rain", || {
        let frame = sway.grab("HEADLESS-1");
        frame.crop(240, 160, 160, 160).light() > 200.0 && is_mostly(2)(&frame.crop(0, 0, 200, 480))
    });
    sway.order("fullscreen enable");
    let covered = await_status(status, "one is covered", |status| status["surfaces"][0]["visible"] == false);
    await_status(status, "the other rains on", |status| {
        status["frames"].as_u64() > covered["frames"].as_u64().map(|frames| frames + 10)
    });
    [wallpaper, window]
}

#[test]
#[ignore = "needs sway"]
fn the_wallpaper_follows_scripts_and_new_outputs_and_rests_under_a_full_screen_window() {
    let sway = Sway::new(&TWO_OUTPUTS);
    let [_wallpaper, window] = assert_is_a_wallpaper(&sway);
    drop(window);
    sway.order("output HEADLESS-3 mode 400x300 pos 2000 0; create_output");
    let status = &mut sway.command(&sway.program, &["status", "--json"]);
    await_status(status, "all in sight", |status| {
        (0..3).all(|index| status["surfaces"][index]["visible"] == true)
    });
    eventually("rain on the new output", || sway.has_rain("HEADLESS-3"));
}

#[test]
#[ignore = "a long trial"]
fn long_trial_a_recent_sway_unplugs_an_output_and_tells_of_idleness() {
    let sway = Sway::start(&TWO_OUTPUTS, true);
    let [_wallpaper, window] = assert_is_a_wallpaper(&sway);
    let status = &mut sway.command(&sway.program, &["status", "--json"]);
    sway.order("output HEADLESS-2 unplug");
    await_status(status, "one is unplugged", |status| status["surfaces"].as_array().unwrap().len() == 1);
    assert_rests(status);
    drop(window);
    await_status(status, "rain again", |status| status["state"] == "raining");
    let _watcher =
        Running::start(&mut sway.command(&sway.program, &["screensaver", "--after=0.03", "--color=red"]));
    eventually("the saver", || is_mostly(0)(&sway.grab("HEADLESS-1")));
    sway.press("a");
    // It ends before it can say that it has, and dropping it would end only the rig's script.
    sway.try_order("exit").status().ok();
}
