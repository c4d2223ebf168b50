//! A private X server, and programs running on it.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use x11rb::{
    connection::Connection,
    protocol::xproto::{ConnectionExt, ImageFormat},
    rust_connection::RustConnection,
};

use crate::support::{Home, PROGRAM, frame::Frame, success, words};

/// Only a failing test ever waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn tool(name: &str) -> String {
    format!("{}/tools/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn pause(seconds: f64) {
    thread::sleep(Duration::from_secs_f64(seconds));
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "never happened: {what}");
        pause(0.05);
    }
}

/// Waits until what `command`, a `status --json`, prints passes `test`.
#[track_caller]
pub fn await_status(command: &mut Command, what: &str, test: impl Fn(&Value) -> bool) -> Value {
    let mut status = Value::Null;
    eventually(what, || {
        status = serde_json::from_slice(&command.output().unwrap().stdout).unwrap_or_default();
        !status.is_null() && test(&status)
    });
    status
}

/// Waits until it rests, and checks that it then draws nothing.
#[track_caller]
pub fn assert_rests(status: &mut Command) {
    await_status(status, "resting", |status| status["state"] == "resting");
    let [first, second] = [(); 2].map(|()| {
        pause(1.0);
        await_status(status, "an answer", |_| true)["frames"].as_u64().unwrap()
    });
    assert!(first > 0 && first == second, "{first} {second}");
}

/// Ended when dropped.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap())
    }

    pub fn is_running(&mut self) -> bool {
        self.0.try_wait().unwrap().is_none()
    }

    #[track_caller]
    pub fn ends(&mut self) -> ExitStatus {
        eventually("the program ends", || !self.is_running());
        self.0.wait().unwrap()
    }

    /// Returns standard error, which must have been piped.
    #[track_caller]
    pub fn fails(&mut self) -> String {
        let status = self.ends();
        let errors = std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap();
        assert_eq!(status.code(), Some(1), "{errors}");
        errors
    }

    pub fn signal(&self, name: &str) {
        success(Command::new("kill").args([&format!("-{name}"), &self.0.id().to_string()]));
    }

    /// A line of /proc's status, such as `VmRSS`.
    pub fn status(&self, name: &str) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id())).ok()?;
        status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().nth(1)?.parse().ok())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.is_running() {
            self.signal("CONT");
            self.signal("TERM");
        }
        self.0.wait().ok();
    }
}

/// Left, top, width and height.
pub type Area = [u32; 4];

pub struct Screen {
    pub home: Home,
    pub display: String,
    pub connection: RustConnection,
    server: Child,
}

