//! Exports, decoded again with ffmpeg.

use std::process::Command;

use image::{DynamicImage, RgbaImage};

use crate::support::{Home, assert_mentions, frame::Frame, success};

const SMALL: &str = "--size 320x180 --seed 5";

pub fn probe(home: &Home, name: &str) -> serde_json::Value {
    let mut ffprobe = Command::new("ffprobe");
    ffprobe.args(["-v", "error", "-count_frames", "-show_streams", "-of", "json"]).arg(home.path(name));
    serde_json::from_str::<serde_json::Value>(&success(&mut ffprobe)).unwrap()["streams"][0].clone()
}

pub fn frames_of(home: &Home, name: &str) -> Vec<RgbaImage> {
    // Only libvpx reads WebM's alpha.
    let decoder: &[&str] = if name.ends_with("webm") { &["-c:v", "libvpx-vp9"] } else { &[] };
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error"]).args(decoder).arg("-i").arg(home.path(name));
    ffmpeg.args(["-sws_flags", "accurate_rnd+full_chroma_int", "-pix_fmt", "rgba", "-f", "rawvideo", "-"]);
    let [width, height] = ["width", "height"].map(|side| probe(home, name)[side].as_u64().unwrap() as u32);
    let frame = |bytes: &[u8]| RgbaImage::from_raw(width, height, bytes.into()).unwrap();
    ffmpeg.output().unwrap().stdout.chunks((width * height * 4) as usize).map(frame).collect()
}

fn first_frame(home: &Home, name: &str) -> RgbaImage {
    frames_of(home, name).swap_remove(0)
}

pub fn over(image: &RgbaImage, backdrop: u8) -> Frame {
    let mut canvas = RgbaImage::from_pixel(
        image.width(),
        image.height(),
        image::Rgba([backdrop, backdrop, backdrop, 255]),
    );
    image::imageops::overlay(&mut canvas, image, 0, 0);
    Frame(DynamicImage::from(canvas).into_rgb8())
}

#[test]
#[ignore = "needs a GPU and ffmpeg"]
fn every_format_has_the_right_frames_size_and_color() {
    let home = Home::new();
    // A large letter gives a flat patch of color, which subsampling cannot blur.
    let look = "--size 640x360 --seed 5 --message H --head-color green --glow 0";
    home.succeeds(&format!("render still.png {look}"));
    let still = Frame::open(home.path("still.png"));
    let is_flat = |x: u32, y: u32| still.crop(x, y, 7, 7).share(|pixel| pixel == [0, 255, 100]) == 1.0;
    let (x, y) = (0..633).flat_map(|x| (0..353).map(move |y| (x, y))).find(|&(x, y)| is_flat(x, y)).unwrap();

    for (name, codec) in [("a.mp4", "h264"), ("a.webm", "vp9"), ("a.MOV", "prores"), ("a.gif", "gif")] {
        let output = home.command(&format!("render {name} {look} --duration 0.5 --fps 20")).output().unwrap();
        assert_eq!(
            (output.stdout.as_slice(), String::from_utf8_lossy(&output.stderr).trim()),
            (&[][..], "Seed 5"),
            "quiet in a pipe"
        );
        let stream = probe(&home, name);
        assert!(
            stream["codec_name"] == codec
                && stream["nb_read_frames"] == "10"
                && stream["width"] == 640
                && stream["height"] == 360,
            "{stream}"
        );
        assert!(
            codec == "gif"
                || ["color_space", "color_primaries", "color_transfer"]
                    .iter()
                    .all(|tag| stream[tag] == "bt709"),
            "{stream}"
        );
        assert!(codec != "h264" || stream["pix_fmt"] == "yuv420p", "browsers take nothing else");
        let decoded = over(&first_frame(&home, name), 0);
        assert!(decoded.difference(&still) < 3.0, "{name}: {}", decoded.difference(&still));
        assert!(
            decoded.crop(x + 2, y + 2, 3, 3).difference(&still.crop(x + 2, y + 2, 3, 3)) < 4.0,
            "{name}: {:?}",
            decoded.0[(x + 3, y + 3)]
        );
    }
}

