//! All that someone does who never opens a terminal: the gallery, files, the desktop's switches and Export.

use std::process::Stdio;

use x11rb::{
    CURRENT_TIME,
    connection::Connection,
    protocol::{Event, xproto::*},
    wrapper::ConnectionExt as _,
};

use super::{
    panel::{self, FILE, LIGHT, RAIN, row},
    screen::{Running, Screen, eventually, is_mostly, pause},
};
use crate::support::{
    LOGO, PROGRAM, assert_mentions,
    frame::{Frame, is_magenta},
    presets,
};

pub const SAVER_SWITCH: [u32; 2] = [225, 171];
const WALLPAPER_SWITCH: [u32; 2] = [225, 207];
const FONT: &str = "/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf";

/// Waits for a switch to show this state. Its knob is on the left, and pale, when it is off.
pub fn shows_switch(screen: &Screen, [x, y]: [u32; 2], is_on: bool) {
    let has_dark_knob = |frame: &Frame| frame.count(|pixel| pixel == [6, 7, 9]) == 16;
    screen.shows("the switch", [x + 9, y - 2, 4, 4], |frame| has_dark_knob(frame) == is_on);
}

pub fn flip(screen: &Screen, switch @ [x, y]: [u32; 2], is_on: bool) {
    screen.click(x, y);
    shows_switch(screen, switch, is_on);
}

fn has_logo(frame: &Frame) -> bool {
    frame.count(is_magenta) > 300
}

/// Ends what a test has switched on, however the test ends.
struct Residents<'a>(&'a Screen);

impl Drop for Residents<'_> {
    fn drop(&mut self) {
        for role in ["watcher", "wallpaper"] {
            self.0.program(PROGRAM, &format!("quit --to {role}")).output().ok();
        }
    }
}

#[test]
#[ignore = "needs an X server and ffmpeg"]
fn a_look_is_made_saved_switched_on_and_exported_and_is_all_there_after_a_restart() {
    let screen = Screen::new("1280x720");
    let _residents = Residents(&screen);
    let logo = screen.home.write("my logo.svg", LOGO);
    // The screen's rate is not the export's.
    screen.home.write(FILE, "fps = 4\nquality = 'low'\n");
    let app = screen.rain("");
    screen.mouse(&["mousemove 1150 100", "mousemove 1180 27", "sleep 0.5", "click 1"]);
    panel::is_open(&screen);
    panel::choose_look(&screen, 1);
    panel::turn_to(&screen, "Color");
    screen.click(291, row(0));
    screen.shows("blue", RAIN, is_mostly(2));

    screen.home.write("path", format!("\"{}\"", logo.display()));
    let _clipboard =
        Running::start(screen.program("xclip", "-quiet -selection clipboard path").stderr(Stdio::null()));
    panel::turn_to(&screen, "Picture");
    screen.click(300, row(0));
    panel::press(&screen, "ctrl+v");
    screen.shows("the picture, beside the panel", RAIN, has_logo);

    panel::turn_to(&screen, "Looks");
    screen.click(300, 570);
    screen.run("xdotool key --delay 0 B l u e space o n e Return");
    let look = ".config/matrix-rain/looks/blue-one.toml";
    eventually("the look is written", || screen.home.path(look).exists());
    assert_mentions(&screen.home.read(look), &["color = \"blue\"", "layout = \"flat\"", "my logo.svg"]);
    screen.click(405, row(0));
    flip(&screen, SAVER_SWITCH, true);

    panel::turn_to(&screen, "Export");
    [(470, row(0)), (382, row(1)), (247, 275), (382, 319)].into_iter().for_each(|(x, y)| screen.click(x, y));
    let videos = || if screen.home.path("Videos").exists() { screen.home.list("Videos") } else { Vec::new() };
    eventually("the loop is made", || videos().first().is_some_and(|name| name.ends_with(".mp4")));
    let facts = screen.run(&format!(
        "ffprobe -v error -show_entries stream=width,nb_frames -of csv Videos/{}",
        videos()[0]
    ));
    assert_eq!(facts.trim(), "stream,1280,300");
    screen.run(&format!("ffmpeg -v error -i Videos/{} -frames:v 1 first.png", videos()[0]));
    let first = Frame::open(screen.home.path("first.png"));
    assert!(has_logo(&first) && is_mostly(2)(&first));

    drop(app);
    let _app = screen.rain("");
    screen.shows("the same look", [0, 0, 1280, 720], |frame| has_logo(frame) && is_mostly(2)(frame));
    panel::open(&screen);
    shows_switch(&screen, SAVER_SWITCH, true);
    shows_switch(&screen, WALLPAPER_SWITCH, false);
    // The gallery has scrolled to it.
    screen.shows("its thumbnail", [44, 456, 116, 60], |frame| {
        frame.share(|[_, green, blue]| blue > 60 && blue > green) > 0.03
    });
    assert_eq!(screen.ask("get preset --to window").trim(), "blue-one");
    assert_mentions(&screen.ask("status --to watcher"), &["after 5 minutes"]);
    assert_mentions(&screen.home.read(".config/autostart/matrix-rain-watcher.desktop"), &["\"5\""]);
    flip(&screen, SAVER_SWITCH, false);
    assert!(screen.home.list(".config/autostart").is_empty());
}

