//! A driver that resets, goes away or loses a surface: see `tests/fixtures/failing-driver.c`.

use std::{
    fs,
    process::{Command, Stdio},
    time::Instant,
};

use super::{
    panel,
    screen::{Area, Running, Screen, eventually, has_overlay, has_particles, is_mostly, pause},
};
use crate::support::{Home, PROGRAM, assert_mentions, failure, frame::Frame, success};

/// Clear of the statistics.
const RAIN: Area = [250, 0, 390, 400];

struct Driver<'a>(&'a Home);

impl<'a> Driver<'a> {
    fn new(home: &'a Home) -> Self {
        let loader = success(Command::new("gcc").arg("-print-file-name=libvulkan.so.1"));
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/failing-driver.c");
        // If it were ever unloaded, the real one would answer to its name.
        let options =
            ["-Wall", "-Werror", "-shared", "-fPIC", "-Wl,-z,nodelete", "-o", "libvulkan.so.1", source];
        success(home.program("gcc").args(options).arg(format!("-DREAL_LOADER={:?}", loader.trim())));
        Self(home)
    }

    fn start(&self, mut command: Command) -> Running {
        Running::start(command.env("LD_LIBRARY_PATH", self.0.path("")).stderr(Stdio::piped()))
    }

    fn begin(&self, state: &str) {
        self.0.write(state, "");
    }

    fn end(&self, state: &str) {
        fs::remove_file(self.0.path(state)).unwrap();
    }

    fn strike(&self, fault: &str) {
        self.begin(fault);
        eventually("the fault strikes", || !self.0.path(fault).exists());
    }

    fn devices_made(&self) -> usize {
        self.0.read("devices").matches('+').count()
    }

    /// Returns once a fresh process has a device.
    fn reset(&self) {
        let before = self.devices_made();
        self.strike("reset");
        eventually("a new device", || self.devices_made() > before);
    }
}

#[test]
#[ignore = "needs an X server"]
fn the_same_rain_returns_in_the_same_process_and_place_after_each_loss_of_the_gpu() {
    let screen = Screen::new("800x600");
    let driver = Driver::new(&screen.home);
    let mut app = driver.start(screen.program(PROGRAM, "--quality high --size 640x480 --message Neo"));
    screen.shows_rain(screen.window());
    screen.run(&format!("xdotool windowmove {} 0 0", screen.window_id()));
    // The statistics keep a paused app drawing, and their text must come back too.
    screen.keys("c plus");
    pause(1.0);
    screen.keys("space s");
    let labels = [32, 32, 80, 130];
    screen.settled([250, 0, 390, 480]);
    let before = (screen.grab(RAIN), screen.grab(labels));
    assert!(is_mostly(2)(&before.0));
    for _ in 0..5 {
        driver.reset();
        screen.shows("the same rain", RAIN, |frame| *frame == before.0);
        screen.shows("the same text", labels, |frame| *frame == before.1);
        assert_eq!(screen.window(), [0, 0, 640, 480]);
    }
    screen.keys("space");
    screen.shows_rain(RAIN);
    assert!(app.is_running(), "a host watches the process that it started");
}

#[test]
#[ignore = "needs an X server"]
fn particles_and_the_panels_draft_come_back_and_a_reset_during_f12_is_survived() {
    let screen = Screen::new("1280x720");
    let driver = Driver::new(&screen.home);
    let mut app = driver.start(screen.program(PROGRAM, "--glow 0 --density 1 --particles --head-color red"));
    screen.shows("particles", RAIN, has_particles);
    for delay in [0.0, 0.03, 0.1] {
        screen.await_focus();
        screen.run("xdotool key --delay 0 F12");
        pause(delay);
        driver.reset();
        screen.shows("particles again", RAIN, has_particles);
    }
    panel::open(&screen);
    panel::turn_to(&screen, "Color");
    screen.click(291, panel::row(0));
    let is_blue = |frame: &Frame| frame.count(|[_, green, blue]| blue > 60 && blue / 2 > green) > 50;
    screen.shows("blue", [600, 0, 680, 720], is_blue);
    driver.reset();
    screen.await_focus();
    screen.shows("the panel", panel::PANEL, has_overlay);
    screen.shows("blue again", [600, 0, 680, 720], is_blue);
    screen.keys("Escape");
    screen.shows("the draft cancelled", [600, 0, 680, 720], |frame| !is_blue(frame));
    assert!(app.is_running());
}

#[test]
#[ignore = "needs an X server"]
fn a_hosted_saver_comes_back_too_and_one_that_waits_for_the_gpu_still_ends_on_input() {
    let screen = Screen::new("640x480");
    let driver = Driver::new(&screen.home);
    let hosted = driver.start(screen.program(PROGRAM, "--root"));
    screen.shows_rain(RAIN);
    driver.reset();
    screen.shows_rain(RAIN);
    drop(hosted);

    let mut saver = driver.start(screen.program(PROGRAM, "screensaver"));
    screen.shows_rain(screen.window());
    driver.begin("unplugged");
    driver.strike("reset");
    pause(3.0);
    assert!(saver.is_running());
    screen.mouse(&["mousemove_relative 40 0"]);
    assert!(saver.ends().success());
}

