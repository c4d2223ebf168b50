//! The look, measured on real frames.

use std::collections::HashSet;

use bevy::prelude::*;
use image::imageops;
use matrix_rain::internals::{FullFrames, GlowQuality, Group, Settings};
use proptest::prelude::*;

use crate::support::{
    Home,
    frame::{Frame, Renderer, peak},
    generated::{any_edits, seeded},
    portrait::{Portrait, portraits},
    presets,
};

#[test]
#[ignore = "needs a GPU"]
fn all_133_glyphs_are_distinct_and_mirrored() {
    assert_eq!(crate::support::settings("").glyphs.characters().len(), 133);
    let (mirrored, plain) =
        (portraits("glow=0", 48.0, 0..133), portraits("glow=0 mirror=false", 48.0, 0..133));
    for (index, (glyph, plain)) in mirrored.iter().zip(&plain).enumerate() {
        assert!(glyph.bright() > 0.02, "glyph {index} is empty");
        assert!(glyph.difference(&Frame(imageops::flip_horizontal(&plain.0))) < 0.05, "glyph {index}");
        assert!(
            mirrored[..index].iter().all(|other| other.difference(glyph) > 0.2),
            "glyph {index} has a twin"
        );
    }
    // An L's upright is on the left, unless it is mirrored.
    let letter = &portraits("glow=0 glyphs=L", 48.0, 0..1)[0];
    assert!(letter.crop(36, 0, 36, 72).light() > 2.0 * letter.crop(0, 0, 36, 72).light());
}

