//! Every key and the mouse, in a real window.

use std::io::Write;

use super::screen::{Area, Running, Screen, eventually, has_overlay, has_particles, is_mostly, pause};
use crate::support::{PROGRAM, assert_mentions, frame::Frame};

const WHOLE: Area = [0, 0, 960, 600];
const BOTTOM: Area = [0, 540, 960, 60];

fn has_warning_caption(frame: &Frame) -> bool {
    frame.count(|pixel| pixel == [255, 191, 0]) > 100
}

#[test]
#[ignore = "needs an X server"]
fn it_starts_full_of_rain_with_no_flash_and_esc_ends_it() {
    let screen = Screen::new("960x600");
    let mut app = screen.start("--seed 1");
    let first = screen.shows("anything", [8, 8, 944, 584], |frame| frame.light() > 0.0);
    assert!(first.bright() < 0.2 && first.strips(5).iter().all(|light| *light > 5.0));
    assert_eq!(screen.window(), WHOLE);
    screen.shows("the hint", BOTTOM, has_overlay);
    screen.shows("the hint gone", BOTTOM, |frame| !has_overlay(frame));
    screen.keys("Escape");
    assert!(app.ends().success());
}

#[test]
#[ignore = "needs an X server"]
fn overlays_and_colors_answer_their_keys_while_paused() {
    let screen = Screen::new("960x600");
    let _app = screen.rain("");
    screen.keys("space");
    let paused = screen.settled(WHOLE);
    // The fade times add digits to the atlas, which rounds a few pixels differently.
    let is_as_paused = |frame: &Frame| frame.difference(&paused) < 0.01;
    for key in ["question", "F1", "grave", "s"] {
        screen.keys(key);
        screen.shows(key, WHOLE, |frame| frame.difference(&paused) > 0.3);
        screen.keys(key);
        screen.shows("the same paused rain", WHOLE, is_as_paused);
    }
    for channel in [2, 0, 0] {
        let before = screen.grab([0, 0, 960, 500]);
        screen.keys("c");
        screen
            .shows("the next color", [0, 0, 960, 500], |frame| is_mostly(channel)(frame) && *frame != before);
    }
    let amber = screen.settled(WHOLE);
    screen.keys("c");
    screen.shows("a caption", BOTTOM, has_overlay);
    let cycle = screen.settled(WHOLE);
    assert!(cycle != amber && cycle != paused, "the cycle has a color of its own");
    screen.keys("c");
    screen.shows("green again", WHOLE, is_as_paused);
    screen.keys("space");
    screen.shows_rain(WHOLE);
}

#[test]
#[ignore = "needs an X server"]
fn density_preset_and_particle_keys_change_the_rain() {
    let screen = Screen::new("960x600");
    let _app = screen.rain("--density 4 --speed 4 --zoom 0 --fade 1 --head-color red");
    screen.keys("plus equal KP_Add plus plus plus plus plus plus plus");
    screen.shows("heavy rain", WHOLE, |frame| frame.light() > 25.0);
    screen.keys("minus KP_Subtract minus minus minus minus minus minus minus minus");
    screen.shows("light rain", WHOLE, |frame| frame.light() < 5.0);
    screen.keys("p");
    screen.shows("particles", [0, 0, 960, 500], has_particles);
    screen.keys("space");
    let mut before = screen.settled(WHOLE);
    for key in ["2", "3", "4", "5", "6", "7", "8", "9", "1"] {
        screen.keys(key);
        screen.shows("a caption", BOTTOM, has_overlay);
        let frame = screen.settled(WHOLE);
        assert!(frame.difference(&before) > 0.2, "{key}");
        before = frame;
    }
    screen.mouse(&["click 4"]);
    screen.shows("the wheel's caption", BOTTOM, has_overlay);
    assert!(screen.home.list("").is_empty(), "hotkeys write nothing");
}

#[test]
#[ignore = "needs an X server"]
fn statistics_are_filled_at_once_and_update_while_paused() {
    let screen = Screen::new("960x600");
    let _app = screen.rain("");
    screen.keys("space");
    screen.settled(WHOLE);
    screen.keys("s");
    let (rows, density_row) = ([40, 72, 200, 150], [40, 146, 200, 22]);
    let first = screen.shows("the overlay", rows, has_overlay);
    assert!(first.count(|pixel| pixel.iter().all(|level| *level > 200)) > 200);
    let before = screen.grab(density_row);
    screen.keys("plus");
    screen.shows("a new density", density_row, |frame| *frame != before);
}