#[test]
#[ignore = "needs an X server"]
fn it_waits_for_a_gpu_that_is_away_and_does_not_settle_for_software() {
    let screen = Screen::new("640x480");
    let driver = Driver::new(&screen.home);
    let _saver = driver.start(screen.program(PROGRAM, "screensaver"));
    screen.shows_rain(RAIN);
    for (outage, seconds, made) in [("unplugged", 10.0, 1), ("software", 3.0, 2)] {
        driver.begin(outage);
        driver.strike("reset");
        pause(seconds);
        assert_eq!(driver.devices_made(), made, "{outage}");
        let search = screen.program("xdotool", "search --onlyvisible --name Matrix~Rain").output().unwrap();
        assert!(search.stdout.is_empty(), "{outage}: a window is left");
        driver.end(outage);
        screen.shows_rain(RAIN);
    }
}

#[test]
#[ignore = "needs an X server"]
fn monitors_can_come_and_go_while_the_gpu_is_away() {
    let screen = Screen::new("640x480,640x480");
    let driver = Driver::new(&screen.home);
    let _app = driver.start(screen.program(PROGRAM, ""));
    let second = [640, 0, 640, 400];
    screen.shows_rain(second);
    for (change, left) in [("--off", RAIN), ("--mode monitor1 --pos 640x0", second)] {
        driver.begin("unplugged");
        driver.strike("reset");
        screen.run(&format!("xrandr --fb 1280x480 --output DUMMY1 {change}"));
        pause(2.0);
        driver.end("unplugged");
        screen.shows_rain(left);
    }
}

#[test]
#[ignore = "needs an X server"]
fn rain_returns_after_a_lost_surface() {
    let screen = Screen::new("640x480,640x480");
    let driver = Driver::new(&screen.home);
    let _app = driver.start(screen.program(PROGRAM, ""));
    for _ in 0..2 {
        screen.shows_rain([0, 0, 640, 400]);
        screen.shows_rain([640, 0, 640, 400]);
        driver.strike("surface");
        pause(0.5);
    }
    screen.shows_rain([0, 0, 640, 400]);
    assert_eq!(driver.devices_made(), 1);
}

#[test]
#[ignore = "needs an X server"]
fn a_gpu_that_cannot_reach_the_display_is_passed_over_except_for_an_export() {
    let screen = Screen::new("640x480");
    let driver = Driver::new(&screen.home);
    driver.begin("blind");
    assert_mentions(&driver.start(screen.program(PROGRAM, "")).fails(), &["no usable GPU"]);
    assert!(driver.start(screen.program(PROGRAM, "render a.png --size 64x64")).ends().success());
}

#[test]
#[ignore = "needs an X server"]
fn endless_loss_of_the_gpu_ends_with_a_message() {
    let screen = Screen::new("640x480");
    let driver = Driver::new(&screen.home);
    let mut app = driver.start(screen.program(PROGRAM, ""));
    screen.shows_rain(RAIN);
    let start = Instant::now();
    eventually("it gives up", || {
        driver.begin("reset");
        !app.is_running()
    });
    assert_mentions(&app.fails(), &["keeps failing", "driver"]);
    assert_eq!(driver.devices_made(), 1 + 10, "the first device, and ten tries");
    assert!(start.elapsed().as_secs_f64() > 9.0 * 0.7, "the tries came too fast");

    let drilled = screen.program("timeout", "60").arg(PROGRAM).args(["--lose-gpu-every", "0"]).output();
    assert_mentions(&failure(drilled.unwrap()), &["keeps failing", "driver"]);
}

#[test]
#[ignore = "needs a GPU"]
fn a_reset_during_an_export_is_reported_and_leaves_nothing() {
    let home = Home::new();
    let driver = Driver::new(&home);
    for delay in [0.0, 0.03, 0.07] {
        let mut export = driver.start(home.command("render out/%d.png --size 640x360 --duration 600"));
        eventually("it has begun to write", || home.path("out").exists() && !home.list("out").is_empty());
        pause(delay);
        driver.strike("reset");
        assert_mentions(&export.fails(), &["GPU was reset"]);
        assert!(!home.path("out").exists());
    }
}

#[test]
#[ignore = "a long trial"]
fn long_trial_software_takes_over_from_a_gpu_that_never_returns() {
    let screen = Screen::new("640x480");
    let driver = Driver::new(&screen.home);
    let _app = driver.start(screen.program(PROGRAM, ""));
    screen.shows_rain(RAIN);
    driver.begin("software");
    driver.strike("reset");
    pause(50.0);
    assert_eq!(driver.devices_made(), 1);
    screen.shows_rain(RAIN);
}

#[test]
#[ignore = "a long trial"]
fn long_trial_a_gpu_that_never_returns_ends_with_a_message() {
    let screen = Screen::new("640x480");
    let driver = Driver::new(&screen.home);
    let mut app = driver.start(screen.program(PROGRAM, ""));
    screen.shows_rain(RAIN);
    driver.begin("unplugged");
    driver.strike("reset");
    pause(50.0);
    assert!(app.is_running());
    assert_mentions(&app.fails(), &["has not come back"]);
}

/// From each reset until the picture moves again.
#[test]
#[ignore = "a long trial"]
fn long_trial_recovery_time() {
    let screen = Screen::new("1280x720");
    let driver = Driver::new(&screen.home);
    let app = driver.start(screen.program(PROGRAM, "--quality high"));
    for _ in 0..5 {
        screen.shows_rain(RAIN);
        pause(2.0);
        let start = Instant::now();
        driver.reset();
        let frozen = screen.grab(RAIN);
        screen.shows("rain again", RAIN, |frame| *frame != frozen && frame.light() > 2.0);
        println!("{} ms, {} kB", start.elapsed().as_millis(), app.status("RssAnon").unwrap());
        assert!(start.elapsed().as_secs_f64() < 2.0);
    }
}
