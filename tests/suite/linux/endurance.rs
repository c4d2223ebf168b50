//! Abuse of the window, and long runs.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::screen::{Running, Screen, eventually, is_mostly, pause};
use crate::support::Home;

/// For an app that started as a green 400x300 window on an 800x600 screen.
pub fn assert_survives_window_changes(
    screen: &Screen,
    app: &mut Running,
    [resizes, switches, minimises]: [u32; 3],
) {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
    screen.keys("c");
    screen.shows("blue", screen.window(), is_mostly(2));
    let id = screen.window_id();
    screen.run(&format!("xdotool windowmove {id} 0 0"));
    for _ in 0..resizes {
        screen.run(&format!(
            "xdotool windowsize {id} {} {} sleep 0.08",
            dice.random_range(1..800),
            dice.random_range(1..600)
        ));
    }
    screen.run(&format!("xdotool sleep 1 windowsize {id} 400 300"));
    eventually("its first size", || screen.window()[2..] == [400, 300]);
    screen.shows_rain(screen.window());
    for switch in 0..switches {
        screen.keys("alt+Return");
        eventually("the other mode", || {
            screen.window()[2..] == if switch % 2 == 0 { [800, 600] } else { [400, 300] }
        });
    }
    // Wine does not always take the focus back after a restore, even for its own Notepad.
    let (id, area) = (screen.window_id(), screen.window());
    for _ in 0..minimises {
        screen.run(&format!("xdotool windowminimize {id}"));
        screen.shows("no window", area, |frame| frame.light() == 0.0);
        screen.run(&format!("xdotool sleep 0.6 windowactivate {id}"));
        screen.shows_rain(area);
    }
    screen.shows("still blue", area, is_mostly(2));
    screen.click(area[0] + 100, area[1] + 100);
    screen.keys("Escape");
    assert!(app.ends().success());
}

fn on_vulkan(changes: [u32; 3]) {
    let screen = Screen::new("800x600");
    assert_survives_window_changes(&screen, &mut screen.rain("--size 400x300"), changes);
}

#[test]
#[ignore = "needs an X server"]
fn vulkan_survives_window_changes() {
    on_vulkan([30, 6, 2]);
}

#[test]
#[ignore = "a long trial"]
fn long_trial_vulkan_survives_window_changes() {
    on_vulkan([500, 200, 50]);
}

#[test]
#[ignore = "needs an X server"]
fn windows_of_extreme_shapes_rain() {
    let screen = Screen::new("800x600");
    let mut app = screen.rain("--size 400x300");
    let id = screen.window_id();
    for [width, height] in [[1, 1], [152, 112], [7680, 120], [120, 4320], [400, 300]] {
        screen.run(&format!("xdotool windowsize {id} {width} {height} windowmove {id} 0 0 sleep 1"));
        eventually("the new size", || screen.window() == [0, 0, width, height]);
        if width > 1 {
            let area = [0, 0, width.min(800), height.min(600)];
            let first = screen.shows("rain", area, |frame| frame.light() > 1.0);
            screen.shows("moving rain", area, |frame| frame.light() > 1.0 && *frame != first);
        }
    }
    assert!(app.is_running());
}

#[test]
#[ignore = "a long trial"]
fn long_trial_rain_spans_three_4k_monitors() {
    let screen = Screen::new("3840x2160,3840x2160,3840x2160");
    let _saver = screen.start("screensaver --monitors span");
    for left in [0, 3840, 7680] {
        screen.shows_rain([left, 0, 3840, 2160]);
    }
}

#[test]
#[ignore = "a long trial"]
fn long_trial_stopped_for_a_minute() {
    super::failures::assert_no_catching_up(60.0);
}

fn press_keys_at_random(screen: &Screen, dice: &mut Xoshiro256PlusPlus, presses: u32) {
    let keys = [
        "c",
        "s",
        "p",
        "grave",
        "F1",
        "space~space",
        "minus~plus",
        "1",
        "2",
        "3",
        "4",
        "5",
        "6",
        "7",
        "8",
        "9",
        "0",
        "Next",
        "Prior",
        "Return~Tab~space~Escape",
    ];
    for _ in 0..presses {
        screen.keys(&keys.choose(dice).unwrap().replace('~', " "));
        pause(0.5);
    }
}

#[test]
#[ignore = "needs an X server"]
fn it_survives_keys_at_random() {
    let screen = Screen::new("800x600");
    let mut app = screen.rain("--size 640x360 --density 10");
    press_keys_at_random(&screen, &mut Xoshiro256PlusPlus::seed_from_u64(1), 25);
    screen.keys("1");
    screen.shows_rain(screen.window());
    assert!(app.is_running());
}

#[test]
#[ignore = "a long trial"]
fn long_trial_an_hour_of_keys_leaks_nothing() {
    let screen = Screen::new("800x600");
    let app = screen.rain("--size 640x360 --density 10 --fps 10");
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
    soak(&app, || press_keys_at_random(&screen, &mut dice, 10), || screen.keys("1"));
}

