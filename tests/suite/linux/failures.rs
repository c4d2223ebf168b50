//! Missing and failing surroundings.

use std::{
    fs,
    os::unix::process::CommandExt,
    process::{Command, Stdio},
};

use super::screen::{Running, Screen, eventually, pause};
use crate::support::{Home, PROGRAM, assert_mentions, failure, success};

#[test]
fn no_display_points_to_render() {
    let home = Home::new();
    assert_mentions(&home.fails(""), &["no display", "matrix-rain render"]);
    assert_mentions(
        &failure(home.command("screensaver").env("WAYLAND_DISPLAY", "none").output().unwrap()),
        &["no display"],
    );
}

#[test]
fn no_gpu_says_what_to_install() {
    let output = Home::new()
        .command("render a.png")
        .envs([("VK_ICD_FILENAMES", "/none"), ("VK_DRIVER_FILES", "/none")])
        .output()
        .unwrap();
    assert_mentions(&failure(output), &["no usable GPU", "mesa-vulkan-drivers"]);
}

/// Waits until an export has a file, beside its lock, in its hidden folder within `folder`.
fn await_writing(home: &Home, folder: &str) {
    let has_output =
        |hidden: &String| hidden.starts_with('.') && home.list(&format!("./{folder}/{hidden}")).len() > 1;
    eventually("it has begun to write", || {
        home.path(folder).exists() && home.list(folder).iter().any(has_output)
    });
}

#[test]
#[ignore = "needs a GPU and ffmpeg"]
fn a_signal_that_was_ignored_stays_ignored() {
    let home = Home::new();
    let line = format!("trap '' HUP INT; exec '{PROGRAM}' render a.mp4 --size 320x180 --duration 8");
    let mut export = Running::start(home.program("sh").args(["-c", &line]).process_group(0));
    await_writing(&home, "");
    for signal in ["-HUP", "-INT"] {
        success(Command::new("kill").args([signal, "--", &format!("-{}", export.0.id())]));
    }
    assert!(export.ends().success());
    assert_eq!(crate::export::probe(&home, "a.mp4")["nb_read_frames"], "480");
}

#[test]
#[ignore = "needs a GPU"]
fn an_export_clears_what_a_killed_one_left_but_not_what_a_running_one_needs() {
    let home = Home::new();
    let mut killed = Running::start(&mut home.command("render out/%d.png --size 64x64 --duration 1h"));
    await_writing(&home, "out");
    home.succeeds("render out/a.png --size 64x64");
    assert!(killed.is_running() && home.list("out").len() == 2);
    killed.signal("KILL");
    killed.ends();
    home.succeeds("render out/b.png --size 64x64");
    assert_eq!(home.list("out"), ["a.png", "b.png"]);
}

#[test]
#[ignore = "needs strace"]
fn an_install_clears_what_a_killed_one_left() {
    let home = Home::new();
    let arguments = ["-o", "/dev/null", "-e", "inject=fsync:signal=KILL", PROGRAM, "screensaver", "install"];
    assert!(!home.program("strace").args(arguments).status().unwrap().success());
    assert!(home.list(".local/share/matrix-rain")[0].starts_with(".matrix-rain-"));
    home.succeeds("screensaver install");
    assert_eq!(home.list(".local/share/matrix-rain"), ["matrix-rain.xml"]);
}

#[test]
fn install_refuses_a_broken_file_and_a_failed_one_leaves_nothing() {
    let home = Home::new();
    home.write(".config/matrix-rain/settings.toml", "colr = 'red'");
    for kind in ["wallpaper", "screensaver"] {
        assert_mentions(
            &home.fails(&format!("{kind} install")),
            &["nothing was installed", "line 1", "colr"],
        );
    }
    home.write(".config/matrix-rain/settings.toml", "");
    fs::create_dir(home.path(".xscreensaver")).unwrap();
    assert_mentions(&home.fails("screensaver install"), &["nothing was installed"]);
    assert_eq!(
        success(home.program("find").args([".", "-type", "f"])),
        "./.config/matrix-rain/settings.toml\n"
    );
}

