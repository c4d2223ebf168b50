//! The Linux screensaver: on its own, in a host's window, and installed.

use std::{fs, os::unix::process::CommandExt, process::Command};

use x11rb::{
    connection::Connection,
    protocol::xproto::{ConfigureWindowAux, ConnectionExt, CreateWindowAux, WindowClass},
};

use super::screen::{Area, Running, Screen, eventually, has_overlay, pause};
use crate::support::{Home, PROGRAM, assert_mentions, failure, frame::Frame, success};

const WHOLE: Area = [0, 0, 640, 480];

#[test]
#[ignore = "needs an X server"]
fn the_saver_survives_a_jiggle_and_ends_on_input_or_sigterm() {
    let screen = Screen::new("640x480");
    screen.home.write(".config/matrix-rain/settings.toml", "windowed = true\nbroken");
    for input in ["key shift", "click 1", "click 4", "mousemove_relative 40 0", ""] {
        screen.run("xdotool mousemove 300 200");
        let mut saver = screen.start("screensaver");
        screen.shows_rain(WHOLE);
        screen.await_focus();
        screen.mouse(&["mousemove_relative 3 0", "mousemove_relative -- -3 3"]);
        assert!(saver.is_running() && !has_overlay(&screen.grab(WHOLE)));
        if input.is_empty() {
            saver.signal("TERM");
        } else {
            screen.run(&format!("xdotool {input}"));
        }
        assert_eq!(saver.ends().success(), !input.is_empty(), "{input}");
        screen.shows("the desktop", WHOLE, |frame| frame.light() == 0.0);
    }
}

#[test]
#[ignore = "needs an X server"]
fn the_saver_ends_when_another_program_takes_the_focus() {
    let screen = Screen::new("640x480");
    let _other = Running::start(&mut screen.program("xev", "-name other -event button"));
    let other = screen.run("xdotool search --sync --onlyvisible --name ^other$");
    let mut saver = screen.start("screensaver");
    screen.shows_rain(screen.window());
    screen.run(&format!("xdotool windowactivate {other}"));
    assert!(saver.ends().success());
}

#[test]
#[ignore = "needs an X server"]
fn it_fills_a_hosts_window_follows_its_size_and_ends_with_it() {
    let screen = Screen::new("640x480");
    let x11 = &screen.connection;
    for by_variable in [false, true] {
        let host = x11.generate_id().unwrap();
        let plain = CreateWindowAux::new().override_redirect(1).background_pixel(0xffffff);
        x11.create_window(0, host, screen.root(), 20, 20, 152, 112, 0, WindowClass::INPUT_OUTPUT, 0, &plain)
            .unwrap();
        x11.map_window(host).unwrap().check().unwrap();
        // The flag wins over the variable.
        let (arguments, variable) =
            if by_variable { ("-root".into(), host) } else { (format!("--root --window-id {host:#x}"), 1) };
        let mut hack = Running::start(
            screen.program(PROGRAM, &arguments).env("XSCREENSAVER_WINDOW", variable.to_string()),
        );
        screen.shows_rain([20, 20, 152, 112]);
        x11.configure_window(host, &ConfigureWindowAux::new().width(600).height(400))
            .unwrap()
            .check()
            .unwrap();
        screen.shows_rain([20, 20, 600, 400]);
        x11.destroy_window(host).unwrap().check().unwrap();
        assert!(hack.ends().success());
        assert_mentions(
            &failure(screen.program(PROGRAM, &format!("--window-id {host}")).output().unwrap()),
            &["no window"],
        );
    }
    let malformed = screen.program(PROGRAM, "--root").env("XSCREENSAVER_WINDOW", "0xZZ").output().unwrap();
    assert_mentions(&failure(malformed), &["XSCREENSAVER_WINDOW", "not a window id"]);
    let _on_root = screen.start("--root");
    screen.shows_rain(WHOLE);
}

/// Both XScreenSaver and sway refuse root. Returns a copy of the program that anyone can run.
fn share_with_nobody(home: &Home) -> String {
    let copy = home.path("my programs/matrix-rain");
    fs::create_dir(copy.parent().unwrap()).unwrap();
    fs::copy(PROGRAM, &copy).unwrap();
    success(Command::new("chmod").args(["-R", "a+rwX"]).arg(home.path("")));
    copy.display().to_string()
}

fn unprivileged(command: &mut Command) -> &mut Command {
    const NOBODY: u32 = 65534;
    if success(Command::new("id").arg("-u")).trim() == "0" {
        command.uid(NOBODY).gid(NOBODY)
    } else {
        command
    }
}

