//! The screensaver on Wayland: under headless sway, and started by the real swayidle.

use std::process::Command;

use super::{
    saver::{share_with_nobody, unprivileged},
    screen::{Running, eventually, pause},
};
use crate::support::{Home, frame::Frame, success};

struct Sway {
    _compositor: Option<Running>,
    home: Home,
    program: String,
}

impl Sway {
    fn new(outputs: &[&str]) -> Self {
        let home = Home::new();
        let lines: String = (1..)
            .zip(outputs)
            .map(|(number, output)| format!("output HEADLESS-{number} {output}\n"))
            .collect();
        home.write("sway.conf", format!("xwayland disable\n{lines}"));
        let mut sway = Self { program: share_with_nobody(&home), home, _compositor: None };
        let mut command = sway.command("sway", &["-c", "sway.conf"]);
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
        unprivileged(
            command
                .args(arguments)
                .env("XDG_RUNTIME_DIR", self.home.path(""))
                .env("WAYLAND_DISPLAY", "wayland-1"),
        );
        command
    }

    fn has_rain(&self, output: &str) -> bool {
        success(&mut self.command("grim", &["-o", output, "shot.png"]));
        let frame = Frame::open(self.home.path("shot.png"));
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
