//! Scripts driving a running rain.

use std::{
    fs,
    io::{Read, Write},
    os::unix::{fs::PermissionsExt, net::UnixStream},
    path::PathBuf,
};

use matrix_rain::internals::SETTINGS;

use super::{
    saver::{share_with_nobody, unprivileged},
    screen::{Area, Running, Screen, await_status, eventually, is_mostly, pause},
};
use crate::support::{PROGRAM, assert_mentions, failure, success};

const WHOLE: Area = [0, 0, 640, 480];

fn sockets(screen: &Screen) -> Vec<PathBuf> {
    let files = fs::read_dir(screen.home.runtime()).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_none_or(|extension| extension != "lock")).collect()
}

#[test]
#[ignore = "needs an X server"]
fn each_command_acts_on_the_running_rain_and_writes_no_file() {
    let screen = Screen::new("640x480");
    let mut app = screen.rain("--glow 0");
    screen.ask("pause");
    screen.ask("pause");
    screen.settled(WHOLE);
    assert_mentions(&screen.ask("status"), &["window", "paused", "640x480"]);
    screen.ask("set Color blue pitch -5 message Wake~up\\nNeo");
    screen.shows("blue while paused", WHOLE, is_mostly(2));
    assert_eq!([screen.ask("get pitch"), screen.ask("get message")], ["-5\n", "Wake up\nNeo\n"]);
    screen.ask("resume");
    screen.shows_rain(WHOLE);

    let before = screen.ask("get");
    assert_eq!(before.lines().count(), SETTINGS.len());
    for (values, cause) in
        [("picture gone.png", "gone.png"), ("preset flim", "\"film\""), ("font Nonesuch", "Nonesuch")]
    {
        assert_mentions(
            &failure(screen.program(PROGRAM, &format!("set color red {values}")).output().unwrap()),
            &[cause],
        );
    }
    assert_mentions(&screen.home.fails("set color red --to window"), &["put --to before"]);
    assert_eq!(screen.ask("get"), before, "all or nothing");
    let defaults = SETTINGS.iter().flat_map(|setting| [setting.name(), setting.default_value()]);
    success(screen.program(PROGRAM, "set").args(defaults));
    screen.shows("green again", WHOLE, is_mostly(1));
    screen.ask("quit");
    assert!(app.ends().success() && sockets(&screen).is_empty() && !screen.home.path(".config").exists());
}

#[test]
#[ignore = "needs an X server"]
fn set_waits_for_a_slow_picture_and_a_set_that_gives_up_changes_nothing() {
    let screen = Screen::new("640x480");
    image::RgbImage::new(4096, 4096).save(screen.home.path("slow.png")).unwrap();
    let app = screen.rain("--size 320x240 --glow 0 --fps 5");
    let mut slow = screen.start("set picture slow.png");
    let mut decoder = String::new();
    eventually("it is being decoded", || {
        let mut stop = screen.program("pkill", &format!("-STOP -e -P {} -f decode-picture", app.0.id()));
        decoder = String::from_utf8(stop.output().unwrap().stdout).unwrap();
        !decoder.is_empty()
    });

    // Meanwhile, another rain does not answer at all.
    let other = Screen::new("320x240");
    let stopped = other.rain("--glow 0 --fps 5");
    stopped.signal("STOP");
    assert_mentions(
        &failure(other.program(PROGRAM, "set color red").output().unwrap()),
        &["does not answer"],
    );
    stopped.signal("CONT");
    pause(1.0);
    assert_eq!(other.ask("get color"), "green\n");

    screen.ask("set windowed false");
    eventually("full screen", || screen.window() == WHOLE);
    assert!(slow.is_running());
    screen.run(&format!("pkill -CONT -P {}", app.0.id()));
    assert!(slow.ends().success() && screen.ask("get picture").ends_with("slow.png\n"));
}