#[test]
#[ignore = "needs an X server"]
fn every_preset_has_a_thumbnail_and_the_wallpapers_switch_shows_the_true_state() {
    let screen = Screen::new("1280x720");
    let _residents = Residents(&screen);
    let _app = screen.start(&format!("settings {LIGHT}"));
    panel::is_open(&screen);
    for index in 0..presets().len() {
        screen.shows("a thumbnail", panel::thumbnail(index), |frame| frame.light() > 3.0);
    }
    panel::choose_look(&screen, 3);
    flip(&screen, WALLPAPER_SWITCH, true);
    assert_eq!(screen.ask("get preset --to wallpaper").trim(), "crt");
    screen.ask("wallpaper uninstall");
    shows_switch(&screen, WALLPAPER_SWITCH, false);
}

#[test]
#[ignore = "needs an X server and ffmpeg"]
fn an_export_can_be_cancelled_and_without_ffmpeg_a_picture_is_still_made() {
    let screen = Screen::new("1280x720");
    let app = screen.start(&format!("settings {LIGHT}"));
    panel::is_open(&screen);
    panel::turn_to(&screen, "Export");
    screen.click(470, row(0));
    screen.click(382, 319);
    eventually("it has begun", || {
        screen.home.path("Videos").exists() && !screen.home.list("Videos").is_empty()
    });
    screen.shows("progress", [203, 344, 4, 8], is_mostly(1));
    screen.click(382, 319);
    eventually("nothing is left", || !screen.home.path("Videos").exists());

    drop(app);
    let _app = Running::start(screen.program(PROGRAM, &format!("settings {LIGHT}")).env("PATH", "/nowhere"));
    panel::is_open(&screen);
    panel::turn_to(&screen, "Export");
    screen.shows("only the picture on offer", [500, row(0) - 5, 40, 10], is_mostly(1));
    panel::press(&screen, "Up Up Up space");
    eventually("the picture is made", || {
        screen.home.path("Pictures").exists()
            && screen.home.list("Pictures").first().is_some_and(|name| name.ends_with(".png"))
    });
    let picture = Frame::open(screen.home.path("Pictures").join(&screen.home.list("Pictures")[0]));
    assert!(picture.0.dimensions() == (1920, 1080) && is_mostly(1)(&picture));
}

#[test]
#[ignore = "needs an X server"]
fn browse_takes_what_the_dialog_gives_and_says_if_there_is_none() {
    let screen = Screen::new("1280x720");
    let logo = screen.home.write("logo.svg", LOGO);
    let mut command = screen.program(PROGRAM, &format!("settings {LIGHT}"));
    let _app = Running::start(
        command.env("PATH", screen.home.path("bin")).env("DBUS_SESSION_BUS_ADDRESS", "unix:path=/nowhere"),
    );
    panel::is_open(&screen);
    panel::turn_to(&screen, "Picture");
    screen.click(475, row(0));
    screen.shows("advice", panel::PANEL, panel::is_warning);
    screen.home.write_program("zenity", &format!("echo {}", logo.display()));
    screen.click(475, row(0));
    eventually("the picture", || screen.ask("get picture").trim() == logo.to_str().unwrap());
    screen.click(537, row(0));
    eventually("no picture", || screen.ask("get picture").trim().is_empty());
}

/// Plays a file manager's part in XDND.
fn drop_on_window(screen: &Screen, path: &std::path::Path) {
    let (connection, target) = (&screen.connection, screen.window_id());
    let atom = |name: &str| connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let source = connection.generate_id().unwrap();
    connection
        .create_window(
            0,
            source,
            screen.root(),
            0,
            0,
            1,
            1,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &Default::default(),
        )
        .unwrap();
    connection.set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME).unwrap();
    let send = |name: &str, [a, b, c, d]: [u32; 4]| {
        let message = ClientMessageEvent::new(32, target, atom(name), [source, a, b, c, d]);
        connection.send_event(false, target, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    };
    send("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]);
    send("XdndPosition", [0, 900 << 16 | 300, CURRENT_TIME, atom("XdndActionCopy")]);
    eventually("it asks for the file's name", || {
        let Some(Event::SelectionRequest(asked)) = connection.poll_for_event().unwrap() else { return false };
        let SelectionRequestEvent { time, requestor, selection, target, property, .. } = asked;
        let list = format!("file://{}\r\n", path.display()).replace(' ', "%20");
        connection.change_property8(PropMode::REPLACE, requestor, property, target, list.as_bytes()).unwrap();
        let answer = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time,
            requestor,
            selection,
            target,
            property,
        };
        connection.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap().check().is_ok()
    });
    pause(0.5);
    send("XdndDrop", [0, CURRENT_TIME, 0, 0]);
}

#[test]
#[ignore = "needs an X server"]
fn a_look_a_picture_and_a_font_can_be_dropped_and_cancel_takes_back_what_the_panel_saw() {
    let screen = Screen::new("1280x720");
    let _app = screen.rain(LIGHT);
    drop_on_window(&screen, &screen.home.write("Downloads/My Party.toml", "color = 'red'\n"));
    screen.shows("the look", RAIN, is_mostly(0));
    assert_eq!(screen.home.read(".config/matrix-rain/looks/my-party.toml"), "color = \"red\"\n");
    drop_on_window(&screen, &screen.home.write("Downloads/logo", LOGO));
    screen.shows("the picture", [0, 0, 1280, 720], has_logo);
    drop_on_window(&screen, &screen.home.write("Downloads/a.pdf", "%PDF"));
    screen.shows("why not", [0, 620, 1280, 100], panel::is_warning);
    panel::open(&screen);
    drop_on_window(&screen, FONT.as_ref());
    eventually("the font", || screen.ask("get font").trim() == FONT);
    screen.keys("Escape");
    eventually("no font", || screen.ask("get font").trim().is_empty());
    assert!(!screen.ask("get picture").trim().is_empty() && !screen.home.path(FILE).exists());
}
