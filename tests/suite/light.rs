//! Heads, halos and the bloom, measured on single glyphs.

use bevy::{post_process::bloom::Bloom, prelude::*};
use matrix_rain::internals::{GlowReuse, RainClock};

use crate::support::{
    frame::{Frame, Renderer, peak},
    portrait::Portrait,
};

const SIDE: u32 = 120;

fn head(settings: &str, cell: f32) -> Portrait {
    let mut portrait = Portrait::new(&format!("glyphs=o {settings}"), cell, SIDE);
    portrait.rows_behind_head = 0.0;
    portrait
}

/// The pixels that lie this many pixels from the middle of the glyph, each with the way to it.
fn around(frame: &Frame, from: f32, to: f32) -> Vec<(Vec2, [u8; 3])> {
    let brightest = frame.pixels().map(peak).max().unwrap();
    let ink: Vec<_> = frame
        .0
        .enumerate_pixels()
        .filter(|(.., pixel)| peak(pixel.0) > brightest / 5 * 4)
        .map(|(x, y, _)| UVec2::new(x, y).as_vec2())
        .collect();
    let middle = ink.iter().sum::<Vec2>() / ink.len() as f32;
    let pixels =
        frame.0.enumerate_pixels().map(|(x, y, pixel)| (UVec2::new(x, y).as_vec2() - middle, pixel.0));
    pixels
        .filter(|(offset, _)| (from..to).contains(&offset.length()))
        .map(|(offset, pixel)| (offset.normalize(), pixel))
        .collect()
}

fn ring(frame: &Frame, from: f32, to: f32) -> Vec<[u8; 3]> {
    around(frame, from, to).into_iter().map(|(_, pixel)| pixel).collect()
}

/// In linear light.
fn light_of(pixels: &[[u8; 3]]) -> Vec3 {
    pixels.iter().map(|&pixel| LinearRgba::from(Srgba::from_u8_array_no_alpha(pixel)).to_vec3()).sum()
}

/// The light just outside a glyph 30 pixels high.
fn halo(portrait: &mut Portrait) -> Vec3 {
    light_of(&ring(&portrait.of(0), 14.0, 40.0))
}

