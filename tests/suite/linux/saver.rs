//! The Linux screensaver: on its own, in a host's window, and installed.

use std::{fs, os::unix::process::CommandExt, process::Command};

use x11rb::{
    connection::Connection,
    protocol::xproto::{
        ChangeWindowAttributesAux, ConfigureWindowAux, ConnectionExt, CreateWindowAux, EventMask, WindowClass,
    },
};

use super::screen::{Area, Running, Screen, assert_rests, eventually, has_overlay};
use crate::support::{Home, PROGRAM, assert_mentions, failure, success};

const WHOLE: Area = [0, 0, 640, 480];
const HOST_AREA: Area = [20, 20, 152, 112];

/// A white window, such as the preview in a screensaver's dialog.
fn new_host_window(screen: &Screen) -> u32 {
    let x11 = &screen.connection;
    let host = x11.generate_id().unwrap();
    let plain = CreateWindowAux::new().override_redirect(1).background_pixel(0xffffff);
    x11.create_window(0, host, screen.root(), 20, 20, 152, 112, 0, WindowClass::INPUT_OUTPUT, 0, &plain)
        .unwrap();
    x11.map_window(host).unwrap().check().unwrap();
    host
}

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
        let host = new_host_window(&screen);
        // The flag wins over the variable.
        let (arguments, variable) =
            if by_variable { ("-root".into(), host) } else { (format!("--root --window-id {host:#x}"), 1) };
        let mut hack = Running::start(
            screen.program(PROGRAM, &arguments).env("XSCREENSAVER_WINDOW", variable.to_string()),
        );
        screen.shows_rain(HOST_AREA);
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
pub fn share_with_nobody(home: &Home) -> String {
    let copy = home.path("my programs/matrix-rain");
    fs::create_dir(copy.parent().unwrap()).unwrap();
    fs::copy(PROGRAM, &copy).unwrap();
    success(Command::new("chmod").args(["-R", "a+rwX"]).arg(home.path("")).arg(home.runtime()));
    copy.display().to_string()
}

pub fn unprivileged(command: &mut Command) -> &mut Command {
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
#[ignore = "needs an X server"]
fn a_second_saver_ends_before_it_makes_a_window() {
    let screen = Screen::new("640x480");
    let mut first = screen.start("screensaver");
    screen.shows_rain(screen.window());
    let watch = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
    screen.connection.change_window_attributes(screen.root(), &watch).unwrap().check().unwrap();
    assert!(screen.start("screensaver").ends().success());
    screen.shows_rain(WHOLE);
    assert!(first.is_running() && screen.connection.poll_for_event().unwrap().is_none());
}

#[test]
#[ignore = "needs an X server"]
fn a_hosted_saver_rests_while_its_host_is_hidden() {
    let screen = Screen::new("320x200");
    let x11 = &screen.connection;
    let host = new_host_window(&screen);
    let _saver = screen.start(&format!("--window-id {host}"));
    screen.shows_rain(HOST_AREA);
    x11.unmap_window(host).unwrap().check().unwrap();
    assert_rests(&mut screen.program(PROGRAM, "status --json"));
    x11.map_window(host).unwrap().check().unwrap();
    screen.shows_rain(HOST_AREA);
}

#[test]
#[ignore = "needs an X server"]
fn a_hosted_saver_keeps_to_its_monitors_rate_and_to_twenty_frames_on_software() {
    let screen = Screen::new("320x200");
    let area = [100, 50, 100, 100];
    let saver = screen.start("--root");
    screen.shows_rain([0, 0, 320, 200]);
    screen.assert_frame_rate(area, 20.0);
    drop(saver);
    screen.run("xrandr --newmode slow 0.8832 320 368 400 480 200 203 208 230");
    screen.run("xrandr --addmode DUMMY0 slow");
    screen.run("xrandr --output DUMMY0 --mode slow");
    let _saver = screen.start("--root --quality low");
    screen.shows_rain([0, 0, 320, 200]);
    screen.assert_frame_rate(area, 8.0);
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

#[test]
fn installing_again_keeps_what_the_user_changed() {
    const ENTRY: &str = ".local/share/applications/screensavers/matrix-rain.desktop";
    let home = Home::new();
    let list = |command: &str| {
        format!(
            "programs: \\\n a \\n\\\n- GL: \"My rain\" nice {command} --clock \\\n --root --color red \\n\\\n b \\n\n"
        )
    };
    let entry = |config: &str| {
        format!("[Desktop Entry]\nHidden=true\nExec=/x/matrix-rain --config {config} --root --clock\n")
    };
    home.write(".xscreensaver", list("/old/matrix-rain --config 'a b.toml'"));
    home.write(ENTRY, entry(r#""a \\" b.toml""#));
    home.succeeds("screensaver install");
    assert_eq!(home.read(".xscreensaver"), list(&format!("{PROGRAM} --config 'a b.toml'")));
    assert_eq!(home.read(ENTRY), entry(r#""a \\" b.toml""#));
    home.succeeds("screensaver install --config /new.toml");
    assert_eq!(home.read(".xscreensaver"), list(&format!("{PROGRAM} --config /new.toml")));
    assert_eq!(home.read(ENTRY), entry("\"/new.toml\""));
}

#[test]
fn a_linked_list_stays_a_link() {
    let home = Home::new();
    std::os::unix::fs::symlink("dotfiles/xscreensaver", home.path(".xscreensaver")).unwrap();
    home.succeeds("screensaver install");
    assert_mentions(&home.read("dotfiles/xscreensaver"), &["Matrix Rain"]);
    home.succeeds("screensaver uninstall");
    assert!(home.path(".xscreensaver").is_symlink() && home.read("dotfiles/xscreensaver").is_empty());
}
