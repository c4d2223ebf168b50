//! The settings panel, in a 1280x720 window.

use matrix_rain::internals::Group;
use strum::VariantArray;

use super::screen::{Area, Running, Screen, eventually, has_overlay, is_mostly};
use crate::support::{
    PROGRAM,
    frame::{Frame, peak},
};

pub const FILE: &str = ".config/matrix-rain/settings.toml";
pub const RAIN: Area = [600, 50, 620, 600];
/// The status line.
pub const PANEL: Area = [30, 594, 540, 54];
const BUTTONS_Y: u32 = 669;
const SAVE_X: u32 = 475;
/// Light, so that a slow machine still takes each key in a frame of its own.
pub const LIGHT: &str = "--glow 0 --streak-scale 1";

pub fn turn_to(screen: &Screen, tab: &str) {
    let index = Group::VARIANTS.iter().take_while(|group| group.to_string() != tab).count() as u32;
    choose(screen, 50 + 105 * (index % 5), 88 + 32 * (index / 5));
}

/// Clicks a button clear of its label, and waits for it to light up.
pub fn choose(screen: &Screen, x: u32, y: u32) {
    screen.click(x, y);
    screen.shows("a lit button", [x, y, 2, 2], |frame| frame.pixels().all(|pixel| peak(pixel) > 240));
}

/// The height of a page's row, if those above it have one line each.
pub fn row(index: u32) -> u32 {
    171 + 36 * index
}

/// The picture on a card of the gallery.
pub fn thumbnail(index: usize) -> Area {
    [44 + 132 * (index as u32 % 4), 234 + 100 * (index as u32 / 4), 116, 16]
}

pub fn choose_look(screen: &Screen, index: usize) {
    choose(screen, thumbnail(index)[0] + 100, thumbnail(index)[1] + 76);
}

pub fn open(screen: &Screen) {
    screen.await_focus();
    screen.keys("Return");
    is_open(screen);
}

pub fn is_open(screen: &Screen) {
    screen.shows("the panel", PANEL, has_overlay);
    screen.await_frames();
}

pub fn press(screen: &Screen, keys: &str) {
    for key in keys.split(' ') {
        screen.keys(key);
        screen.await_frames();
    }
}

pub fn save(screen: &Screen) {
    screen.click(SAVE_X, BUTTONS_Y);
}

pub fn is_closed(screen: &Screen) {
    screen.shows("no panel", PANEL, |frame| !has_overlay(frame));
}

pub fn is_warning(frame: &Frame) -> bool {
    frame.count(|[red, green, blue]| red > 200 && green > 150 && blue < 20) > 100
}

#[test]
#[ignore = "needs an X server"]
fn a_change_by_mouse_shows_at_once_and_is_there_after_a_restart() {
    let screen = Screen::new("1280x720");
    screen.home.write(FILE, "# mine\nzoom = 1\n");
    let app = screen.rain(&format!("--windowed {LIGHT}"));
    open(&screen);
    turn_to(&screen, "Rain");
    screen.mouse(&[
        "mousemove 319 171",
        "mousedown 1",
        "mousemove 280 180",
        "mousemove 238 190",
        "mouseup 1",
    ]);
    assert_eq!(screen.window(), [0, 0, 1280, 720], "the slider moved, not the window");
    turn_to(&screen, "Color");
    screen.click(291, row(0));
    screen.shows("blue", RAIN, |frame| frame.count(|pixel| pixel == [0, 100, 255]) > 50);
    assert_eq!(screen.home.read(FILE), "# mine\nzoom = 1\n");
    save(&screen);
    is_closed(&screen);
    assert_eq!(
        screen.home.read(FILE),
        "# mine\nzoom = 1\ndensity = 2\ncolor = \"blue\"\n",
        "and nothing from a flag"
    );

    drop(app);
    let _app = screen.rain("--density 5");
    screen.shows("blue again", RAIN, is_mostly(2));
}

#[test]
#[ignore = "needs an X server"]
fn it_works_by_keyboard_at_double_scale_and_typing_triggers_no_hotkey() {
    let screen = Screen::new("1280x720");
    let mut app = Running::start(
        screen.program(PROGRAM, &format!("settings --then-quit {LIGHT}")).env("WINIT_X11_SCALE_FACTOR", "2"),
    );
    screen.shows("the panel", PANEL, has_overlay);
    assert_eq!(screen.window(), [0, 0, 1280, 720]);
    // A slider is moved and put back, and another is left moved. Then to the Content tab's message.
    press(&screen, "Next Down Down Right Delete Down Right Next Next Next Next Down");
    screen.run("xdotool type --delay 150 cps~2?");
    screen.mouse(&["keydown shift", "key space", "key n", "keyup shift"]);
    // The clock's switch uncovers its format, which Down then reaches.
    press(&screen, "Tab space Down Down Right space ctrl+s");
    assert!(app.ends().success());
    assert_eq!(
        screen.home.read(FILE),
        "speed = 1.2\nmessage = \"cps 2? N\"\nclock = true\nclock-format = \"12h\"\n"
    );
}

