//! The Windows executable on the DX12 backend, under Wine. `tests/run-wine` runs these.

use std::process::Command;

use super::{
    endurance::assert_survives_window_changes,
    no_terminal::{SAVER_SWITCH, flip, shows_switch},
    panel,
    screen::{Running, Screen, assert_rests, await_status, eventually, has_overlay, is_mostly, tool},
};
use crate::support::{LOGO, assert_mentions, failure, frame::Frame, success};

const DESKTOP: &str = r"HKCU\Control~Panel\Desktop";

struct Wine(Screen);

impl Wine {
    fn new() -> Self {
        Self::with_monitor("800x600")
    }

    fn with_monitor(size: &str) -> Self {
        let screen = Screen::new(size);
        for (variable, name) in [("WINDOWS_EXE", "rain.exe"), ("WINDOWS_COM", "rain.com")] {
            let built = std::env::var(variable).expect("run these with tests/run-wine");
            std::fs::copy(built, screen.home.path(name)).unwrap();
        }
        Self(screen)
    }

    fn command(&self, line: &str) -> Command {
        self.0.program(&tool("wine-dx12"), &format!("run {line}"))
    }

    fn succeeds(&self, line: &str) -> String {
        success(&mut self.command(line))
    }

    fn compile(&self, fixture: &str) {
        let source = format!("{}/tests/fixtures/{fixture}.c", env!("CARGO_MANIFEST_DIR"));
        success(
            self.0.program("x86_64-w64-mingw32-gcc", &format!("-Wall -Werror -o {fixture}.exe")).arg(source),
        );
    }

    fn start(&self, line: &str) -> Running {
        Running::start(&mut self.command(line))
    }
}

impl Drop for Wine {
    /// Wine's server belongs to one display.
    fn drop(&mut self) {
        self.0.program(&tool("wine-dx12"), "exec sh -c wineserver~-k;wineserver~-w").status().ok();
    }
}

#[test]
#[ignore = "needs Wine"]
fn dx12_draws_every_preset_as_vulkan_does() {
    let wine = Wine::new();
    assert_mentions(&wine.succeeds("rain.exe info"), &["Backend:  Dx12", "60.00 Hz"]);
    let presets = crate::support::presets().into_iter().map(|name| format!("--preset {name}"));
    wine.0.home.write("logo.svg", LOGO);
    // A file, since each system has its own installed fonts.
    std::fs::copy("/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf", wine.0.home.path("font.ttf"))
        .unwrap();
    let written = [
        "--quality low --message Neo",
        "--picture logo.svg --title Wake~up --intro 2.5",
        "--font font.ttf --title مرحبا~שלום",
    ];
    for look in presets.chain(written.map(String::from)) {
        // Particles are not the same in any two runs.
        let options = format!("--force --seed 3 --size 640x360 --at 2 --no-particles {look}");
        wine.succeeds(&format!("rain.exe render dx12.png {options}"));
        wine.0.home.succeeds(&format!("render vulkan.png {options}"));
        let [dx12, vulkan] = ["dx12.png", "vulkan.png"].map(|name| Frame::open(wine.0.home.path(name)));
        assert!(
            dx12.strips(9).iter().any(|strip| (strip - dx12.light()).abs() > 1.0)
                && dx12.difference(&vulkan) < 0.5,
            "{look}: {}",
            dx12.difference(&vulkan)
        );
    }
}

#[test]
#[ignore = "needs Wine"]
fn dx12_draws_particles() {
    let wine = Wine::new();
    let [with, without] = ["--particles", "--no-particles"].map(|switch| {
        wine.succeeds(&format!(
            "rain.exe render a.png --force --seed 3 --size 640x360 --at 2 --preset cinema {switch}"
        ));
        Frame::open(wine.0.home.path("a.png")).light()
    });
    assert!(with > without + 1.0, "{with} {without}");
}

fn on_dx12(changes: [u32; 3]) {
    let wine = Wine::new();
    let mut app = wine.start("rain.exe --size 400x300 --seed 1 --quality high");
    wine.0.shows_rain(wine.0.window());
    assert_survives_window_changes(&wine.0, &mut app, changes);
}

#[test]
#[ignore = "needs Wine"]
fn dx12_survives_window_changes() {
    on_dx12([30, 6, 3]);
}

#[test]
#[ignore = "a long trial"]
fn long_trial_dx12_survives_window_changes() {
    on_dx12([500, 200, 50]);
}

