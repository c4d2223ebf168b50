//! The wallpaper on X11, and installing it.

use std::process::Stdio;

use x11rb::{
    connection::Connection,
    protocol::xproto::{ConnectionExt, CreateWindowAux, WindowClass},
};

use super::screen::{Area, Running, Screen, assert_rests, await_status, eventually, is_mostly};
use crate::support::{PROGRAM, assert_mentions, failure};

const FIRST: Area = [0, 0, 640, 480];
const SECOND: Area = [640, 0, 480, 480];
const ENTRY: &str = ".config/autostart/matrix-rain-wallpaper.desktop";

/// An ordinary white window, 200 pixels a side.
fn open_window(screen: &Screen) -> u32 {
    let (id, white) =
        (screen.connection.generate_id().unwrap(), CreateWindowAux::new().background_pixel(0xff_ffff));
    screen
        .connection
        .create_window(0, id, screen.root(), 0, 0, 200, 200, 0, WindowClass::INPUT_OUTPUT, 0, &white)
        .unwrap();
    screen.connection.map_window(id).unwrap().check().unwrap();
    id
}

fn assert_is_a_wallpaper(screen: &Screen) {
    let window = open_window(screen);
    let is_white = |pixel| pixel == [255; 3];
    screen.shows("the window", FIRST, |frame| frame.count(is_white) > 30_000);
    let focus = || screen.connection.get_input_focus().unwrap().reply().unwrap().focus;
    screen.run(&format!("xdotool windowfocus --sync {window}"));
    let _wallpaper = screen.start("wallpaper --glow 0");
    screen
        .shows("rain under the window", FIRST, |frame| is_mostly(1)(frame) && frame.count(is_white) > 30_000);
    assert_eq!(focus(), window, "it takes no focus");
    screen.mouse(&["mousemove 600 440"]);
    eventually("a click would reach the root", || {
        screen.connection.query_pointer(screen.root()).unwrap().reply().unwrap().child == 0
    });
    screen.ask("set color blue");
    screen.shows("blue", FIRST, is_mostly(2));

    let status = &mut screen.program(PROGRAM, "status --json");
    screen.run(&format!("xdotool windowmove {window} 0 0 windowsize {window} 640 480"));
    assert_rests(status);
    screen.connection.destroy_window(window).unwrap().check().unwrap();
    screen.shows_rain(FIRST);
}

#[test]
#[ignore = "needs an X server"]
fn it_is_a_wallpaper_under_openbox() {
    assert_is_a_wallpaper(&Screen::new("640x480"));
}

#[test]
#[ignore = "needs an X server and picom"]
fn it_is_a_wallpaper_under_picom() {
    let screen = Screen::new("640x480");
    let mut picom = Running::start(&mut screen.program("picom", "--config /dev/null --backend xrender"));
    assert_is_a_wallpaper(&screen);
    assert!(picom.is_running());
}

#[test]
#[ignore = "needs an X server and i3"]
fn it_is_a_wallpaper_under_i3() {
    let screen = Screen::new("640x480");
    screen.home.write(
        "i3.conf",
        "# i3 config file (v4)\nfor_window [all] floating enable, border none\nfocus_follows_mouse no\n",
    );
    let _i3 = Running::start(screen.program("i3", "--replace -c i3.conf").stdout(Stdio::null()));
    eventually("i3 has taken over", || screen.run("xprop -root").contains("I3_SOCKET_PATH"));
    assert_is_a_wallpaper(&screen);
}

#[test]
#[ignore = "needs an X server"]
fn it_follows_monitors_and_the_dark_and_a_second_start_replaces_it() {
    let screen = Screen::new("640x480,480x480");
    let mut first = screen.start("wallpaper --quality high --glow 0");
    let status = &mut screen.program(PROGRAM, "status --json");
    screen.shows_rain(SECOND);
    assert_eq!(await_status(status, "an answer", |_| true)["fps"].as_f64().unwrap().round(), 30.0);
    screen.run("xrandr --fb 1120x480 --output DUMMY1 --off");
    await_status(status, "one monitor", |status| status["surfaces"].as_array().unwrap().len() == 1);
    screen.run("xrandr --output DUMMY1 --mode monitor1 --pos 640x0");
    screen.shows_rain(SECOND);
    screen.run("xset s activate");
    assert_rests(status);
    screen.run("xset s reset");
    screen.ask("set monitors primary");
    screen.shows("the desktop as it was", SECOND, |frame| frame.light() == 0.0);
    screen.shows_rain(FIRST);

    let mut second = screen.start("wallpaper --color blue --lose-gpu-every 4");
    assert!(first.ends().success());
    screen.shows("blue", SECOND, is_mostly(2));
    screen.ask("set color red");
    let drawn =
        await_status(status, "some frames", |status| status["frames"].as_u64() > Some(10))["frames"].as_u64();
    await_status(status, "a fresh process", |status| status["frames"].as_u64() < drawn);
    screen.shows("red again", SECOND, is_mostly(0));
    screen.ask("quit");
    assert!(second.ends().success());
    screen.shows("the desktop as it was", FIRST, |frame| frame.light() == 0.0);
}