#[test]
#[ignore = "needs an X server"]
fn the_window_drags_resizes_minimises_and_remembers_its_place() {
    let screen = Screen::new("1400x900");
    let mut app = screen.rain("--windowed --glow 0");
    assert_eq!(screen.window(), [60, 90, 1280, 720]);
    let is_at = |area: Area| eventually(&format!("{area:?}"), || screen.window() == area);

    screen.mouse(&[
        "mousemove 1337 807",
        "mousedown 1",
        "mousemove 1000 600",
        "mousemove 697 447",
        "mouseup 1",
    ]);
    is_at([60, 90, 640, 360]);
    for (from, to, area) in
        [("300 300", "400 350", [160, 140, 640, 360]), ("400 300", "500 400", [260, 240, 640, 360])]
    {
        screen.mouse(&[
            &format!("mousemove {from}"),
            "mousedown 1",
            "mousemove 450 320",
            &format!("mousemove {to}"),
            "mouseup 1",
        ]);
        is_at(area);
    }
    for area in [[0, 0, 1400, 900], [260, 240, 640, 360]] {
        screen.keys("alt+Return");
        is_at(area);
        screen.shows_rain(area);
    }

    let id = screen.window_id();
    screen.run(&format!("xdotool windowminimize --sync {id} sleep 1 windowactivate --sync {id}"));
    screen.shows_rain([260, 240, 640, 360]);
    screen.mouse(&["mousemove 870 262"]);
    screen.shows("the close button", [856, 250, 34, 34], has_overlay);
    screen.click(872, 266);
    assert!(app.ends().success());
}

#[test]
#[ignore = "needs an X server"]
fn a_quick_click_does_not_stick_the_window_to_the_pointer() {
    let screen = Screen::new("800x600");
    let _app = screen.rain("--size 400x300 --glow 0");
    let before = screen.window();
    for held in ["0", "0.002", "0.005", "0.008", "0.012", "0.016", "0.02", "0.03"] {
        let click = format!("mousedown 1 sleep {held} mouseup 1");
        screen.mouse(&["mousemove 400 300", "click 1", "mousemove 450 340", &click, "mousemove 350 250"]);
        assert_eq!(screen.window(), before, "held for {held} s");
    }
}

#[test]
#[ignore = "needs an X server"]
fn page_keys_show_own_looks_zero_returns_and_esc_closes_the_key_list_first() {
    let screen = Screen::new("960x600");
    screen.home.write(".config/matrix-rain/settings.toml", "color = 'blue'");
    let mut app = screen.rain("");
    // A look that is made while it runs.
    screen.home.write(".config/matrix-rain/looks/mine.toml", "color = 'red'");
    pause(1.5);
    for (key, channel) in [("Prior", 0), ("Next", 1), ("0", 2)] {
        screen.keys(key);
        screen.shows(key, [0, 0, 960, 500], is_mostly(channel));
    }
    let middle = [400, 100, 160, 300];
    screen.keys("F1");
    screen.shows("the key list", middle, has_overlay);
    screen.keys("Escape");
    screen.shows("no key list", middle, |frame| !has_overlay(frame));
    screen.shows_rain(WHOLE);
    screen.keys("Escape");
    assert!(app.ends().success());
}

#[test]
#[ignore = "needs an X server"]
fn alt_enter_keeps_the_rain() {
    let (screen, whole) = (Screen::new("1360x765"), [0, 0, 1360, 765]);
    let _app = screen.rain("--glow 0");
    screen.keys("space");
    let before = screen.settled(whole);
    for size in [[1280, 720], [1360, 765]] {
        screen.keys("alt+Return");
        eventually("the other mode", || screen.window()[2..] == size);
    }
    screen.shows("the same rain", whole, |frame| *frame == before);
}

#[test]
#[ignore = "needs an X server"]
fn hotkeys_work_on_real_german_french_and_russian_layouts() {
    let screen = Screen::new("960x600");
    // X key codes, which are positions: C, the key left of 1, and each layout's plus and minus.
    for (layout, plus, minus) in [("de", 35, 61), ("fr", 21, 15), ("ru", 21, 20)] {
        screen.run(&format!("setxkbmap {layout}"));
        let _app = screen.rain("--glow 0");
        screen.keys("Caps_Lock 54 Caps_Lock space");
        assert!(is_mostly(2)(&screen.settled(WHOLE)), "{layout}");
        for key in [plus, minus] {
            screen.keys(&key.to_string());
            screen.shows("a caption", BOTTOM, has_overlay);
            screen.shows("no caption", BOTTOM, |frame| !has_overlay(frame));
        }
        let before = screen.grab(WHOLE);
        screen.keys("49");
        screen.shows("fade times", WHOLE, |frame| *frame != before);
    }
}

#[test]
#[ignore = "needs an X server"]
fn alt_does_not_stick_when_it_is_let_go_in_another_window() {
    let screen = Screen::new("960x600");
    let mut app = screen.rain("--size 400x300");
    let id = screen.window_id();
    screen.mouse(&[
        "keydown alt",
        &format!("windowminimize --sync {id}"),
        "keyup alt",
        &format!("windowactivate --sync {id}"),
    ]);
    screen.keys("Escape");
    assert!(app.ends().success());
}