#[test]
#[ignore = "needs an X server and xscreensaver"]
fn the_xscreensaver_daemon_runs_the_installed_hack() {
    let screen = Screen::new("640x480");
    screen.home.write(
        ".xscreensaver",
        "mode: one\nselected: 0\nfade: False\nunfade: False\nsplash: False\nlock: False\n",
    );
    let program = share_with_nobody(&screen.home);
    success(unprivileged(&mut screen.program(&program, "screensaver install")));
    let _daemon = Running::start(unprivileged(&mut screen.program("xscreensaver", "--no-splash")));
    let tell = |order| {
        unprivileged(&mut screen.program("xscreensaver-command", order)).output().unwrap().status.success()
    };
    eventually("the daemon blanks the screen", || tell("--activate"));
    screen.shows_rain(WHOLE);
    eventually("the hack is gone", || {
        tell("--deactivate")
            && !Command::new("pgrep").args(["-f", &program]).output().unwrap().status.success()
    });
}

#[test]
#[ignore = "needs sway"]
fn it_covers_every_output_under_sway_and_ends_on_a_key() {
    let home = Home::new();
    home.write("sway.conf", "xwayland disable\noutput HEADLESS-1 mode 640x480 pos 0 0\noutput HEADLESS-2 mode 480x640 pos 640 0 scale 2\n");
    let program = share_with_nobody(&home);
    let wayland = |program: &str, arguments: &[&str]| {
        let mut command = home.program(program);
        unprivileged(
            command.args(arguments).env("XDG_RUNTIME_DIR", home.path("")).env("WAYLAND_DISPLAY", "wayland-1"),
        );
        command
    };
    let headless = [("WLR_BACKENDS", "headless"), ("WLR_RENDERER", "pixman"), ("WLR_HEADLESS_OUTPUTS", "2")];
    let _sway =
        Running::start(wayland("sway", &["-c", "sway.conf"]).envs(headless).env_remove("WAYLAND_DISPLAY"));
    eventually("sway is up", || home.path("wayland-1").exists());

    for (arguments, key) in [(&["screensaver"][..], "a"), (&[], "Escape")] {
        let mut saver = Running::start(&mut wayland(&program, arguments));
        for output in ["HEADLESS-1", "HEADLESS-2"] {
            eventually("rain from edge to edge", || {
                success(&mut wayland("grim", &["-o", output, "shot.png"]));
                let frame = Frame::open(home.path("shot.png"));
                frame.black() > 0.2 && frame.strips(5).iter().all(|light| *light > 5.0)
            });
        }
        pause(1.0);
        assert!(saver.is_running());
        success(&mut wayland("wtype", &["-s", "1000", "-k", key, "-s", "500"]));
        assert!(saver.ends().success());
    }
}

#[test]
fn install_and_uninstall_keep_the_rest_of_the_users_configuration() {
    let list = b"# caf\xe9\nselected:\t1\nprograms:\t\t\\\n\t\t\tmaze --root \\n\\\n- GL: \t\"Mine\" gears --root \\n\\\n\n\nlock: True\n";
    for before in [Some(&list[..]), Some(b"timeout: 0:10:00\n"), None] {
        let home = Home::new();
        before.map(|contents| home.write(".xscreensaver", contents));
        assert_mentions(&home.succeeds("screensaver install"), &["sudo install", "swayidle"]);
        let installed = fs::read(home.path(".xscreensaver")).unwrap();
        assert_mentions(&String::from_utf8_lossy(&installed), &["\"Matrix Rain\"", "matrix-rain --root \\n"]);
        assert_mentions(
            &home.read(".local/share/applications/screensavers/matrix-rain.desktop"),
            &["Categories=Screensaver;", "--config"],
        );
        home.succeeds("screensaver install");
        assert_eq!(fs::read(home.path(".xscreensaver")).unwrap(), installed);
        home.succeeds("screensaver uninstall");
        assert_eq!(fs::read(home.path(".xscreensaver")).ok().as_deref(), before);
        assert!(home.list(".local/share/applications").is_empty());
    }
}

#[test]
fn install_passes_on_a_named_settings_file() {
    let home = Home::new();
    let named = format!("--config '{}'", home.path("my rain.toml").display());
    assert_mentions(
        &home.succeeds("screensaver install --config my~rain.toml"),
        &[&format!("{named} screensaver")],
    );
    assert_mentions(&home.read(".xscreensaver"), &[&format!("{named} --root")]);
}

#[test]
fn uninstall_keeps_a_later_saver_selected() {
    let home = Home::new();
    home.write(".xscreensaver", "selected:\t2\nprograms: \\\n a \\n\\\n GL: \"Matrix Rain\" matrix-rain --root --clock \\n\\\n b \\n\n");
    home.succeeds("screensaver uninstall");
    assert_eq!(home.read(".xscreensaver"), "selected:\t1\nprograms: \\\n a \\n\\\n b \\n\n");
}

#[test]
fn a_path_stays_text_in_the_desktop_entry() {
    let home = Home::new();
    home.succeeds("screensaver install --config a~\"$b\"%f.toml");
    assert_mentions(
        &home.read(".local/share/applications/screensavers/matrix-rain.desktop"),
        &[r#"/a \\"\\$b\\"%%f.toml""#],
    );
}
