//! Several monitors, coming and going.

use super::screen::{Area, Screen, eventually, is_mostly, pause};

const MIXED: &str = "1280x720,720x1280";
const AREAS: [Area; 2] = [[0, 0, 1280, 720], [1280, 0, 720, 1280]];

fn plug(screen: &Screen, index: usize, left: u32) {
    screen.run(&format!("xrandr --output DUMMY{index} --mode monitor{index} --pos {left}x0"));
}

/// The desktop keeps its size, so that the others keep their places.
fn unplug(screen: &Screen, index: usize) {
    screen.run(&format!("xrandr --fb 2000x1280 --output DUMMY{index} --off"));
}

fn our_windows(screen: &Screen) -> usize {
    let found = screen.program("xdotool", "search --onlyvisible --name ^Matrix~Rain$").output().unwrap();
    String::from_utf8_lossy(&found.stdout).lines().count()
}

#[test]
#[ignore = "needs an X server"]
fn a_mirror_of_the_primary_gets_no_window_of_its_own() {
    let screen = Screen::new("640x480,640x480,640x480");
    screen.run("xrandr --output DUMMY1 --primary --output DUMMY2 --same-as DUMMY1");
    let _app = screen.start("--glow 0");
    screen.shows_rain([0, 0, 640, 480]);
    screen.shows_rain([640, 0, 640, 480]);
    assert_eq!(our_windows(&screen), 2);
}

#[test]
#[ignore = "needs an X server"]
fn both_monitors_fill_and_either_can_be_unplugged() {
    for mode in ["each", "span"] {
        let screen = Screen::new(MIXED);
        let _app = screen.rain(&format!("--monitors {mode} --glow 0"));
        for area in AREAS {
            screen.shows_rain(area);
        }
        for (gone, left) in [(1, 0), (0, 1)] {
            unplug(&screen, gone);
            eventually("one window", || our_windows(&screen) == 1);
            screen.await_focus();
            screen.shows_rain(screen.window());
            assert_eq!(screen.window()[2..], AREAS[left][2..], "{mode}");
            screen.run("xrandr --output DUMMY0 --mode monitor0 --pos 0x0 --output DUMMY1 --mode monitor1 --pos 1280x0");
            eventually("two windows", || our_windows(&screen) == 2);
            for area in AREAS {
                screen.shows_rain(area);
            }
        }
    }
}

#[test]
#[ignore = "needs an X server"]
fn span_is_one_scene_and_each_is_two() {
    for (mode, is_continuous) in [("span", true), ("each", false)] {
        let screen = Screen::new("640x480,640x480");
        let _app = screen.rain(&format!(
            "--monitors {mode} --glow 0 --glyph-size 4 --density 10 --pitch 15 --slant 30 --wander 50"
        ));
        screen.shows_rain([640, 0, 640, 480]);
        screen.keys("space");
        let frame = screen.settled([0, 0, 1280, 480]);
        let step_at = |x| frame.crop(x, 0, 1, 480).difference(&frame.crop(x + 1, 0, 1, 480));
        let roughest = (600..639).chain(640..680).map(step_at).fold(0.0, f64::max);
        assert_eq!(
            step_at(639) < 1.2 * roughest,
            is_continuous,
            "{mode}: {} against {roughest}",
            step_at(639)
        );
    }
}

#[test]
#[ignore = "needs an X server"]
fn keys_work_from_any_window_and_alt_enter_keeps_the_primarys_rain() {
    let screen = Screen::new("800x600,640x480");
    let (primary, second) = ([0, 0, 800, 600], [800, 0, 640, 480]);
    let _app = screen.rain("");
    screen.shows_rain(second);
    screen.click(1000, 200);
    screen.keys("c space");
    let before = screen.settled(primary);
    assert!(is_mostly(2)(&before) && is_mostly(2)(&screen.grab(second)));
    for windows in [1, 2] {
        screen.await_focus();
        screen.keys("alt+Return");
        eventually("the windows change", || our_windows(&screen) == windows);
        pause(1.0);
    }
    screen.shows("the same rain", primary, |frame| *frame == before);
}

#[test]
#[ignore = "needs an X server"]
fn primary_leaves_the_other_monitor_alone_unless_it_is_a_screensaver() {
    let screen = Screen::new("640x480,640x480");
    screen.run("xsetroot -solid #804020");
    for (mode, other) in [("", [128, 64, 32]), ("screensaver", [0; 3])] {
        let _app = screen.start(&format!("{mode} --monitors primary"));
        screen.shows_rain([0, 0, 640, 480]);
        screen.shows("the other monitor", [640, 0, 640, 480], |frame| {
            frame.share(|pixel| pixel == other) == 1.0
        });
    }
}

#[test]
#[ignore = "needs an X server"]
fn a_window_outlives_its_monitor() {
    let screen = Screen::new(MIXED);
    let _app = screen.rain("--size 400x300");
    let id = screen.window_id();
    unplug(&screen, 0);
    pause(2.0);
    plug(&screen, 0, 0);
    pause(1.0);
    assert_eq!(screen.window_id(), id);
    screen.shows_rain(screen.window());
}

#[test]
#[ignore = "needs an X server"]
fn rain_returns_after_every_monitor_has_gone() {
    let screen = Screen::new(MIXED);
    let mut app = screen.rain("--glow 0");
    unplug(&screen, 0);
    unplug(&screen, 1);
    pause(2.0);
    assert!(app.is_running());
    plug(&screen, 1, 0);
    screen.shows_rain([0, 0, 720, 1280]);
}

#[test]
#[ignore = "needs an X server"]
fn rain_follows_a_change_of_monitor_layout() {
    let screen = Screen::new("640x480,800x600");
    let _app = screen.rain("--monitors primary");
    screen.run("xrandr --output DUMMY1 --primary");
    eventually("the window moves", || screen.window() == [640, 0, 800, 600]);
    screen.shows_rain([640, 0, 800, 600]);
}

#[test]
#[ignore = "needs an X server"]
fn monitors_of_one_size_each_have_their_own_glow() {
    let screen = Screen::new("640x480,640x480");
    let _app = screen.rain("--density 2 --glow 300");
    screen.keys("space");
    screen.settled([0, 0, 640, 480]);
    let both = [0, 640].map(|left| screen.grab([left, 0, 640, 480]));
    screen.ask("set glow 0");
    for (left, glowing) in [0, 640].into_iter().zip(both) {
        let bare =
            screen.shows("no glow", [left, 0, 640, 480], |frame| frame.light() < glowing.light() * 0.95);
        // Another monitor's glow would light columns that have no rain.
        let columns = bare.strips(32).into_iter().zip(glowing.strips(32)).collect::<Vec<_>>();
        let gain = |is_lit: bool| {
            let gains: Vec<_> = columns
                .iter()
                .filter(|(bare, _)| (*bare > 1.0) == is_lit)
                .map(|(bare, glowing)| glowing - bare)
                .collect();
            gains.iter().sum::<f64>() / gains.len() as f64
        };
        assert!(gain(true) > 3.0 * gain(false), "{left}: {columns:?}");
    }
}