#[test]
#[ignore = "needs a GPU and ffmpeg"]
fn alpha_equals_the_opaque_render_over_black_and_has_no_dark_fringe() {
    let home = Home::new();
    home.succeeds(&format!("render opaque.png {SMALL}"));
    assert!(Frame::open(home.path("opaque.png")).light() > 5.0);
    for (name, tolerance) in [("a.png", 0.4), ("a.webm --duration 0.1", 3.0), ("a.mov --duration 0.1", 1.0)] {
        home.succeeds(&format!("render {name} {SMALL} --alpha"));
        let image = first_frame(&home, name.split(' ').next().unwrap());
        assert!(over(&image, 0).difference(&Frame::open(home.path("opaque.png"))) < tolerance, "{name}");
        assert!(image.pixels().filter(|pixel| pixel[3] < 8).count() > 320 * 180 / 3, "{name}");
        assert!(over(&image, 255).pixels().all(|pixel| pixel[1] > 215), "{name}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn the_frame_after_a_loops_last_is_its_first() {
    for preset in &crate::support::presets() {
        let home = Home::new();
        let looped =
            format!("{SMALL} --preset {preset} --color cycle --clock --loop --duration 2.1 --fps 10");
        let notices = home.command(&format!("render %02d.png {looped}")).output().unwrap().stderr;
        assert_mentions(&String::from_utf8_lossy(&notices), &["clock"]);
        let has_particles = crate::support::settings(&format!("preset={preset}")).particles;
        assert_eq!(String::from_utf8_lossy(&notices).contains("Particles"), has_particles);
        let frames: Vec<Frame> = home.list("").iter().map(|name| Frame::open(home.path(name))).collect();
        home.succeeds(&format!("render next.png {looped} --at 2.1"));
        assert!(
            frames.len() == 21
                && frames.iter().all(|frame| frame
                    .clone()
                    .against(crate::support::settings(&format!("preset={preset}")).background.0)
                    .light()
                    > 2.0),
            "{preset}"
        );
        assert!(Frame::open(home.path("next.png")).difference(&frames[0]) < 0.001, "{preset}");
        let largest_step = frames.windows(2).map(|pair| pair[0].difference(&pair[1])).fold(0.0, f64::max);
        assert!(
            frames[20].difference(&frames[0]) < 1.3 * largest_step,
            "{preset}: the seam is a step like any other"
        );
    }
}

#[test]
#[ignore = "needs a GPU"]
fn separate_ranges_give_the_frames_of_one_long_run() {
    let home = Home::new();
    let render = |folder: &str, range: &str| {
        home.succeeds(&format!("render {folder}/%05d.png {SMALL} --fps 25 --mutation 2 --message hi {range}"))
    };
    // Half a second is twelve and a half frames.
    render("whole", "--at 4 --duration 1.5");
    render("parts", "--at 4.5 --duration 0.5");
    render("parts", "--at 4 --duration 0.5");
    render("parts", "--at 0:05 --duration 0.5");
    assert_eq!((home.list("whole").len(), home.list("whole")[0].as_str()), (38, "00100.png"));
    assert!(
        Frame::open(home.path("whole/00100.png")).difference(&Frame::open(home.path("whole/00137.png")))
            > 2.0
    );
    assert_eq!(home.list("whole"), home.list("parts"));
    for name in home.list("whole") {
        assert!(
            Frame::open(home.path("whole").join(&name)) == Frame::open(home.path("parts").join(&name)),
            "{name}"
        );
    }
}

#[test]
fn impossible_requests_are_refused_at_once_with_what_would_do() {
    let home = Home::new();
    for (line, advice) in [
        ("a.mp4 --size 321x181", "--size 320x180"),
        ("a.mp4 --size 16000x9000", "--size 7960x4478"),
        ("a.mp4 --alpha", ".webm"),
        ("a.gif --fps 60", "--fps 50"),
        ("a.png --duration 3", "%05d"),
        ("a.mp4 --duration 0", "one frame"),
        ("a.mp4 --loop --duration 1", "--duration 2"),
        ("a.mp4 --loop --duration 5 --message Neo", "--duration 10"),
    ] {
        assert_mentions(&home.fails(&format!("render {line}")), &[advice]);
    }
    let without_ffmpeg = home.command("render a.mp4").env("PATH", "").output().unwrap();
    assert_mentions(&crate::support::failure(without_ffmpeg), &["install ffmpeg", "PNG needs nothing"]);
    assert!(home.list("").is_empty());
}

#[test]
#[ignore = "needs a GPU"]
fn a_duration_that_fits_exactly_is_enough() {
    let home = Home::new();
    home.succeeds("render f%d.png --size 64x64 --fps 2 --intro 1.1 --outro 2 --duration 3.1");
    home.succeeds("render a.png --size 64x64 --loop --fps 29.97 --duration 20 --message a\\nb");
    home.succeeds("render b.png --size 64x64 --loop --fps 10 --duration 19.96 --message a\\nb");
    assert_mentions(
        &home.fails("render c.png --loop --fps 10 --duration 19.94 --message a\\nb"),
        &["--duration 20"],
    );
}

#[test]
#[ignore = "needs a GPU"]
fn a_size_beyond_the_gpu_is_refused_with_one_that_works() {
    let home = Home::new();
    let error = home.fails("render a.png --size 100000x100");
    let size = error.split("--size ").nth(1).unwrap().split(' ').next().unwrap();
    home.succeeds(&format!("render a.png --size {size}"));
}

#[test]
#[ignore = "needs a GPU"]
fn an_existing_file_is_replaced_only_with_force() {
    let home = Home::new();
    for (pattern, existing) in [("a.png", "a.png"), ("f%d.png --duration 1 --fps 5", "f3.png")] {
        home.write(existing, "precious");
        assert_mentions(&home.fails(&format!("render {pattern} {SMALL}")), &[existing, "--force"]);
        assert_eq!(home.read(existing), "precious");
        home.succeeds(&format!("render {pattern} {SMALL} --force"));
        assert_eq!(Frame::open(home.path(existing)).0.width(), 320);
    }
}

#[test]
#[ignore = "needs a GPU and ffmpeg"]
fn awkward_names_stay_file_names() {
    let colon = if cfg!(windows) { "colon.mp4" } else { "pipe:1.mp4" };
    for name in ["two~words.mp4", colon, "-dash.mp4", "雨の日.webm", "100%d/50%d.gif", "$(x);'.mov"] {
        let home = Home::new();
        home.succeeds(&format!("render {name} --size 64x36 --duration 0.2 --fps 10"));
        assert_eq!(probe(&home, &name.replace('~', " "))["nb_read_frames"], "2");
        assert_eq!(home.list("").len(), 1);
    }
}

#[test]
#[ignore = "needs a GPU and ffmpeg"]
fn ntsc_rates_are_exact_in_the_file() {
    let home = Home::new();
    for (fps, exact, frames) in
        [("29.97", "30000/1001", "30"), ("23.976", "24000/1001", "24"), ("60000/1001", "60000/1001", "60")]
    {
        home.succeeds(&format!("render a.mp4 --force --size 64x36 --duration 0:01 --fps {fps}"));
        let stream = probe(&home, "a.mp4");
        assert!(stream["r_frame_rate"] == exact && stream["nb_read_frames"] == frames, "{stream}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn names_mean_what_they_look_like() {
    let home = Home::new();
    home.succeeds("render f/%010d.png --size 64x36 --duration 0.2 --fps 10");
    home.succeeds("render 100%done.png --size 64x36");
    success(home.command("render --size 64x36").arg("~/a.png").current_dir(home.path("f")));
    assert_eq!(home.list("f"), ["0000000000.png", "0000000001.png"]);
    assert_eq!(home.list(""), ["100%done.png", "a.png", "f"]);
}

#[test]
#[ignore = "needs a GPU"]
fn render_takes_the_users_own_look() {
    let home = Home::new();
    home.write(".config/matrix-rain/looks/mine.toml", "color = 'red'\nzoom = 0");
    home.succeeds(&format!("render look.png {SMALL} --preset Mine"));
    home.succeeds(&format!("render flags.png {SMALL} --color red --zoom 0"));
    let frame = Frame::open(home.path("look.png"));
    assert!(
        frame.share(|[red, green, _]| red > 128 && green < 100) > 0.01
            && frame == Frame::open(home.path("flags.png"))
    );
}

#[test]
#[cfg(unix)]
#[ignore = "needs a GPU"]
fn force_writes_through_links_and_names_the_frames_left_over() {
    let home = Home::new();
    for (link, target) in [("a.png", "kept/a.png"), ("f0.png", "kept/first.png"), ("null.png", "/dev/null")] {
        std::os::unix::fs::symlink(target, home.path(link)).unwrap();
    }
    home.write("kept/a.png", "old");
    home.succeeds("render a.png --size 64x36 --force");
    home.succeeds("render f%d.png --size 64x36 --fps 10 --duration 0.5 --force");
    let shorter =
        home.command("render f%d.png --size 64x36 --fps 10 --duration 0.2 --force").output().unwrap();
    assert_mentions(&String::from_utf8_lossy(&shorter.stderr), &["3 frames", "f2.png to f4.png"]);
    assert!(home.path("a.png").is_symlink() && home.path("f0.png").is_symlink());
    assert_eq!(home.list("kept"), ["a.png", "first.png"]);
    assert!(["kept/a.png", "kept/first.png"].iter().all(|name| Frame::open(home.path(name)).0.width() == 64));
    assert_mentions(&home.fails("render null.png --force"), &["not a plain file"]);
}