#[test]
#[ignore = "needs an X server"]
fn it_rises_over_a_later_desktop_and_while_paused_redraws_what_a_window_uncovers() {
    let screen = Screen::new("640x480");
    let _wallpaper = screen.start("wallpaper --glow 0");
    screen.shows_rain(FIRST);
    screen.ask("pause");
    let paused = screen.settled(FIRST);
    let window = open_window(&screen);
    screen.shows("the window", FIRST, |frame| *frame != paused);
    screen.run(&format!("xdotool windowunmap --sync {window}"));
    screen.shows("the same rain", FIRST, |frame| *frame == paused);
    screen.run(&format!(
        "xprop -id {window} -f _NET_WM_WINDOW_TYPE 32a -set _NET_WM_WINDOW_TYPE _NET_WM_WINDOW_TYPE_DESKTOP"
    ));
    screen.run(&format!("xdotool windowmap --sync {window} windowraise {window} sleep 0.2"));
    screen.shows("the rain over it", FIRST, |frame| *frame == paused);
}

#[test]
#[ignore = "needs an X server"]
fn install_starts_it_now_and_at_login_and_uninstall_undoes_both() {
    let screen = Screen::new("640x480");
    assert_mentions(&screen.home.fails("wallpaper install"), &["no display"]);
    assert!(screen.home.list(".").is_empty());
    let settings = screen.home.write("my $rain.toml", "color = 'blue'");
    for _twice in 0..2 {
        assert_mentions(
            &screen.ask("wallpaper install --config my~$rain.toml"),
            &["exec_always ", "$rain.toml'"],
        );
    }
    screen.shows("blue", FIRST, is_mostly(2));
    let quoted = settings.display().to_string().replace('$', r"\\$");
    assert_mentions(
        &screen.home.read(ENTRY),
        &[&format!(r#"Exec="{PROGRAM}" "wallpaper" "--config" "{quoted}""#)],
    );
    screen.ask("wallpaper uninstall");
    assert_mentions(&failure(screen.program(PROGRAM, "status").output().unwrap()), &["no rain"]);
    screen.shows("the desktop as it was", FIRST, |frame| frame.light() == 0.0);
    assert!(!screen.home.path(ENTRY).exists());
}

#[test]
#[ignore = "needs an X server"]
fn an_install_that_cannot_finish_leaves_no_wallpaper_running() {
    let screen = Screen::new("320x240");
    screen.home.write(".config/autostart", "a file, where the folder should be");
    let install = screen.program(PROGRAM, "wallpaper install").output().unwrap();
    // This also ends it, if it was left.
    let quit = screen.program(PROGRAM, "quit").output().unwrap();
    assert_mentions(&failure(install), &["nothing was installed", "autostart"]);
    assert_mentions(&failure(quit), &["no rain"]);
}

#[test]
#[ignore = "needs an X server"]
fn of_several_that_start_together_one_stays() {
    let screen = Screen::new("320x240");
    let mut started = [(); 3].map(|()| screen.start("wallpaper --glow 0"));
    eventually("two have ended", || {
        started.iter_mut().map(Running::is_running).filter(|&runs| runs).count() == 1
    });
    screen.shows_rain([0, 0, 320, 240]);
    screen.ask("quit");
    assert!(started.iter_mut().all(|wallpaper| wallpaper.ends().success()));
}

#[test]
#[ignore = "needs an X server"]
fn an_edit_to_the_file_during_start_up_is_applied() {
    let screen = Screen::new("640x480");
    screen.home.write(super::panel::FILE, "color = 'red'");
    // A new wallpaper has read its file by the time that it waits for this lock.
    let lock = screen.home.runtime().join(format!("matrix-rain-wallpaper-{}.lock", &screen.display[1..]));
    let lock = std::fs::File::create(lock).unwrap();
    lock.lock().unwrap();
    let wallpaper = screen.start("wallpaper --glow 0");
    eventually("it has begun to load", || wallpaper.status("Threads").is_some_and(|threads| threads > 2));
    screen.home.write(super::panel::FILE, "color = 'blue'");
    drop(lock);
    screen.shows("blue", FIRST, is_mostly(2));
}