#[test]
#[ignore = "needs a GPU and ffmpeg"]
fn ctrl_c_leaves_no_file_and_no_process() {
    for name in ["a.mp4", "a.gif", "%d.png"] {
        let home = Home::new();
        // A shell makes its background jobs ignore SIGINT, and the tests may be one of those.
        let mut command = home.program("env");
        command.args(["--default-signal=INT", PROGRAM, "render", name, "--size=320x180", "--duration=600"]);
        let mut export = Running::start(command.stderr(Stdio::piped()));
        await_writing(&home, "");
        export.signal("INT");
        assert_mentions(&export.fails(), &["interrupted"]);
        assert!(home.list("").is_empty());
        assert!(!Command::new("pgrep").arg("-f").arg(home.path("")).output().unwrap().status.success());
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_failing_encoder_is_reported_and_the_old_file_survives() {
    let home = Home::new();
    home.write_program(
        "ffmpeg",
        "case \"$*\" in *-encoders) echo ' V..... libx264';; *) for _ in 1 2 3 4; do echo warning >&2; done; echo '[error] out of cheese' >&2; exit 3;; esac",
    );
    failure(
        home.command("render new/folder/a.mp4 --size 320x180")
            .env("PATH", home.path("bin"))
            .output()
            .unwrap(),
    );
    home.write("a.mp4", "precious");
    let output =
        home.command("render a.mp4 --size 320x180 --force").env("PATH", home.path("bin")).output().unwrap();
    assert_mentions(&failure(output), &["ffmpeg failed", "out of cheese"]);
    assert_eq!((home.list(""), home.read("a.mp4")), (vec!["a.mp4".into(), "bin".into()], "precious".into()));
}

#[test]
fn an_ffmpeg_that_cannot_run_is_reported_in_its_own_words() {
    let home = Home::new();
    home.write_program("ffmpeg", "echo 'libav is missing' >&2\nexit 127");
    let output = home.command("render a.mp4").env("PATH", home.path("bin")).output().unwrap();
    assert_mentions(&failure(output), &["libav is missing"]);
}

#[test]
#[ignore = "needs a GPU and ffmpeg"]
fn a_video_whose_name_was_taken_meanwhile_is_kept_and_so_is_the_other_file() {
    let home = Home::new();
    home.write_program(
        "ffmpeg",
        "case \"$*\" in *-encoders) ;; *) echo other >a.mp4;; esac\nexec /usr/bin/ffmpeg \"$@\"",
    );
    let output =
        home.command("render a.mp4 --size 64x64 --duration 0.1").env("PATH", home.path("bin")).output();
    let error = failure(output.unwrap());
    let folder = error.split("is kept in ").nth(1).unwrap().trim();
    // A later export does not take it for abandoned.
    home.succeeds("render b.png --size 64x64");
    assert_eq!(crate::export::probe(&home, &format!("{folder}/0"))["nb_read_frames"], "6");
    assert_eq!(home.read("a.mp4"), "other\n");
}

#[test]
#[ignore = "needs a GPU and ffmpeg"]
fn a_harmless_warning_from_the_encoder_loses_nothing() {
    let home = Home::new();
    home.write_program("ffmpeg", "echo 'no version information' >&2\nexec /usr/bin/ffmpeg \"$@\"");
    success(home.command("render a.mp4 --size 64x64 --duration 0.1").env("PATH", home.path("bin")));
    assert_eq!(home.list(""), ["a.mp4", "bin"]);
}

#[test]
#[ignore = "needs a GPU, ffmpeg and user namespaces"]
fn a_full_disk_is_reported_and_leaves_nothing() {
    for name in ["a.mp4", "a.webm", "a.mov", "a.gif", "%d.png"] {
        let home = Home::new();
        let script = format!(
            "mkdir disk && mount -t tmpfs -o size=32k none disk && '{PROGRAM}' render disk/{name} --size 320x180 --duration 1; s=$?; ls -A disk; exit $s"
        );
        let output = home.program("unshare").args(["-rm", "sh", "-c", &script]).output().unwrap();
        assert!(output.stdout.is_empty(), "{name}");
        assert_mentions(&failure(output), &["No space left"]);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_terminal_that_takes_no_more_stops_nothing() {
    let home = Home::new();
    let status = |line| home.command(line).stderr(fs::File::create("/dev/full").unwrap()).status().unwrap();
    assert!(status("render a.png --size 64x64").success());
    assert_eq!(status("render a.png").code(), Some(1), "the file exists");
}

#[test]
#[ignore = "needs a GPU"]
fn on_a_terminal_an_export_shows_progress_and_says_what_it_used_and_wrote() {
    let home = Home::new();
    home.write(".config/matrix-rain/settings.toml", "color = 'red'");
    let line = format!("'{PROGRAM}' render %d.png --size 64x64 --duration 1");
    let shown = success(home.program("script").env("TERM", "xterm").args(["-qe", "/dev/null", "-c", &line]));
    assert_mentions(&shown, &["only with --config", "/60 frames", "Wrote %d.png: 64x64, 60 frames"]);
}

pub fn assert_no_catching_up(stopped_seconds: f64) {
    let screen = Screen::new("640x480");
    let area = [0, 0, 640, 400];
    let app = screen.rain("--zoom 0 --speed 0.2 --fade 10");
    app.signal("STOP");
    pause(0.5);
    let before = screen.grab(area);
    pause(stopped_seconds);
    app.signal("CONT");
    let next = screen.shows("the next frame", area, |frame| *frame != before);
    pause(0.3);
    let soon = screen.grab(area).difference(&before).max(next.difference(&before));
    // Only several seconds of running rain change the picture twice as much.
    assert!(soon < 2.5, "{soon}");
    screen.shows("the rain moving on", area, |frame| frame.difference(&before) > 5.0);
}

#[test]
#[ignore = "needs an X server"]
fn it_carries_on_after_being_stopped() {
    assert_no_catching_up(8.0);
}

#[test]
#[ignore = "needs an X server and faketime"]
fn a_change_of_the_system_clock_does_not_disturb_it() {
    let screen = Screen::new("640x480");
    let area = [0, 0, 640, 400];
    let library = success(Command::new("faketime").args(["-m", "now", "printenv", "LD_PRELOAD"]));
    let mut command = screen.program(PROGRAM, "--seed 1 --zoom 0 --speed 0.2 --fade 10");
    command
        .env("LD_PRELOAD", library.trim())
        .env("FAKETIME_TIMESTAMP_FILE", screen.home.write("time", "+0d"));
    let _app =
        Running::start(command.envs([("FAKETIME_NO_CACHE", "1"), ("FAKETIME_DONT_FAKE_MONOTONIC", "1")]));
    screen.shows_rain(area);
    screen.await_focus();
    for days in [400, -400] {
        let before = screen.grab(area);
        screen.home.write("time", format!("{days:+}d"));
        pause(0.5);
        assert!(screen.grab(area).difference(&before) < 4.0);
        screen.shows_rain(area);

        // A screenshot's name has the date, which shows that the program's clock did move.
        let year =
            || jiff::ZonedDateTime::now().saturating_add(jiff::SignedDuration::from_hours(24 * days)).year();
        screen.keys("F12");
        eventually("a screenshot from another year", || {
            let is_dated = |name: &String| name.contains(&format!("-{}", year()));
            screen.home.path("Pictures").exists() && screen.home.list("Pictures").iter().any(is_dated)
        });
    }
}

#[test]
#[ignore = "needs an X server and strace"]
fn it_opens_no_network_connection_and_nothing_in_the_working_folder() {
    let screen = Screen::new("640x480");
    let mut traced =
        Running::start(screen.program("strace", "-f -o trace -e trace=socket,openat").arg(PROGRAM));
    screen.shows_rain(screen.window());
    screen.keys("Escape");
    assert!(traced.ends().success());
    let trace = screen.home.read("trace");
    assert!(trace.contains("AF_UNIX") && !trace.contains("AF_INET"));
    assert!(trace.lines().filter(|line| line.contains(".so")).all(|line| line.contains("\"/")));
}

#[test]
#[ignore = "needs a GPU"]
fn an_ffmpeg_without_libx264_is_asked_for_the_h264_encoder_that_it_has() {
    let home = Home::new();
    // As Fedora's lists them, but for the mention of libx264, which is no encoder's name.
    let listing = " V..... h264_vaapi not libx264\n V..... libopenh264 OpenH264";
    home.write_program(
        "ffmpeg",
        &format!("case \"$*\" in *-encoders) echo '{listing}';; *) echo \"$*\" >&2; exit 3;; esac"),
    );
    let errors =
        failure(home.command("render a.mp4 --size 320x180").env("PATH", home.path("bin")).output().unwrap());
    assert!(
        errors.contains("-c:v libopenh264") && errors.contains("-b:v 1036800") && !errors.contains("x264"),
        "{errors}"
    );
}
