//! The manual's recipes for titles, logos and openings, decoded again with ffmpeg.

use std::io::Write;

use crate::{
    export::{frames_of, over, probe},
    support::{
        Home, LOGO, assert_mentions,
        frame::{Frame, is_magenta},
        success,
    },
};

const SMALL: &str = "--size 480x270 --seed 5";

fn still(home: &Home, options: &str) -> Frame {
    home.succeeds(&format!("render still.png --force {SMALL} {options}"));
    Frame::open(home.path("still.png"))
}

fn decoded(home: &Home, name: &str) -> Vec<Frame> {
    frames_of(home, name).iter().map(|frame| over(frame, 0)).collect()
}

#[test]
#[ignore = "needs a GPU and ffmpeg"]
fn starting_soon_counts_down_under_a_logo() {
    let home = Home::new();
    home.write("logo.svg", LOGO.replace("magenta", "orange"));
    let look = "--picture logo.svg --title-color magenta --title Starting~soon";
    home.succeeds(&format!("render soon.mp4 {SMALL} {look} --countdown 5m --duration 5:00 --fps 1"));
    let frames = decoded(&home, "soon.mp4");
    assert_eq!(frames.len(), 300);
    let times = [(0, "5:00"), (72, "3:48"), (299, "0:01")];
    let spelled = times.map(|(second, time)| still(&home, &format!("{look}\\n{time} --at {second}")));
    for (index, (second, time)) in times.into_iter().enumerate() {
        let likeness = spelled.each_ref().map(|still| frames[second].overlap(still, is_magenta));
        assert!(
            likeness[index] > 0.6 && likeness.iter().all(|other| *other <= likeness[index]),
            "{time}: {likeness:?}"
        );
        let [_, top, _, height] =
            frames[second].bounds(|[red, green, blue]| red > 150 && red > green && blue < 40);
        assert!(height > 90 && top + height < frames[second].bounds(is_magenta)[1]);
    }
}

#[test]
#[ignore = "needs a GPU and ffmpeg"]
fn a_title_card_opens_from_black_and_holds_two_centred_lines() {
    let home = Home::new();
    let look = "--title THE~MATRIX\\nReloaded --title-color magenta";
    home.succeeds(&format!("render card.mov {SMALL} {look} --duration 8 --fps 23.976 --intro 4"));
    let frames = decoded(&home, "card.mov");
    assert!(probe(&home, "card.mov")["r_frame_rate"] == "24000/1001" && frames.len() == 192);
    assert!(frames[0].light() < 0.5 && frames[24].count(is_magenta) == 0);
    assert!(
        frames[24].crop(0, 0, 480, 60).light() > 5.0 * frames[24].crop(0, 210, 480, 60).light(),
        "from the top"
    );
    let whole = still(&home, look);
    assert!(frames[130..].iter().all(|frame| frame.overlap(&whole, is_magenta) > 0.6));
    let [left, top, width, height] = frames[191].bounds(is_magenta);
    assert!((left + width / 2).abs_diff(240) < 4 && (top + height / 2).abs_diff(135) < 4);
    assert_eq!(frames[191].crop(0, 133, 480, 4).count(is_magenta), 0, "between the lines");
}

#[test]
#[ignore = "needs a GPU and ffmpeg"]
fn an_outro_ends_in_black_even_on_paper() {
    let home = Home::new();
    for preset in ["ember", "paper"] {
        home.succeeds(&format!(
            "render {preset}/%d.png {SMALL} --preset {preset} --title End --duration 3 --fps 4 --outro 2"
        ));
        let frame = |number: u32| Frame::open(home.path(&format!("{preset}/{number}.png")));
        assert!(frame(2).light() > 10.0 && frame(6).light() > 2.0 && frame(11).light() == 0.0, "{preset}");
    }
}

#[test]
#[ignore = "needs a GPU and ffmpeg"]
fn a_stinger_is_clear_then_opaque_at_its_cut_then_clear() {
    let home = Home::new();
    for name in ["stinger.webm", "stinger.mov"] {
        assert_mentions(
            &home.succeeds(&format!("render {name} {SMALL} --stinger --fps 30")),
            &["Cut at 1000 ms (frame 30)"],
        );
        let frames = frames_of(&home, name);
        let alphas = |frame: usize| frames[frame].pixels().map(|pixel| pixel[3]);
        assert!(frames.len() == 60 && alphas(0).chain(alphas(59)).all(|alpha| alpha == 0), "{name}");
        assert!((25..=34).flat_map(alphas).all(|alpha| alpha == 255), "{name}");
        assert!(alphas(12).any(|alpha| alpha == 0) && over(&frames[30], 0).bright() > 0.02, "{name}");
    }
}