#[test]
#[ignore = "a long trial"]
fn long_trial_an_hour_of_wallpaper_under_changing_messages_leaks_nothing() {
    let screen = Screen::new("640x360");
    // So that the screen blanks only when it is told to.
    screen.run("xset s 7200");
    let wallpaper = screen.start("wallpaper --quality high --fps 10");
    screen.shows_rain([0, 0, 640, 360]);
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
    let change_text = || {
        let scripts = ['a'..='z', 'а'..='я', 'ا'..='غ', '가'..='힣', '一'..='龥'];
        let [message, title] = [(); 2].map(|()| {
            let script = scripts.choose(&mut dice).unwrap();
            (0..12).map(|_| dice.random_range(script.clone())).collect::<String>()
        });
        screen.ask(&format!("set message {message} title {title}"));
        // The wallpaper rests for about a quarter of the time.
        match dice.random_range(0..100) {
            0 => {
                screen.run("xset s activate");
            }
            1..=3 => {
                screen.run("xset s reset");
            }
            _ => {}
        }
        pause(2.0);
    };
    // The atlas's texture only grows, and lavapipe keeps it in this process. So it starts at its largest.
    for (first, count) in [('一', 500), ('帀', 150), ('一', 500)] {
        screen.ask(&format!("set message {} title a", (first..).take(count).collect::<String>()));
        pause(0.5);
    }
    // Enough new letters to make the atlas start over, so that each reading is taken in the same state.
    let many: String = ('一'..).take(250).collect();
    soak(&wallpaper, change_text, || {
        screen.run("xset s reset");
        for text in [&many, "a"] {
            screen.ask(&format!("set message {text} title a"));
        }
    });
    screen.shows_rain([0, 0, 640, 360]);
}

/// For a rain at 10 fps. Prints the figures every ten minutes. `SOAK_MINUTES` is how long it goes on
/// after warming up.
fn soak(app: &Running, mut disturb: impl FnMut(), settle: impl Fn()) {
    let minutes: u64 = std::env::var("SOAK_MINUTES").map_or(50, |minutes| minutes.parse().unwrap());
    let mut after = |seconds: u64| {
        let start = std::time::Instant::now();
        while start.elapsed().as_secs() < seconds {
            disturb();
        }
        settle();
        let cpu_nanoseconds = || -> f64 {
            let threads = std::fs::read_dir(format!("/proc/{}/task", app.0.id())).unwrap();
            let totals = threads
                .map(|thread| std::fs::read_to_string(thread.unwrap().path().join("schedstat")).unwrap());
            totals.map(|total| total.split(' ').next().unwrap().parse::<f64>().unwrap()).sum()
        };
        pause(20.0);
        let before = cpu_nanoseconds();
        pause(20.0);
        let per_frame = (cpu_nanoseconds() - before) / 1e6 / 200.0;
        let files = std::fs::read_dir(format!("/proc/{}/fd", app.0.id())).unwrap().count() as u64;
        // Pages of the program's own file come and go with the system's cache, and would hide a leak.
        let figures = (app.status("RssAnon").unwrap(), files + app.status("Threads").unwrap());
        println!(
            "{} kB of its own, {} files and threads, {per_frame:.1} ms of CPU a frame",
            figures.0, figures.1
        );
        figures
    };
    // Lavapipe's blocks of GPU memory count only as their pages are first used, which takes this long.
    let warm = after(900);
    let last = (0..minutes.div_ceil(10)).map(|_| after(minutes.min(10) * 60)).last().unwrap();
    assert!(last.0 < warm.0 + 5 * 1024 && last.1 <= warm.1);
}

#[test]
#[ignore = "a long trial"]
fn long_trial_export_memory_is_flat() {
    let peak = |seconds: u32| {
        let home = Home::new();
        let mut export = Running::start(
            &mut home.command(&format!("render a.mp4 --size 640x360 --fps 30 --duration {seconds}")),
        );
        let mut peak = 0;
        while export.is_running() {
            peak = export.status("VmHWM").unwrap_or(peak);
            pause(0.05);
        }
        assert!(export.ends().success());
        println!("{seconds} s: {peak} kB at the peak");
        assert!(peak > 0);
        peak
    };
    assert!(peak(40) < peak(4) * 11 / 10);
}

/// How long the corner of the screen takes to get rain, drawing time included.
#[test]
#[ignore = "a long trial"]
fn long_trial_alt_enter_reaches_full_screen() {
    let screen = Screen::new("1920x1080");
    let _app = screen.rain("--windowed --quality low");
    let corner = [1620, 920, 300, 160];
    for _ in 0..5 {
        pause(5.0);
        assert_eq!(screen.grab(corner).light(), 0.0);
        let start = std::time::Instant::now();
        screen.run("xdotool key --delay 0 alt+Return");
        while screen.grab(corner).light() < 2.0 {
            assert!(start.elapsed().as_secs() < 60);
            pause(0.005);
        }
        println!("{} ms", start.elapsed().as_millis());
        assert!(start.elapsed().as_millis() < 200);
        pause(1.0);
        screen.keys("alt+Return");
    }
}