#[test]
#[ignore = "needs a GPU"]
fn a_head_is_white_and_its_halo_has_the_rains_hue() {
    for (color, hue) in [("green", 143.5), ("blue", 216.5), ("red", 0.0), ("amber", 45.0), ("#ff00c8", 313.0)]
    {
        for quality in ["high", "low"] {
            let mut portrait = head(&format!("color={color} quality={quality}"), 30.0);
            let frame = portrait.of(0);
            assert!(frame.count(|pixel| pixel.iter().all(|level| *level > 240)) > 50, "{color} {quality}");
            let shown = Hsva::from(LinearRgba::from_vec3(light_of(&ring(&frame, 13.0, 20.0)) / 100.0));
            let turned = (shown.hue - hue + 180.0).rem_euclid(360.0) - 180.0;
            assert!(shown.saturation > 0.6 && turned.abs() < 12.0, "{color} {quality}: {shown:?}");
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_far_head_is_whiter_than_its_trail_and_not_grey() {
    let mut portrait = head("glow=0", 30.0);
    portrait.depth = 100.0;
    let [red, green, _] = portrait.of(0).pixels().max_by_key(|pixel| pixel[1]).unwrap();
    assert!(red > 90 && green > red + 15, "{red} {green}");
}

#[test]
#[ignore = "needs a GPU"]
fn light_above_full_scale_reaches_the_bloom_and_cools_behind_the_head() {
    // With a green head, all of these show at the same full brightness.
    let mut portrait = head("head-color=green", 30.0);
    let [hot, warm, cooler, cold] = [0.0, 1.0, 4.0, 50.0].map(|rows| {
        portrait.rows_behind_head = rows;
        assert_eq!(portrait.of(0).pixels().map(peak).max(), Some(255));
        light_of(&ring(&portrait.of(0), 18.0, 40.0)).y
    });
    assert!(
        hot > 4.0 * cold && hot > warm && warm > 1.4 * cooler && cooler > 1.3 * cold,
        "{hot} {warm} {cooler} {cold}"
    );
}

#[test]
#[ignore = "needs a GPU"]
fn most_of_the_halo_is_bevys_bloom() {
    let mut portrait = head("", 30.0);
    let with = halo(&mut portrait).y;
    let world = portrait.renderer.0.app.world_mut();
    world.query::<&mut Bloom>().single_mut(world).unwrap().intensity = 0.0;
    let without = halo(&mut portrait).y;
    assert!(without < 0.5 * with, "{without} of {with}");
}

#[test]
#[ignore = "needs a GPU"]
fn glow_is_tight_and_follows_brightness() {
    let of = |settings| {
        let mut portrait = Portrait::new(&format!("glyphs=o {settings}"), 30.0, SIDE);
        assert!(ring(&portrait.of(0), 45.0, 99.0).iter().all(|pixel| peak(*pixel) <= 2), "{settings}: haze");
        halo(&mut portrait).max_element()
    };
    let green = of("");
    assert!(green > 1.0 && of("glow=0") == 0.0, "{green}");
    assert!((0.1..0.35).contains(&(of("brightness=50") / green)));
    // A little over double, since a fixed floor is taken off the glow to leave the background exact.
    let doubled = of("glow=200") / green;
    assert!((2.0..2.3).contains(&doubled), "{doubled}");
    assert!(of("color=blue") > green * 1.4 && of("color=red") > green * 1.4, "darker colors get more");
}

/// The ring is as bright along the diagonals as along the axes.
fn assert_round(ring: &[(Vec2, [u8; 3])], cell: f32) {
    let [on_axes, on_diagonals] = [false, true].map(|is_diagonal| {
        let part = ring.iter().filter(|(way, _)| (way.abs().min_element() > 0.38) == is_diagonal);
        part.clone().map(|(_, pixel)| f32::from(peak(*pixel))).sum::<f32>() / part.count() as f32
    });
    assert!(
        on_axes > 10.0 && (on_diagonals / on_axes - 1.0).abs() < 0.12,
        "{cell} px: {on_diagonals} {on_axes}"
    );
}

#[test]
#[ignore = "needs a GPU"]
fn halos_are_round_and_steady_at_every_size() {
    for cell in [7.0, 12.0, 30.0] {
        let mut portrait = head("glow=300", cell);
        let frames = [0.0, 0.7, 1.4, 2.1].map(|shift| {
            portrait.shift = shift;
            portrait.of(0)
        });
        let rings = frames.each_ref().map(|frame| around(frame, cell * 0.4 + 6.0, cell * 0.4 + 9.0));
        assert_round(&rings.concat(), cell);
        // The glow has a quarter of the resolution, so a 7 px glyph is under two of its texels. That glyph's halo
        // is up to a quarter out of round at any one place on their grid, and is round only on average.
        if cell > 8.0 {
            for ring in &rings {
                assert_round(ring, cell);
            }
        }
        let totals = frames.map(|frame| light_of(&frame.pixels().collect::<Vec<_>>()).y);
        assert!(totals.iter().all(|total| (total / totals[0] - 1.0).abs() < 0.1), "{cell} px: {totals:?}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_dim_halo_has_no_bands() {
    let settings = crate::support::settings("glow-size=4 density=2");
    let mut renderer = Renderer::of(settings, UVec2::new(640, 360), false);
    let dithered = share_of_specks(&renderer.at(0.0));
    remove_from_shaders(&mut renderer, "dither(in.position.xy, color)");
    let plain = share_of_specks(&renderer.at(0.0));
    let enough = 1.0 / 30.0;
    assert!(dithered > enough && plain < enough, "{dithered} with dither, {plain} without");
}

/// A band has a clean edge. Dither leaves single pixels one level off their neighbours instead.
/// Black does not count, since the background is left exact.
fn share_of_specks(frame: &Frame) -> f32 {
    let greens: Vec<u8> = frame.pixels().map(|pixel| pixel[1]).collect();
    let dim_runs: Vec<&[u8]> = greens.windows(3).filter(|run| (1..30).contains(&run[1])).collect();
    let specks = dim_runs.iter().filter(|run| run[0] == run[2] && run[0].abs_diff(run[1]) == 1).count();
    specks as f32 / dim_runs.len() as f32
}

/// Puts zero in the place of an expression.
fn remove_from_shaders(renderer: &mut Renderer, expression: &str) {
    let mut shaders = renderer.0.app.world_mut().resource_mut::<Assets<Shader>>();
    let (id, shader) =
        shaders.iter().find(|(_, shader)| shader.source.as_str().contains(expression)).unwrap();
    let edited = Shader::from_wgsl(shader.source.as_str().replace(expression, "0.0"), shader.path.clone());
    shaders.insert(id, edited).unwrap();
    // The pipeline is compiled again.
    for _ in 0..3 {
        renderer.at(0.0);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_top_that_is_in_view_comes_in_gently() {
    let mut portrait = Portrait::new("glow=0", 30.0, SIDE);
    assert_eq!(portrait.of(0).pixels().map(peak).max(), Some(255));
    portrait.is_top_in_view = true;
    assert!((30..60).contains(&portrait.of(0).pixels().map(peak).max().unwrap()));
}

#[test]
#[ignore = "needs a GPU"]
fn the_film_set_has_no_lower_case_and_a_few_blank_cells() {
    let characters = crate::support::settings("glyphs=film").glyphs.characters().to_vec();
    assert!(characters.len() == 68 && !characters.iter().any(|character| character.is_lowercase()));
    let mut portrait = Portrait::new("glyphs=film", 30.0, 45);
    assert_eq!((0..68).filter(|&glyph| portrait.of(glyph).light() == 0.0).count(), 2);
    assert!(Renderer::new("preset=film", 320, 180).at(0.0).light() > 5.0);
}

#[test]
#[ignore = "needs a GPU"]
fn a_display_keeps_its_glow_for_one_frame_of_sixty_and_never_while_paused() {
    let [mut exact, mut thrifty] = [(); 2].map(|()| Renderer::new("preset=flight", 640, 360));
    thrifty.0.app.init_resource::<GlowReuse>();
    let mut differences = (0..20)
        .map(|frame| exact.at(f64::from(frame) / 60.0).difference(&thrifty.at(f64::from(frame) / 60.0)));
    let settled: Vec<f64> = differences.by_ref().skip(10).collect();
    assert!(
        settled.windows(2).all(|pair| (pair[0] == 0.0) != (pair[1] == 0.0) && pair[0] < 1.0),
        "{settled:?}"
    );
    thrifty.0.app.world_mut().resource_mut::<RainClock>().paused = true;
    assert!([0.33, 0.34].into_iter().all(|time| exact.at(time) == thrifty.at(time)));
}
