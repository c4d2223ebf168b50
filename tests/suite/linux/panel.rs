//! The settings panel, in a 1280x720 window.

use matrix_rain::settings::Group;
use strum::VariantArray;

use super::screen::{Area, Running, Screen, eventually, has_overlay, is_mostly, pause};
use crate::support::{PROGRAM, frame::Frame, presets};

const FILE: &str = ".config/matrix-rain/settings.toml";
const RAIN: Area = [560, 0, 660, 640];
pub const PANEL: Area = [30, 577, 480, 40];
const BUTTONS_Y: u32 = 644;
/// Light, so that a slow machine still takes each key in a frame of its own.
const LIGHT: &str = "--glow 0 --streak-scale 1";

pub fn turn_to(screen: &Screen, tab: &str) {
    let index = Group::VARIANTS.iter().position(|group| group.to_string() == tab).unwrap() as u32;
    screen.click(85 + 92 * (index % 5), 115 + 34 * (index / 5));
}

pub fn open(screen: &Screen) {
    screen.await_focus();
    screen.keys("Return");
    screen.shows("the panel", PANEL, has_overlay);
    pause(0.5);
}

fn press(screen: &Screen, keys: &str) {
    screen.run(&format!("xdotool key --delay 500 {keys}"));
}

fn is_closed(screen: &Screen) {
    screen.shows("no panel", PANEL, |frame| !has_overlay(frame));
}

fn is_warning(frame: &Frame) -> bool {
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
        "mousemove 289 223",
        "mousedown 1",
        "mousemove 250 231",
        "mousemove 200 241",
        "mouseup 1",
    ]);
    assert_eq!(screen.window(), [0, 0, 1280, 720], "the slider moved, not the window");
    turn_to(&screen, "Color");
    screen.click(332, 189);
    screen.shows("blue", RAIN, |frame| frame.count(|pixel| pixel == [0, 100, 255]) > 50);
    assert_eq!(screen.home.read(FILE), "# mine\nzoom = 1\n");
    screen.click(425, BUTTONS_Y);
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
    // To the Content tab, then past the glyph sets, their field and the mirror switch.
    press(&screen, &format!("{}space {}space Tab Tab", "Right ".repeat(5), "Tab ".repeat(13)));
    screen.run("xdotool type --delay 150 cps~2?");
    screen.mouse(&["keydown shift", "key space", "key n", "keyup shift"]);
    press(&screen, "Tab Tab Tab Tab Tab Tab Tab Return");
    assert!(app.ends().success());
    assert_eq!(screen.home.read(FILE), "mirror = false\nmessage = \"cps 2? N\"\n");
}

#[test]
#[ignore = "needs an X server"]
fn a_burst_of_keys_is_taken_in_order() {
    let screen = Screen::new("1280x720");
    screen.home.write(FILE, "glyphs = 'hex'\n");
    let mut app = screen.start(&format!("settings --then-quit {LIGHT}"));
    screen.shows("the panel", PANEL, has_overlay);
    // Down and Up pass whole lines: to the speed and back, then on to the field for glyphs.
    press(&screen, "Right space");
    screen.run("xdotool key --delay 0 Down Down Down Down Down Right Right Up Up Up Up");
    press(&screen, "Left Left Left space Down Down Down");
    screen.run("xdotool key --delay 0 ctrl+a x y Tab Tab shift+Tab space shift+Tab z");
    press(&screen, "Tab Tab Tab Tab Tab Tab Tab Tab Tab Tab Return");
    assert!(app.ends().success());
    assert_eq!(screen.home.read(FILE), "glyphs = \"xyz\"\nspeed = 1.5\nmirror = false\n");
}

#[test]
#[ignore = "needs an X server"]
fn cancel_restores_and_reset_returns_to_the_defaults() {
    // Full screen would be larger than the window.
    let screen = Screen::new("1282x720");
    screen.home.write(FILE, "color = 'red'\n");
    let _app = screen.rain(&format!("--windowed {LIGHT}"));
    screen.keys("space");
    let before = screen.settled([0, 0, 1280, 720]);
    open(&screen);
    screen.click(115, BUTTONS_Y);
    screen.shows("the default green", RAIN, is_mostly(1));
    screen.keys("Escape");
    screen.shows("the rain as it was", [0, 0, 1280, 720], |frame| *frame == before);
    assert_eq!(screen.home.read(FILE), "color = 'red'\n");

    open(&screen);
    screen.click(115, BUTTONS_Y);
    screen.click(425, BUTTONS_Y);
    eventually("the file is empty", || screen.home.read(FILE).is_empty());
    assert_eq!(screen.home.read(".config/matrix-rain/looks/previous.toml"), "color = \"red\"\n");
    assert_eq!(screen.window()[2], 1280, "it stays in its window");
}

#[test]
#[ignore = "needs an X server"]
fn save_as_makes_a_look_that_the_panel_then_offers() {
    let screen = Screen::new("1280x720");
    let _app = screen.rain(&format!("--color red {LIGHT}"));
    open(&screen);
    screen.click(200, 551);
    screen.run("xdotool type --delay 150 Red~one");
    press(&screen, "Return");
    let look = ".config/matrix-rain/looks/red-one.toml";
    eventually("the look is written", || screen.home.path(look).exists());
    assert_eq!(screen.home.read(look), "color = \"red\"\nglow = 0\n");
    // The first look, and then the new one, which starts a line of its own.
    screen.click(100, 189);
    screen.click(100, 189 + 34 * presets().len() as u32 / 3);
    screen.click(425, BUTTONS_Y);
    is_closed(&screen);
    assert_eq!(screen.home.read(FILE), "preset = \"red-one\"\n");
}

#[test]
#[ignore = "needs an X server"]
fn save_refuses_a_bad_value() {
    let screen = Screen::new("1280x720");
    let _app = screen.rain(LIGHT);
    open(&screen);
    turn_to(&screen, "Color");
    screen.click(350, 285);
    screen.run("xdotool type --delay 150 xx");
    // An edit to another setting must not make it forget.
    screen.click(290, 319);
    screen.click(425, BUTTONS_Y);
    screen.shows("why not", [30, 567, 480, 60], is_warning);
    assert!(!screen.home.path(FILE).exists());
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
        screen.click(425, BUTTONS_Y);
        screen.shows("why not", [30, 567, 480, 60], is_warning);
    }
}