#[test]
#[ignore = "needs a GPU, ffmpeg and Debian's Noto fonts"]
fn a_kiosk_shows_its_logo_and_clock_throughout_and_each_language_in_turn() {
    let home = Home::new();
    let look = home.write(".config/matrix-rain/looks/kiosk.toml", include_str!("../../docs/kiosk.toml"));
    std::fs::write(look.with_file_name("logo.svg"), LOGO).unwrap();
    let kiosk = format!("{SMALL} --preset kiosk --title-color yellow");
    let output = home.command(&format!("render kiosk.mov {kiosk} --duration 36 --fps 1")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr).trim(), "Seed 5", "no character is left out");
    let frames = decoded(&home, "kiosk.mov");
    let is_yellow = |[red, green, blue]: [u8; 3]| red.min(green) > 170 && blue < 130;
    assert!(frames.iter().all(|frame| frame.count(is_magenta) > 300 && frame.count(is_yellow) > 100));
    assert!(frames[0].share(|[red, _, blue]| blue > 40 && blue / 2 > red) > 0.05, "the company's blue");
    let lines = ["Welcome", "أهلاً~وسهلاً", "ようこそ"];
    for (turn, second) in [1, 16, 31].into_iter().enumerate() {
        // Each line alone would have this same turn, and so this same place.
        let differences = lines.map(|line| {
            frames[second].difference(&still(
                &home,
                &format!("--preset kiosk --title-color yellow --at {second} --message {line}"),
            ))
        });
        assert_eq!(differences.iter().copied().reduce(f64::min), Some(differences[turn]), "{differences:?}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn text_can_be_read_over_white_footage() {
    let home = Home::new();
    let [plain, title, message] = ["", "--title HHHH", "--message HHHH"].map(|text| {
        home.succeeds(&format!(
            "render clear.png --force {SMALL} --density 1 --color magenta --alpha {text}"
        ));
        let frame = over(&image::open(home.path("clear.png")).unwrap().into_rgba8(), 255);
        // Pale letters with a dark backing right beside them.
        let pixels: Vec<_> = frame.pixels().collect();
        pixels.windows(5).filter(|run| run[0][0] > 240 && run[4][0] < 140).count()
    });
    assert!(plain == 0 && title > 100 && message > 100, "{plain} {title} {message}");
}

#[test]
#[ignore = "needs a GPU"]
fn an_export_spells_what_is_piped_to_it() {
    let home = Home::new();
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"\x1b[32mhi\x1b[0m\r\n").unwrap();
    drop(writer);
    success(home.command(&format!("render piped.png {SMALL} --message -")).stdin(reader));
    assert!(Frame::open(home.path("piped.png")) == still(&home, "--message hi"));
}

#[test]
fn options_that_contradict_each_other_are_refused_with_the_reason() {
    let home = Home::new();
    for (options, reason) in [
        ("a.mp4 --loop --intro 2", "no start"),
        ("a.mp4 --loop --outro 2", "no end"),
        ("a.webm --loop --stinger", "plays once"),
        ("a.mp4 --loop --countdown 5m", "cannot repeat"),
        ("a.mp4 --loop --title {clock}", "cannot repeat"),
        ("a.webm --stinger --intro 1", "own opening"),
        ("a.webm --stinger --outro 1", "own ending"),
        ("a.webm --stinger --at 1", "from its start"),
        ("a.webm --stinger --duration 0.1", "10 frames"),
        ("a.mp4 --stinger", ".webm"),
        ("a.png --outro 1", "one frame"),
        ("a.mp4 --intro 4 --outro 4 --duration 6", "--duration 8"),
        ("a.mp4 --countdown 5:00", "5m"),
    ] {
        assert_mentions(&home.fails(&format!("render {options}")), &[reason]);
    }
    assert!(home.list(".").is_empty());
}