#[test]
#[ignore = "needs an X server"]
fn the_wallpaper_comes_first_and_then_the_newest_window_that_is_alive() {
    let screen = Screen::new("640x480");
    let [wallpaper, older, mut newer] = ["wallpaper", "--size 99x99", "--size 99x99"].map(|arguments| {
        let running = screen.start(&format!("{arguments} --glow 0"));
        await_status(
            &mut screen.program(PROGRAM, &format!("status --json --to {}", running.0.id())),
            "it answers",
            |_| true,
        );
        running
    });
    let answering = |to: &str| {
        await_status(&mut screen.program(PROGRAM, &format!("status --json {to}")), "an answer", |_| true)["pid"].clone()
    };
    assert!(answering("") == wallpaper.0.id() && answering("--to window") == newer.0.id());
    screen.ask("quit");
    newer.signal("KILL");
    newer.ends();
    assert_eq!(answering(""), older.0.id());
    eventually("the stale socket is cleared", || {
        answering("") == older.0.id() && sockets(&screen).len() == 1
    });
}

#[test]
#[ignore = "needs an X server"]
fn a_window_on_this_display_comes_before_a_wallpaper_on_another() {
    let [here, there] = ["320x240"; 2].map(Screen::new);
    let window = here.rain("--glow 0");
    let wallpaper =
        Running::start(there.program(PROGRAM, "wallpaper").env("XDG_RUNTIME_DIR", here.home.runtime()));
    let status = |to: &str| {
        await_status(&mut here.program(PROGRAM, &format!("status --json {to}")), "an answer", |_| true)
    };
    assert_eq!(status("--to wallpaper")["pid"], wallpaper.0.id());
    assert_eq!(status("")["pid"], window.0.id());
}

#[test]
#[ignore = "needs an X server, and root to be another user"]
fn another_user_is_refused_even_in_a_folder_that_is_open_to_all() {
    let screen = Screen::new("640x480");
    let program = share_with_nobody(&screen.home);
    let _app = screen.rain("--glow 0");
    assert_eq!(fs::metadata(&sockets(&screen)[0]).unwrap().permissions().mode() & 0o777, 0o600);
    assert_mentions(
        &failure(unprivileged(&mut screen.program(&program, "quit")).output().unwrap()),
        &["no rain"],
    );
    assert_mentions(&screen.ask("status"), &["raining"]);
}

#[test]
#[ignore = "needs an X server"]
fn stalled_flooding_and_garbled_clients_leave_the_rain_running_and_answering() {
    let screen = Screen::new("640x480");
    let app = screen.rain("--glow 0");
    let connect = || UnixStream::connect(&sockets(&screen)[0]).unwrap();
    for garbled in
        [&b"\xff\x00\n"[..], b"\"Save\"\n", b"{\"Change\":\"Save\"}\n", b"{\"Set\":[[\"speed\",\"99\"]]}\n"]
    {
        let (mut client, mut reply) = (connect(), String::new());
        client.write_all(garbled).unwrap();
        client.read_to_string(&mut reply).unwrap();
        assert_mentions(&reply, &["Refused"]);
    }
    assert!(connect().write_all(&vec![b' '; 16 << 20]).is_err(), "it stops reading at its limit");
    let threads = app.status("Threads").unwrap();
    let _stalled: Vec<_> = (0..200).map(|_| connect()).collect();
    screen.shows_rain(WHOLE);
    assert!(app.status("Threads").unwrap() <= threads + 32);
    await_status(&mut screen.program(PROGRAM, "status --json"), "it answers again", |status| {
        status["state"] == "raining"
    });
}

#[test]
#[ignore = "needs an X server"]
fn status_lists_more_mistakes_than_a_call_could_hold() {
    let screen = Screen::new("320x200");
    let lines: String = (0..1500).map(|index| format!("nosuch{index} = 1\n")).collect();
    screen.home.write(".config/matrix-rain/settings.toml", lines);
    let _saver = screen.start("screensaver");
    screen.shows_rain([0, 0, 320, 200]);
    crate::support::assert_mentions(&screen.ask("status"), &["nosuch0"]);
}