#[test]
#[ignore = "needs Wine"]
fn dx12_comes_back_after_losing_the_gpu() {
    let wine = Wine::new();
    let log = std::fs::File::create(wine.0.home.path("log")).unwrap();
    let mut app = Running::start(wine.command("rain.exe --size 400x300 --lose-gpu-every 3").stderr(log));
    eventually("two losses", || wine.0.home.read("log").matches("destroying").count() >= 2);
    // Each process lasts only three seconds, so the window is looked for where it must be.
    wine.0.shows_rain([200, 150, 400, 300]);
    assert!(app.is_running(), "the first process stands by");
}

#[test]
#[ignore = "needs Wine"]
fn the_rain_dies_with_the_process_that_a_host_started() {
    let wine = Wine::new();
    let mut saver = wine.start("rain.exe /s");
    wine.0.shows_rain([0, 0, 800, 600]);
    let ids = || -> Vec<String> {
        let tasks = wine.succeeds("tasklist /fo csv");
        tasks
            .lines()
            .filter_map(|line| Some(line.strip_prefix("\"rain.exe\",\"")?.split('"').next()?.into()))
            .collect()
    };
    assert_eq!(ids().len(), 2);
    wine.succeeds(&format!("taskkill /f /pid {}", ids()[0]));
    saver.ends();
    eventually("its child has gone", || ids().is_empty());
}

#[test]
#[ignore = "needs Wine"]
fn the_full_screen_app_lets_the_screensaver_start() {
    let wine = Wine::new();
    wine.compile("start-saver");
    for (arguments, is_passed_on) in [("", true), ("--keep-awake", false)] {
        let log = std::fs::File::create(wine.0.home.path("log")).unwrap();
        // Wine starts no screensaver, but it logs each system command that reaches it.
        let mut app = Running::start(
            wine.command(&format!("rain.exe {arguments}")).env("WINEDEBUG", "-all,+win").stderr(log),
        );
        wine.0.shows_rain(wine.0.window());
        wine.succeeds("start-saver.exe");
        assert_eq!(wine.0.home.read("log").contains("WM_SYSCOMMAND f140"), is_passed_on, "{arguments}");
        wine.0.keys("Escape");
        assert!(app.ends().success());
    }
}

#[test]
#[ignore = "needs Wine"]
fn the_preview_rains_inside_a_host_and_ends_with_it() {
    let wine = Wine::new();
    wine.compile("preview-host");
    let mut host = wine.start("preview-host.exe rain.exe");
    wine.0.shows_rain([120, 120, 152, 112]);
    wine.0.click(110, 110);
    assert!(host.ends().success(), "the host reports how the preview ended");
    assert_mentions(&failure(wine.command("rain.exe /p 123456").output().unwrap()), &["no window 123456"]);
}

#[test]
#[ignore = "needs Wine"]
fn slash_s_survives_a_jiggle_and_ends_on_a_key_or_a_move() {
    let wine = Wine::new();
    wine.0.home.write("broken.toml", "windowed = true\nbroken");
    for input in ["key a", "mousemove_relative 40 0"] {
        let mut saver = wine.start("rain.exe /S --config broken.toml");
        wine.0.shows_rain([0, 0, 800, 600]);
        wine.0.mouse(&["mousemove_relative 3 0", "mousemove_relative -- -3 3", "sleep 1"]);
        assert!(saver.is_running() && !has_overlay(&wine.0.grab([0, 0, 800, 600])));
        wine.0.mouse(&[input]);
        assert!(saver.ends().success());
    }
}

#[test]
#[ignore = "needs Wine"]
fn a_scr_file_opens_the_settings_and_ends_with_them() {
    let wine = Wine::new();
    std::fs::rename(wine.0.home.path("rain.exe"), wine.0.home.path("rain.scr")).unwrap();
    let mut settings = wine.start("rain.scr");
    wine.0.shows("the panel", [0, 100, 400, 300], has_overlay);
    wine.0.await_focus();
    wine.0.keys("Escape");
    assert!(settings.ends().success());
}