#[test]
#[ignore = "needs an X server"]
fn the_newest_lines_of_a_flooding_pipe_are_spelled() {
    let screen = Screen::new("640x360");
    let (reader, mut writer) = std::io::pipe().unwrap();
    let line = "--message - --density 1 --glow 0 --head-color green --glyph-size 0.5";
    let _app = Running::start(screen.program(PROGRAM, line).stdin(reader));
    let ink = |frame: &Frame| frame.share(|pixel| pixel[1] > 200);
    screen.shows("thin rain", [0, 0, 640, 280], |frame| frame.light() > 0.0 && ink(frame) < 0.01);
    write!(writer, "{}{}", ".\n".repeat(1000), "MMMMMMMM ".repeat(6)).unwrap();
    drop(writer);
    screen.shows("the last line", [0, 0, 640, 360], |frame| ink(frame) > 0.04);
}

#[test]
#[ignore = "needs an X server"]
fn the_corner_buttons_go_when_the_pointer_leaves_across_one() {
    let screen = Screen::new("800x600");
    let _app = screen.rain("--size 400x300 --density 1 --head-color green");
    let [x, y, width, _] = screen.window();
    let (button, has_label) =
        ([x + width - 44, y + 10, 34, 34], |frame: &Frame| frame.pixels().any(|pixel| pixel[0] > 150));
    screen.run(&format!(
        "xdotool mousemove {} {} sleep 0.5 mousemove_relative 2 2",
        button[0] + 15,
        button[1] + 15
    ));
    screen.shows("the close button", button, has_label);
    screen.run("xdotool sleep 0.5 mousemove 799 0");
    screen.shows("no button", button, |frame| !has_label(frame));
}

#[test]
#[ignore = "needs an X server"]
fn f12_saves_a_screenshot() {
    let screen = Screen::new("960x600");
    let _app = screen.rain("");
    screen.keys("space");
    let shown = screen.settled(WHOLE);
    screen.keys("F12");
    screen.shows("where it went", BOTTOM, has_overlay);
    let names = screen.home.list("Pictures");
    assert!(names.len() == 1 && Frame::open(screen.home.path("Pictures").join(&names[0])) == shown);
}

#[test]
#[ignore = "needs an X server"]
fn saving_the_file_changes_the_rain_and_a_broken_one_gets_a_caption() {
    let screen = Screen::new("960x600");
    let file = ".config/matrix-rain/settings.toml";
    screen.home.write(file, "colr = 'red'");
    let _app = screen.rain("");
    screen.shows("a warning at start", WHOLE, has_warning_caption);
    screen.keys("space");
    screen.home.write(file, "color = 'blue'");
    screen.shows("blue", WHOLE, is_mostly(2));
    screen.settled(WHOLE);
    for broken in ["color = 'bleu'", "color = 'blue'\npicture = 'gone.png'"] {
        screen.home.write(file, broken);
        assert!(is_mostly(2)(&screen.shows("a warning", WHOLE, has_warning_caption)));
        assert_eq!(screen.home.read(file), broken);
        screen.keys("plus");
        screen.settled(WHOLE);
    }
}

#[test]
#[ignore = "needs an X server"]
fn a_missing_picture_at_start_leaves_the_other_settings_in_force() {
    let screen = Screen::new("960x600");
    screen.home.write("mine.toml", "color = 'blue'\npicture = 'gone.png'");
    for mode in ["screensaver", ""] {
        let _app = screen.start(&format!("{mode} --config mine.toml"));
        screen.shows("blue", WHOLE, is_mostly(2));
        if mode.is_empty() {
            screen.shows("a warning", WHOLE, has_warning_caption);
        }
    }
}

#[test]
#[ignore = "needs an X server"]
fn from_a_terminal_a_broken_file_is_an_error() {
    let screen = Screen::new("640x480");
    screen.home.write("bad.toml", "\ncolr = 'red'");
    let output = screen
        .program("script", "-qe /dev/null -c")
        .arg(format!("'{PROGRAM}' --config bad.toml"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_mentions(&String::from_utf8_lossy(&output.stdout), &["line 2", "\"color\""]);
}

#[test]
#[ignore = "needs an X server"]
fn fps_sets_the_frame_rate() {
    let screen = Screen::new("640x480");
    let _app = screen.rain("--size 320x200 --fps 4 --mutation 10");
    let area = screen.window();
    screen.assert_frame_rate(area, 4.0);
    screen.shows_rain(area);
}

#[test]
#[ignore = "needs an X server and D-Bus"]
fn only_keep_awake_asks_the_desktop_to_stay_awake() {
    let screen = Screen::new("640x480");
    let address = format!("unix:path={}", screen.home.path("bus").display());
    let _bus = Running::start(&mut screen.program("dbus-daemon", &format!("--session --address={address}")));
    eventually("the bus is up", || screen.home.path("bus").exists());
    let log = std::fs::File::create(screen.home.path("calls")).unwrap();
    let _monitor =
        Running::start(screen.program("dbus-monitor", &format!("--address {address}")).stdout(log));
    for (arguments, asks) in [("", false), ("screensaver --keep-awake", false), ("--keep-awake", true)] {
        let _app =
            Running::start(screen.program(PROGRAM, arguments).env("DBUS_SESSION_BUS_ADDRESS", &address));
        screen.shows_rain(screen.window());
        assert_eq!(screen.home.read("calls").contains("member=Inhibit"), asks, "{arguments}");
    }
}