#[test]
#[ignore = "needs a GPU"]
fn edges_are_one_pixel_wide_at_any_size() {
    for cell in [8.0, 40.0, 200.0] {
        let letter = &portraits("glow=0 glyphs=H", cell, 0..1)[0];
        let row = letter.crop(0, (cell * 0.55) as u32, letter.0.width(), 1);
        assert!(row.count(|pixel| peak(pixel) > 200) >= 2, "{cell} px");
        assert!(row.count(|pixel| (10..245).contains(&peak(pixel))) <= 4, "{cell} px: four edges");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn each_scheme_shows_its_exact_color_and_heads_are_white() {
    let mut renderer = Renderer::new("", 1280, 720);
    for (scheme, rgb) in [
        ("green", [0, 255, 100]),
        ("blue", [0, 100, 255]),
        ("red", [255, 50, 50]),
        ("amber", [255, 191, 0]),
        ("#ff00c8", [255, 0, 200]),
    ] {
        let frame = renderer.with(&format!("color={scheme} glow=0"));
        assert!(frame.count(|pixel| pixel == rgb) > 500, "{scheme}");
        assert!(frame.count(|pixel| pixel == [255; 3]) > 10, "{scheme}");
        let glowing = renderer.with(&format!("color={scheme}"));
        assert!(
            glowing.count(|pixel| (0..3).all(|channel| pixel[channel].abs_diff(rgb[channel]) <= 2)) > 500,
            "{scheme} keeps its hue"
        );
    }
    assert!(renderer.with("head-color=red glow=0").count(|pixel| pixel == [255, 50, 50]) > 10);
}

#[test]
#[ignore = "needs a GPU"]
fn the_default_look_is_mostly_black_and_even() {
    let mut renderer = Renderer::new("quality=high", 1920, 1080);
    let frames: Vec<Frame> = (0..24).map(|index| renderer.at(f64::from(index) * 20.0)).collect();
    let mean =
        |measure: &dyn Fn(&Frame) -> f64| frames.iter().map(measure).sum::<f64>() / frames.len() as f64;
    let (black, bright, light) = (mean(&Frame::black), mean(&Frame::bright), mean(&Frame::light));
    assert!(black >= 0.43 && (0.04..=0.15).contains(&bright), "black {black}, bright {bright}");
    let strips: Vec<Vec<f64>> = frames.iter().map(|frame| frame.strips(10)).collect();
    for index in 0..20 {
        let strip = strips.iter().map(|strips| strips[index]).sum::<f64>() / frames.len() as f64;
        assert!((strip / light - 1.0).abs() <= 0.35, "strip {index}: {}", strip / light);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn every_shape_looks_about_as_dense() {
    let black = |(width, height)| {
        let mut renderer = Renderer::new("", width, height);
        (0..12).map(|index| renderer.at(f64::from(index) * 20.0).black()).sum::<f64>() / 12.0
    };
    let shares = [(1280, 800), (800, 1280), (720, 1560), (1120, 840), (1920, 540)].map(black);
    assert!(shares.iter().all(|share| *share >= 0.43 && (share - shares[0]).abs() < 0.05), "{shares:?}");
}

#[test]
#[ignore = "needs a GPU"]
fn rain_reaches_every_edge_of_any_shape() {
    for (width, height) in [(1280, 720), (2560, 720), (720, 1280)] {
        let mut renderer = Renderer::new("", width, height);
        let frames = [0.0, 20.0, 40.0, 60.0].map(|time| renderer.at(time));
        for (x, y, across, down) in
            [(0, 0, 16, height), (width - 16, 0, 16, height), (0, 0, width, 4), (0, height - 4, width, 4)]
        {
            let light = frames
                .iter()
                .map(|frame| frame.crop(x, y, across, down).light() / frame.light())
                .sum::<f64>()
                / 4.0;
            assert!(light > 0.35, "{width}x{height} at {x},{y}: {light}");
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn extreme_views_render() {
    for (width, height) in [(1, 1), (7680, 2), (152, 112), (7680, 120), (120, 4320), (11520, 2160)] {
        let mut renderer = Renderer::new("", width, height);
        let frame = renderer.at(1.0);
        assert_eq!(frame.0.dimensions(), (width, height));
        let mut is_lit = || (2..40).any(|second| renderer.at(second.into()).light() > 0.0);
        assert!(if height > 2 { frame.light() > 3.0 } else { is_lit() }, "{width}x{height}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn small_glyphs_do_not_shimmer_as_they_drift() {
    let shifts = (0..133).step_by(6).flat_map(|glyph| (0..8).map(move |eighth| (glyph, eighth as f32 / 8.0)));
    let mut portrait = Portrait::new("glow=0", 10.5, 15);
    let frames: Vec<Frame> = shifts
        .map(|(glyph, shift)| {
            portrait.shift = shift;
            portrait.of(glyph)
        })
        .collect();
    let light = |frame: &Frame| {
        frame.pixels().map(|pixel| Srgba::gamma_function(f32::from(pixel[1]) / 255.0)).sum::<f32>()
    };
    let swings: Vec<f32> = (frames.chunks(8))
        .map(|run| run.iter().map(light).fold(0.0, f32::max) / run.iter().map(light).fold(f32::MAX, f32::min))
        .collect();
    assert!(swings.iter().all(|swing| *swing < 1.15), "{swings:?}");
}

#[test]
#[ignore = "needs a GPU"]
fn the_same_seed_gives_the_same_file() {
    let home = Home::new();
    let files = [("a", 3), ("b", 3), ("c", 4)].map(|(name, seed)| {
        home.succeeds(&format!("render {name}.png --size 320x180 --at 2.5 --seed {seed}"));
        assert!(Frame::open(home.path(&format!("{name}.png"))).light() > 5.0);
        std::fs::read(home.path(&format!("{name}.png"))).unwrap()
    });
    assert!(files[0] == files[1] && files[0] != files[2]);
}

#[test]
#[ignore = "needs a GPU"]
fn each_effect_changes_the_picture_as_it_says() {
    let mut renderer = Renderer::new("", 1280, 720);
    let plain = renderer.with("");
    let corner = |frame: &Frame| frame.crop(0, 0, 200, 120).light() + frame.crop(1080, 600, 200, 120).light();
    let sharp_edges = |frame: &Frame| {
        frame.pixels().zip(frame.pixels().skip(1)).filter(|(a, b)| a[1].abs_diff(b[1]) > 60).count() as f64
    };
    let mut tried = HashSet::new();
    let mut with = |setting: &'static str| {
        tried.insert(setting.split('=').next().unwrap());
        renderer.with(setting)
    };

    assert!((0.4..0.55).contains(&(with("brightness=50").light() / plain.light())));
    let is_pale = |pixel: [u8; 3]| pixel[0] > 150;
    assert!(with("bleach=100").count(is_pale) > 3 * plain.count(is_pale));
    assert!(with("glow=0").black() > plain.black() + 0.1);
    assert!(with("glow-size=3").black() < plain.black() - 0.1);
    assert!(sharp_edges(&with("depth-of-field=100")) < 0.8 * sharp_edges(&plain));
    assert!(with("variation=100").bright() < 0.6 * plain.bright());
    let dimmed = with("vignette=100");
    assert!(
        corner(&dimmed) < 0.5 * corner(&plain)
            && dimmed.crop(540, 300, 200, 120).difference(&plain.crop(540, 300, 200, 120)) < 0.5
    );
    let curved = with("curvature=100");
    assert!(curved.crop(0, 0, 60, 30).light() == 0.0 && curved.crop(630, 0, 20, 720).light() > 0.0);
    assert!(with("scanlines=100").light() < 0.8 * plain.light());
    // Particles have a test of their own.
    assert!(
        Group::Effects
            .settings()
            .all(|setting| setting.name() == "particles" || tried.contains(setting.name().as_str()))
    );
}

#[test]
#[ignore = "needs a GPU"]
fn scanlines_have_no_moire_at_any_resolution() {
    for (width, height, period) in [(1280, 720, 3), (1366, 768, 3), (1600, 1123, 4), (2560, 1440, 5)] {
        let mut renderer = Renderer::new("", width, height);
        let (smooth, lined) = (renderer.with("curvature=50"), renderer.with("curvature=50 scanlines=80"));
        let kept: Vec<f64> = (100..height - 100)
            .map(|y| lined.crop(0, y, width, 1).light() / smooth.crop(0, y, width, 1).light())
            .collect();
        assert!(kept.iter().zip(&kept[period..]).all(|(a, b)| (a - b).abs() < 0.05), "{width}x{height}");
        assert!(kept.iter().any(|kept| *kept < 0.6));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn particles_add_light_and_take_none_away() {
    let frame = |settings| {
        let mut renderer = Renderer::new(settings, 1280, 720);
        renderer.0.run_up_to(std::time::Duration::from_secs(5)).unwrap();
        renderer.at(5.0)
    };
    let (without, with) = (frame(""), frame("particles=true"));
    let gains: Vec<i32> =
        with.pixels().zip(without.pixels()).map(|(a, b)| i32::from(peak(a)) - i32::from(peak(b))).collect();
    assert!(gains.iter().filter(|gain| **gain > 40).count() > 200);
    assert!(gains.iter().all(|gain| *gain > -3));
    let count = |levels: std::ops::Range<i32>| gains.iter().filter(|gain| levels.contains(gain)).count();
    assert!(
        count(4..60) > 4 * count(150..256) && count(150..256) > 10,
        "each is a bright point in a soft halo"
    );
}

#[test]
#[ignore = "needs a GPU"]
fn presets_can_be_told_apart_from_thumbnails() {
    let thumbnail = |name: &String| {
        let mut renderer = Renderer::new(&format!("preset={name}"), 1280, 720);
        assert!(renderer.rain_at(0.0).light() > 10.0, "{name}");
        Frame(imageops::thumbnail(&renderer.at(0.0).0, 160, 90))
    };
    let thumbnails: Vec<Frame> = presets().iter().map(thumbnail).collect();
    for (index, frame) in thumbnails.iter().enumerate() {
        assert!(
            thumbnails[..index].iter().all(|other| other.difference(frame) > 10.0),
            "{}",
            presets()[index]
        );
    }
}

#[test]
#[ignore = "needs a GPU"]
fn the_presets_with_a_target_have_its_shares_of_black_and_bright() {
    for (name, black, bright) in [("film", 0.6, 0.06), ("flight", 0.21, 0.12), ("neon", 0.34, 0.09)] {
        let mut renderer = Renderer::new(&format!("preset={name}"), 1280, 720);
        let frames: Vec<Frame> = (0..16).map(|index| renderer.at(f64::from(index) * 30.0)).collect();
        let mean = |measure: fn(&Frame) -> f64| frames.iter().map(measure).sum::<f64>() / 16.0;
        let (has_black, has_bright) = (mean(Frame::black), mean(Frame::bright));
        assert!(
            (has_black - black).abs() < 0.07 && (has_bright - bright).abs() < 0.03,
            "{name}: {has_black} {has_bright}"
        );
    }
}

#[test]
#[ignore = "needs a GPU"]
fn frames_are_the_same_with_power_saving_on_and_off() {
    let changes: [(&str, fn(&mut Renderer)); 7] = [
        ("nothing", |_| {}),
        ("one setting", |rain| rain.0.app.world_mut().resource_mut::<Settings>().glow_size = 3.0),
        ("the look", |rain| rain.change_to("preset=crt")),
        ("a larger size", |rain| rain.0.resize(UVec2::new(640, 300)).unwrap()),
        ("the text", |rain| rain.change_to("preset=crt title=Привет message=Trinity")),
        ("a smaller size", |rain| rain.0.resize(UVec2::new(200, 330)).unwrap()),
        ("a look with no glow", |rain| rain.change_to("preset=paper")),
    ];
    let settings = crate::support::settings("color=cycle wander=100 message=Neo");
    let mut saving = Renderer::of(settings.clone(), UVec2::new(480, 270), true);
    let mut plain = Renderer::of(settings, UVec2::new(480, 270), false);
    let is_steady = |renderer: &Renderer| renderer.0.app.world().resource::<FullFrames>().is_steady();
    let mut seconds = 0.0;
    for (name, change) in changes {
        change(&mut saving);
        change(&mut plain);
        for index in 0..12 {
            seconds += 0.25;
            let frame = saving.rain_at(seconds);
            assert!(frame.light() > 1.0 && frame == plain.rain_at(seconds), "frame {index} after {name}");
            assert!(index > 0 || !is_steady(&saving), "{name} did not end the steady frames");
        }
        assert!(is_steady(&saving), "steady frames did not return after {name}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn cheaper_qualities_stay_close_to_the_look() {
    let mut renderer = Renderer::new("", 1280, 720);
    let high = renderer.with("quality=high");
    assert!((0.01..5.0).contains(&renderer.with("quality=low").difference(&high)));
    renderer.0.app.insert_resource(GlowQuality::Cheap);
    assert!((0.01..1.5).contains(&renderer.with("").difference(&high)));
}

#[test]
#[ignore = "needs a GPU"]
fn bench_and_info_report_their_figures() {
    let home = Home::new();
    let figures: serde_json::Value =
        serde_json::from_str(&home.succeeds("bench --json --frames 5 --size 320x180")).unwrap();
    for pointer in [
        "/glyphs",
        "/cpu_ms_per_frame",
        "/simulation_ms_per_frame",
        "/frame_ms/p99",
        "/resident_mb",
        "/first_frame_ms",
    ] {
        assert!(figures.pointer(pointer).and_then(serde_json::Value::as_f64) > Some(0.0), "{pointer}");
    }
    assert_eq!(
        figures["gpu_ms_per_pass"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["bloom", "emission", "finish", "glyphs"]
    );
    crate::support::assert_mentions(
        &home.succeeds("info"),
        &["Version:", "Backend:", "in use", "Monitor:", "settings.toml"],
    );
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    #[ignore = "needs a GPU"]
    fn any_valid_settings_render_at_any_size(layers in any_edits(), width in 1..400_u32, height in 1..400_u32) {
        // Generated text and paths are refused by name, which other tests cover.
        let Settings { glyphs, font, picture, .. } = Settings::default();
        let settings = Settings { glyphs, font, picture, message: "Wake up,\nNeo".into(), ..layers.resolve() };
        // A long intro would rightly still be black.
        let settings = Settings { streak_scale: settings.streak_scale.min(3.0), intro: settings.intro.min(6.0), ..settings };
        let mut renderer = Renderer::of(settings, UVec2::new(width, height), true);
        prop_assert_eq!(renderer.at(5.0).0.dimensions(), (width, height));
        // A view that is smaller than a few glyphs may fall between them.
        let is_lit = (5..12).any(|second| renderer.rain_at(second.into()).light() > 0.0);
        prop_assert!(is_lit || width.min(height) < 30);
    }
}