#[test]
#[ignore = "needs Wine"]
fn install_and_uninstall_leave_the_registry_as_they_found_it() {
    let wine = Wine::new();
    let registry = || wine.succeeds(&format!("reg query {DESKTOP}"));
    let choose = |saver: &str| {
        wine.succeeds(&format!("reg add {DESKTOP} /v SCRNSAVE.EXE /t REG_EXPAND_SZ /d {saver} /f"))
    };
    for other in [None, Some(r"C:\other~one.scr")] {
        other.map(choose);
        // As choosing "(None)" leaves it.
        wine.succeeds(&format!("reg add {DESKTOP} /v ScreenSaveActive /d {} /f", u8::from(other.is_some())));
        wine.succeeds(&format!("reg add {DESKTOP} /v ScreenSaveTimeOut /d 900 /f"));
        let before = registry();
        for (wait, seconds) in [("", "900"), ("--after 2", "120"), ("--after 5", "300")] {
            wine.succeeds(&format!("rain.exe screensaver install {wait}"));
            let timeout = format!("ScreenSaveTimeOut    REG_SZ    {seconds}");
            assert_mentions(
                &registry(),
                &[r"Local\matrix-rain\Matrix Rain.scr", "ScreenSaveActive    REG_SZ    1", &timeout],
            );
        }
        wine.succeeds("rain.exe screensaver uninstall");
        assert_eq!(registry(), before);
    }
    wine.succeeds("rain.exe screensaver install");
    choose(r"C:\newer.scr");
    wine.succeeds("rain.exe screensaver uninstall");
    assert_mentions(&registry(), &["newer.scr"]);
    wine.succeeds(&format!("reg delete {DESKTOP} /v SCRNSAVE.EXE /f"));
}

#[test]
#[ignore = "needs Wine"]
fn it_is_a_windows_program_whose_words_reach_a_pipe_or_a_box() {
    let wine = Wine::new();
    assert_mentions(&wine.0.run("x86_64-w64-mingw32-objdump -p rain.exe"), &["(Windows GUI)"]);
    let resources = wine.0.run("x86_64-w64-mingw32-windres -i rain.exe -J coff -O rc");
    assert_mentions(&resources, &["ICON", "VERSIONINFO", "STRINGTABLE", "RT_MANIFEST"]);
    assert_mentions(&wine.succeeds("rain.exe --help"), &["Usage:"]);
    assert_mentions(&failure(wine.command("rain.exe --density 99").output().unwrap()), &["1 to 10"]);

    let _detached = wine.start("start /wait rain.exe render a.jpg");
    wine.0.await_focus();
    assert!(wine.0.grab(wine.0.window()).bright() > 0.5, "a message box");
}

#[test]
#[ignore = "needs Wine"]
fn the_wallpaper_goes_behind_the_icons_in_both_layouts_and_outlasts_explorer() {
    const BESIDE_ICONS: [u32; 4] = [200, 0, 600, 600];
    let wine = Wine::new();
    wine.compile("shell");
    let log = std::fs::File::create(wine.0.home.path("log")).unwrap();
    let mut wallpaper = Running::start(wine.command("rain.exe wallpaper").stderr(log));
    eventually("it waits for Explorer", || wine.0.home.read("log").contains("Explorer is not running"));
    let status = &mut wine.command("rain.exe status --json");
    for layout in ["before-24h2", "24h2", "before-24h2"] {
        await_status(status, "no place to rain", |status| status["surfaces"] == serde_json::json!([]));
        let mut shell = wine.start(&format!("shell.exe {layout}"));
        wine.0.shows_rain(BESIDE_ICONS);
        assert_eq!(
            wine.0.grab([20, 20, 80, 80]).share(|pixel| pixel == [255; 3]),
            1.0,
            "{layout}: the icons"
        );
        if layout == "24h2" {
            wine.succeeds("rain.exe set color blue");
            wine.0.shows("blue", BESIDE_ICONS, is_mostly(2));
            let mut cover = wine.start("rain.exe --fps 2 --density 1");
            assert_rests(status);
            wine.succeeds("rain.exe quit --to window");
            assert!(cover.ends().success());
        }
        // The stand-in ends on a click on its icons.
        wine.0.click(50, 50);
        assert!(shell.ends().success());
    }
    wine.succeeds("rain.exe quit");
    assert!(wallpaper.ends().success());
}