#[test]
#[ignore = "needs an X server"]
fn a_burst_of_keys_is_taken_in_order() {
    let screen = Screen::new("1280x720");
    screen.home.write(FILE, "glyphs = 'hex'\n");
    let mut app = screen.start(&format!("settings --then-quit {LIGHT}"));
    screen.shows("the panel", PANEL, has_overlay);
    press(&screen, "Next");
    screen.run("xdotool key --delay 0 Down Down Down Right Right");
    // To the Content tab, and up from the buttons to the field for glyphs.
    press(&screen, "Next Next Next Next Up Up Up Up Up");
    screen.run("xdotool key --delay 0 ctrl+a x y Tab Tab shift+Tab space shift+Tab z ctrl+s");
    assert!(app.ends().success());
    assert_eq!(screen.home.read(FILE), "glyphs = \"xyz\"\nspeed = 1.5\nmirror = false\n");
}

#[test]
#[ignore = "needs an X server"]
fn with_no_environment_or_an_unwritable_home_it_runs_and_save_says_why_not() {
    let screen = Screen::new("1280x720");
    // Nothing can be made under /proc, even by root.
    for (arguments, home) in [("--config /proc/none.toml", None), ("", Some(("HOME", "/proc")))] {
        let mut command = screen.program(PROGRAM, &format!("settings {LIGHT} {arguments}"));
        let _app = Running::start(command.env_clear().env("DISPLAY", &screen.display).envs(home));
        screen.shows_rain(RAIN);
        save(&screen);
        screen.shows("why not", PANEL, is_warning);
    }
}

#[test]
#[ignore = "needs an X server"]
fn the_settings_window_grows_with_the_monitors_scaling() {
    let screen = Screen::new("2000x1200");
    let mut command = screen.program(PROGRAM, &format!("settings --density 1 {LIGHT}"));
    let _app = Running::start(command.env("WINIT_X11_SCALE_FACTOR", "1.5"));
    assert_eq!(screen.window(), [40, 60, 1920, 1080]);
    screen.shows("the panel's buttons", [40 + 60, 60 + 1026, 700, 12], has_overlay);
}

#[test]
#[ignore = "needs an X server"]
fn save_as_waits_for_typing_and_asks_before_it_replaces() {
    const LOOK: &str = ".config/matrix-rain/looks/acme-nyc.toml";
    let screen = Screen::new("1280x720");
    let app = screen.start(&format!("settings {LIGHT}"));
    is_open(&screen);
    // All of it arrives in one frame, as on a very slow machine.
    let type_and_click = || {
        app.signal("STOP");
        screen.run("xdotool mousemove 300 570 click 1 type --delay 5 ACME~NYC");
        screen.run("xdotool mousemove 510 570 click 1");
        app.signal("CONT");
    };
    type_and_click();
    eventually("the look is written", || screen.home.path(LOOK).exists());
    // Its scratch folder goes a moment later.
    eventually("no other look is", || screen.home.list(".config/matrix-rain/looks") == ["acme-nyc.toml"]);

    screen.ask("set color red");
    type_and_click();
    screen.shows("the question", PANEL, is_warning);
    assert_eq!(screen.home.list(".config/matrix-rain/looks"), ["acme-nyc.toml"]);
    screen.click(510, 570);
    eventually("the look is replaced", || screen.home.read(LOOK).contains("red"));
}

#[test]
#[ignore = "needs an X server"]
fn closing_the_window_asks_first_only_if_the_panel_has_unsaved_changes() {
    let screen = Screen::new("1280x720");
    let close = || screen.mouse(&["mousemove 1150 100", "mousemove 1253 27", "sleep 0.5", "click 1"]);
    let mut app = screen.start(&format!("settings {LIGHT}"));
    is_open(&screen);
    choose_look(&screen, 3);
    close();
    screen.shows("the question", PANEL, is_warning);
    choose_look(&screen, 4);
    screen.shows("no question", PANEL, |frame| !is_warning(frame));
    screen.keys("alt+F4");
    screen.shows("the question again", PANEL, is_warning);
    close();
    assert!(app.ends().success() && !screen.home.path(FILE).exists());

    let mut app = screen.start(&format!("settings {LIGHT}"));
    is_open(&screen);
    screen.keys("alt+F4");
    assert!(app.ends().success());
}