impl Screen {
    pub fn new(monitors: &str) -> Self {
        let mut server = Command::new(tool("with-monitors"));
        let mut server = server
            .args([monitors, "sh", "-c", "echo $DISPLAY; cat"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let display = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { home: Home::new(), connection: x11rb::connect(Some(&display)).unwrap().0, display, server }
    }

    pub fn program(&self, program: &str, arguments: &str) -> Command {
        let mut command = self.home.program(program);
        command.env("DISPLAY", &self.display).args(words(arguments));
        command
    }

    pub fn start(&self, arguments: &str) -> Running {
        Running::start(&mut self.program(PROGRAM, arguments))
    }

    /// Starts the app and waits until it shows rain and takes keys.
    pub fn rain(&self, arguments: &str) -> Running {
        let running = self.start(&format!("--seed 1 --quality high {arguments}"));
        self.await_focus();
        self.shows_rain(self.window());
        running
    }

    /// Runs one of our commands that ends by itself.
    pub fn ask(&self, arguments: &str) -> String {
        success(&mut self.program(PROGRAM, arguments))
    }

    /// A private session bus, and its address.
    pub fn start_bus(&self) -> (Running, String) {
        let mut bus =
            Running::start(self.program("dbus-daemon", "--session --print-address").stdout(Stdio::piped()));
        let address = BufReader::new(bus.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        (bus, address)
    }

    pub fn await_focus(&self) {
        let title = || self.program("xdotool", "getactivewindow getwindowname").output().unwrap().stdout;
        eventually("our window has the focus", || title() == b"Matrix Rain\n");
    }

    pub fn run(&self, line: &str) -> String {
        let (program, arguments) = line.split_once(' ').unwrap();
        success(&mut self.program(program, arguments))
    }

    pub fn keys(&self, keys: &str) {
        self.run(&format!("xdotool key --delay 60 {keys}"));
    }

    /// Waits until the app has taken in the input so far. It answers `status` between frames, so the second answer
    /// comes from a frame that began after this call.
    pub fn await_frames(&self) {
        let answers = || self.program(PROGRAM, "status --to window").output().unwrap().status.success();
        if !(answers() && answers()) {
            // A program under Wine, or another one than the app, cannot be asked.
            pause(0.35);
        }
    }

    /// At a person's pace, for gestures that the window manager takes part in.
    pub fn mouse(&self, steps: &[&str]) {
        for step in steps {
            self.run(&format!("xdotool {step} sleep 0.35"));
        }
    }

    pub fn click(&self, x: u32, y: u32) {
        for step in [&format!("mousemove {x} {y}"), "mousedown 1", "mouseup 1"] {
            self.run(&format!("xdotool {step}"));
            self.await_frames();
        }
    }

    pub fn root(&self) -> u32 {
        self.connection.setup().roots[0].root
    }

    pub fn window_id(&self) -> u32 {
        self.await_focus();
        self.run("xdotool getactivewindow").trim().parse().unwrap()
    }

    /// Of the focused window, once the window manager has finished placing it.
    pub fn window(&self) -> Area {
        let area = || {
            let id = self.window_id();
            let size = self.connection.get_geometry(id).ok()?.reply().ok()?;
            let corner = self.connection.translate_coordinates(id, self.root(), 0, 0).ok()?.reply().ok()?;
            Some([corner.dst_x as u32, corner.dst_y as u32, size.width.into(), size.height.into()])
        };
        let first = area();
        pause(0.4);
        first.filter(|_| area() == first).unwrap_or_else(|| self.window())
    }

    pub fn grab(&self, [x, y, width, height]: Area) -> Frame {
        let request = self.connection.get_image(
            ImageFormat::Z_PIXMAP,
            self.root(),
            x as i16,
            y as i16,
            width as u16,
            height as u16,
            !0,
        );
        let pixels = request
            .unwrap()
            .reply()
            .unwrap()
            .data
            .chunks(4)
            .flat_map(|pixel| [pixel[2], pixel[1], pixel[0]])
            .collect();
        Frame(image::RgbImage::from_raw(width, height, pixels).unwrap())
    }

    /// Waits for a picture that passes `test`. If none comes, the last is kept to look at.
    #[track_caller]
    pub fn shows(&self, what: &str, area: Area, test: impl Fn(&Frame) -> bool) -> Frame {
        let start = Instant::now();
        loop {
            let frame = self.grab(area);
            if test(&frame) {
                return frame;
            }
            if start.elapsed() > PATIENCE {
                let path = format!(
                    "{}/{}.png",
                    env!("CARGO_TARGET_TMPDIR"),
                    thread::current().name().unwrap().replace("::", "-")
                );
                frame.0.save(&path).unwrap();
                panic!("never shown: {what}; see {path}");
            }
            pause(0.05);
        }
    }

    /// Moving rain, out to every edge of `area`.
    #[track_caller]
    pub fn shows_rain(&self, area: Area) {
        let is_rain = |frame: &Frame| frame.black() > 0.1 && frame.strips(5).iter().all(|light| *light > 2.0);
        let first = self.shows("rain", area, is_rain);
        self.shows("moving rain", area, |frame| is_rain(frame) && frame.difference(&first) > 0.5);
    }

    /// Counts the frames that differ, three seconds at a time. The rate may never be higher than `fps`. A busy
    /// machine can only lower it, so it has several tries to come within a fifth of that.
    #[track_caller]
    pub fn assert_frame_rate(&self, area: Area, fps: f64) {
        eventually(&format!("{fps} frames a second"), || {
            let start = Instant::now();
            let (mut last, mut changes) = (self.grab(area), 0.0);
            while start.elapsed().as_secs() < 3 {
                pause(0.005);
                let frame = self.grab(area);
                changes += f64::from(frame != last);
                last = frame;
            }
            let expected = fps * start.elapsed().as_secs_f64();
            assert!(changes <= expected + 2.0, "{changes} frames, and not {expected}");
            changes >= 0.8 * expected
        });
    }

    /// The picture once it has stopped changing. The caption counts, since it would go later.
    #[track_caller]
    pub fn settled(&self, area: Area) -> Frame {
        let mut frame = self.grab(area);
        eventually("the picture holds still", || {
            pause(1.0);
            std::mem::replace(&mut frame, self.grab(area)) == frame
                && !has_overlay(&frame.crop(0, area[3] - 50, area[2], 40))
        });
        frame
    }
}

/// Whether red, green or blue (0, 1 or 2) is the rain's color.
pub fn is_mostly(channel: usize) -> impl Fn(&Frame) -> bool {
    move |frame| {
        frame.share(|pixel| {
            pixel[channel] > 100 && pixel[channel] == *pixel.iter().max().unwrap() && pixel != [pixel[0]; 3]
        }) > 0.02
    }
}

/// For green rain with red heads. Only particles are a little of both.
pub fn has_particles(frame: &Frame) -> bool {
    let is_mixed =
        |[red, green, blue]: [u8; 3]| green > 60 && (green / 7..green / 5).contains(&red) && blue > green / 3;
    frame.count(is_mixed) > 150
}

/// Whether any of the UI's cards is in the picture.
pub fn has_overlay(frame: &Frame) -> bool {
    frame.count(|pixel| pixel == [6, 7, 9]) > 400
}

impl Drop for Screen {
    /// Waiting closes its input, which ends the server.
    fn drop(&mut self) {
        self.server.wait().ok();
    }
}