#[test]
#[ignore = "needs Wine"]
fn the_wallpaper_installs_for_login_and_uninstalls_without_a_trace() {
    let wine = Wine::new();
    let entries = || {
        wine.command(r"reg query HKCU\Software\Microsoft\Windows\CurrentVersion\Run").output().unwrap().stdout
    };
    let is_listed = || String::from_utf8_lossy(&entries()).contains("rain.exe\" \"wallpaper\"");
    // Not through a pipe, which Wine's own processes would hold open.
    assert!(wine.start("rain.exe wallpaper install").ends().success() && is_listed());
    assert_mentions(&wine.succeeds("rain.exe status"), &["wallpaper"]);
    wine.succeeds("rain.exe wallpaper uninstall");
    assert_mentions(&failure(wine.command("rain.exe status").output().unwrap()), &["no rain"]);
    assert!(!is_listed());
}

#[test]
#[ignore = "needs Wine"]
fn with_no_terminal_a_look_becomes_the_screensaver_and_is_there_after_a_restart() {
    let wine = Wine::with_monitor("1280x720");
    let screen = &wine.0;
    wine.succeeds("rain.exe config reset");
    let mut app = wine.start("rain.exe");
    screen.shows_rain(screen.window());
    panel::open(screen);
    panel::choose_look(screen, 5);
    panel::turn_to(screen, "Color");
    screen.click(351, panel::row(0));
    screen.shows("red", panel::RAIN, |frame| frame.count(|[red, green, _]| red > 100 && green < 60) > 500);
    panel::turn_to(screen, "Looks");
    flip(screen, SAVER_SWITCH, true);
    screen.keys("Escape");
    panel::is_closed(screen);
    screen.keys("Escape");
    assert!(app.ends().success());

    // What Windows would start.
    let chosen = wine.succeeds(&format!("reg query {DESKTOP} /v SCRNSAVE.EXE"));
    let chosen = chosen.split("REG_SZ").nth(1).unwrap().trim().replace(' ', "~");
    let mut saver = wine.start(&format!("{chosen} /s"));
    screen.shows("a red saver", panel::RAIN, |frame| {
        frame.count(|[red, green, _]| red > 100 && green < 60) > 500
    });
    screen.await_focus();
    screen.keys("a");
    assert!(saver.ends().success());

    // Its own Settings can switch it off and on, though its file is then in use.
    let mut settings = wine.start(&format!("{chosen} /c"));
    panel::is_open(screen);
    shows_switch(screen, SAVER_SWITCH, true);
    assert_eq!(wine.succeeds("rain.exe get preset").trim(), "calm");
    [false, true, false].into_iter().for_each(|is_on| flip(screen, SAVER_SWITCH, is_on));
    screen.keys("Escape");
    assert!(
        settings.ends().success() && !wine.succeeds(&format!("reg query {DESKTOP}")).contains("Matrix Rain")
    );
    wine.succeeds("rain.exe config reset");
}

#[test]
#[ignore = "needs Wine"]
fn a_shell_waits_for_the_console_program_and_gets_its_exit_code_and_its_words() {
    let wine = Wine::new();
    assert_mentions(&wine.0.run("x86_64-w64-mingw32-objdump -p rain.com"), &["(Windows CUI)"]);
    let lines = [
        "@rain render a.png --size 64x64",
        "@if exist a.png echo made %errorlevel%",
        "@rain render a.png --size 64x64 2>errors.txt",
        "@echo refused %errorlevel%",
        "@rain info >info.txt",
        "@rain.exe licenses >licenses.txt",
    ];
    wine.0.home.write("script.bat", lines.join("\r\n"));
    assert_mentions(&wine.succeeds("cmd /c script.bat"), &["made 0", "refused 1"]);
    assert_mentions(&wine.0.home.read("errors.txt"), &["a.png exists"]);
    assert_mentions(&wine.0.home.read("info.txt"), &["Backend:  Dx12"]);
    assert_mentions(&wine.0.home.read("licenses.txt"), &["SIL OPEN FONT LICENSE"]);
}

#[test]
#[ignore = "needs Wine"]
fn ctrl_c_in_a_console_stops_an_export_and_leaves_nothing() {
    let wine = Wine::new();
    wine.compile("press-ctrl-c");
    let mut export = wine.start("press-ctrl-c.exe rain.com~render~out/%d.png~--size~64x64~--duration~200");
    eventually("it has begun", || wine.0.home.path("out").exists() && !wine.0.home.list("out").is_empty());
    wine.0.home.write("now", "");
    assert_eq!(export.ends().code(), Some(1));
    assert!(!wine.0.home.path("out").exists());
}
