//! Palettes and backgrounds, measured on real frames.

use crate::support::{
    Home,
    frame::{Frame, Renderer, peak},
};

fn reds(frame: &Frame) -> usize {
    frame.count(|[red, _, blue]| red > 30 && blue < red / 3)
}

fn blues(frame: &Frame) -> usize {
    frame.count(|[red, _, blue]| blue > 30 && red < blue / 3)
}

#[test]
#[ignore = "needs a GPU"]
fn color_by_spreads_a_list_as_it_says() {
    let mut renderer = Renderer::new("", 1280, 720);
    let mut by = |way: &str| renderer.with(&format!("color=#f00,#00f glow=0 head-color=lime color-by={way}"));
    let [red, blue] = [[255, 0, 0], [0, 0, 255]];

    let streak = by("streak");
    assert!(streak.count(|pixel| pixel == red) > 500 && streak.count(|pixel| pixel == blue) > 500);
    assert!(streak.count(|[red, _, blue]| red > 200 && blue > 200) == 0, "no color between");

    let across = by("across");
    let (left, right) = (across.crop(0, 0, 200, 720), across.crop(1080, 0, 200, 720));
    assert!(reds(&left) > 3000 && blues(&left) == 0 && blues(&right) > 3000 && reds(&right) == 0);

    // Near streaks are the bright ones.
    let bright = |frame: &Frame, channel: usize| {
        frame.count(|pixel| pixel[channel] == 255 && pixel[2 - channel] < 100)
    };
    let (depth, brightness) = (by("depth"), by("brightness"));
    assert!(bright(&depth, 0) > 2000 && bright(&depth, 2) == 0 && blues(&depth) > 2000);
    assert!(bright(&brightness, 2) > 2000 && bright(&brightness, 0) == 0 && reds(&brightness) > 2000);
}

#[test]
#[ignore = "needs a GPU"]
fn the_rainbow_has_every_hue() {
    let frame = Renderer::new("color=rainbow", 1280, 720).at(0.0);
    let mut counts = [0; 10];
    for pixel in frame.pixels().filter(|pixel| peak(*pixel) > 100) {
        let hue = bevy::color::Hsva::from(bevy::color::Srgba::rgb_u8(pixel[0], pixel[1], pixel[2])).hue;
        counts[(hue / 30.0) as usize % 10] += 1;
    }
    assert!(counts.iter().all(|count| *count > 200), "{counts:?}");
}

#[test]
#[ignore = "needs a GPU"]
fn any_background_is_exact_where_there_is_no_rain_and_any_rain_shows_on_it() {
    let mut renderer = Renderer::new("density=2", 1280, 720);
    for (background, color) in [
        ([0, 0, 0], "#003087"),
        ([244, 239, 227], "green"),
        ([255; 3], "white"),
        ([20, 40, 90], "amber"),
        ([128; 3], "gray"),
    ] {
        for route in ["", "quality=low", "glow=0 vignette=50"] {
            let [red, green, blue] = background;
            let line = format!("background=rgb({red},{green},{blue}) color={color} density=2 {route}");
            let rain = renderer.with(&line).against(background);
            assert!(
                rain.share(|pixel| pixel == [0; 3]) > 0.4,
                "{line}: {}",
                rain.share(|pixel| pixel == [0; 3])
            );
            assert!(rain.count(|pixel| peak(pixel) > 45) > 3000, "{line}");
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn alpha_leaves_the_background_out_for_every_palette() {
    let home = Home::new();
    for (look, ground) in [
        ("--preset paper", 255),
        ("--preset rainbow --background navy", 0),
        ("--color red,white,blue --glow 0", 0),
    ] {
        let options = format!("--force --size 640x360 --seed 5 {look}");
        home.succeeds(&format!("render clear.png {options} --alpha"));
        home.succeeds(&format!("render opaque.png {options} --background rgb({ground},{ground},{ground})"));
        let clear = image::open(home.path("clear.png")).unwrap().into_rgba8();
        assert!(clear.pixels().filter(|pixel| pixel[3] == 0).count() > 640 * 360 / 10, "{look}");
        assert!(clear.pixels().filter(|pixel| pixel[3] > 200).count() > 500, "{look}");
        assert!(
            crate::export::over(&clear, ground).difference(&Frame::open(home.path("opaque.png"))) < 0.5,
            "{look}"
        );
    }
}
