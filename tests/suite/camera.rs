//! What the camera's settings do.

use std::collections::HashMap;

use bevy::prelude::*;
use matrix_rain::internals::{Depth, Field, Opacity, Projector, Streak, Trail};

use crate::support::{
    frame::Renderer,
    simulation::{Simulation, assert_same_rain},
};

const HALF_SCREEN: Vec2 = Vec2::new(960.0, 540.0);

/// For each streak in view: where its last glyph is, and the way that it falls there.
fn falls(rain: &mut Simulation) -> Vec<(Vec2, Vec2)> {
    let (params, clock) = (rain.params(), rain.clock().clone());
    let falls = rain.each::<(&Streak, &Depth, &Trail), _>(|(streak, &depth, trail)| {
        let [from, to] = [1, 0].map(|back| {
            Projector::new(&params, &clock)
                .project(streak.position_of(trail.end_row - back, &params), depth)
                .centre
        });
        (!trail.glyphs.is_empty()).then(|| (from, (to - from).normalize()))
    });
    falls.into_iter().flatten().collect()
}

#[test]
fn slant_leans_the_fall_and_at_180_it_rises() {
    for (slant, way) in [(0, Vec2::Y), (30, Vec2::new(0.5, 0.866)), (-90, Vec2::NEG_X), (180, Vec2::NEG_Y)] {
        for layout in ["depth", "flat"] {
            let falls = falls(&mut Simulation::new(&format!("slant={slant} layout={layout}")));
            assert!(
                falls.len() > 60 && falls.iter().all(|(_, fall)| fall.distance(way) < 0.01),
                "{slant} {layout}"
            );
        }
    }
}

#[test]
fn looking_up_spreads_the_columns_downward_and_looking_down_gathers_them() {
    for (pitch, sign) in [(25, 1.0), (-25, -1.0)] {
        let falls = falls(&mut Simulation::new(&format!("pitch={pitch}")));
        let at_the_sides = falls.iter().filter(|(place, _)| place.x.abs() > 400.0);
        assert!(
            at_the_sides.clone().count() > 50
                && at_the_sides.clone().all(|(place, fall)| sign * fall.x * place.x.signum() > 0.1)
        );
    }
}

#[test]
fn the_view_wanders_slowly_and_only_when_asked() {
    let path = |settings: &str| {
        let (mut rain, mut path) = (Simulation::new(settings), Vec::new());
        rain.run(60.0, 4, |rain| {
            path.push(Projector::new(&rain.params(), &rain.clock()).project(Vec2::ZERO, Depth(50.0)).centre)
        });
        path
    };
    assert!(path("density=1").iter().all(|place| *place == Vec2::ZERO));
    let wandering = path("density=1 wander=100");
    assert!(
        wandering.iter().any(|place| place.length() > 120.0)
            && wandering.windows(2).all(|pair| pair[0].distance(pair[1]) < 8.0)
    );
}

#[test]
fn at_the_nearest_glyphs_a_fifth_of_the_screen_high_drift_past() {
    let largest = |settings: &str| {
        let (mut rain, mut largest) = (Simulation::new(settings), 0f32);
        rain.run(30.0, 4, |rain| {
            let seen = rain
                .sized_cells()
                .into_iter()
                .filter(|(cell, _, light)| *light > 0.5 && cell.centre.abs().cmplt(HALF_SCREEN).all());
            largest = seen.map(|(cell, ..)| cell.height).fold(largest, f32::max);
        });
        largest
    };
    assert!(largest("") < 55.0 && largest("nearness=100") > 216.0 && largest("preset=flight") > 216.0);
}

const CAMERAS: [&str; 6] = [
    "pitch=35",
    "pitch=-35 wander=100",
    "slant=45",
    "slant=180 nearness=100",
    "preset=neon",
    "layout=flat slant=-120 pitch=20",
];

#[test]
fn nothing_appears_or_vanishes_in_view_whatever_the_camera_does() {
    for camera in CAMERAS.iter().filter(|camera| !camera.contains("flat")) {
        let (mut rain, mut before) =
            (Simulation::new(&format!("{camera} density=3")), HashMap::<u64, f32>::new());
        rain.run(20.0, 30, |rain| {
            let (params, clock) = (rain.params(), rain.clock().clone());
            // A streak's light, if more than a glyph or two of it is on screen.
            let shown =
                rain.each::<(&Streak, &Depth, &Opacity, &Trail), _>(|(streak, &depth, opacity, trail)| {
                    let cells = (trail.first_row()..trail.end_row).map(|row| {
                        Projector::new(&params, &clock).project(streak.position_of(row, &params), depth)
                    });
                    let on_screen = cells.filter(|cell| cell.centre.abs().cmplt(HALF_SCREEN).all()).count();
                    (streak.seed, if on_screen > 2 { opacity.0 } else { 0.0 })
                });
            let now: HashMap<_, _> = shown.into_iter().collect();
            let is_sudden = |a: &HashMap<u64, f32>, b: &HashMap<u64, f32>| {
                a.iter().any(|(seed, light)| *light > 0.1 && !b.contains_key(seed))
            };
            assert!(before.is_empty() || !(is_sudden(&now, &before) || is_sudden(&before, &now)), "{camera}");
            before = now;
        });
    }
}

#[test]
fn turning_the_camera_keeps_the_streaks_and_fills_what_comes_into_view() {
    let mut rain = Simulation::new("");
    let seeds = |rain: &mut Simulation| rain.each::<&Streak, _>(|streak| streak.seed);
    let (before, usual) = (seeds(&mut rain), rain.coverage());
    for step in 1..=30 {
        (rain.settings().slant, rain.settings().pitch) = (step as f32 * 3.0, step as f32 / 2.0);
        rain.step(0.0);
        assert!((0.7..1.6).contains(&(rain.coverage() / usual)), "step {step}: {}", rain.coverage() / usual);
    }
    assert!(seeds(&mut rain).iter().filter(|seed| before.contains(seed)).count() > 80);
}

#[test]
fn a_wandering_camera_loops_exactly() {
    for period in [3.0, 100.0] {
        let mut rain = Simulation::with(
            "wander=100 pitch=20 slant=60",
            Field::new(7, UVec2::new(1920, 1080)),
            |clock| clock.period = Some(period),
        );
        rain.jump_to(1.0);
        let first = rain.cells();
        rain.jump_to(1.0 + period);
        assert_same_rain(&first, &rain.cells());
    }
}

#[test]
#[ignore = "needs a GPU"]
fn edges_stay_full_whatever_the_camera_does() {
    for camera in CAMERAS {
        for (width, height) in [(960, 540), (1920, 360), (540, 960)] {
            let mut renderer = Renderer::new(&format!("{camera} glow=0"), width, height);
            let frames: Vec<_> = (0..16).map(|index| renderer.at(f64::from(index) * 13.0)).collect();
            let whole: f64 = frames.iter().map(|frame| frame.light()).sum();
            for (x, y, across, down) in [
                (0, 0, 24, height),
                (width - 24, 0, 24, height),
                (0, 0, width, 24),
                (0, height - 24, width, 24),
            ] {
                let edge: f64 = frames.iter().map(|frame| frame.crop(x, y, across, down).light()).sum();
                assert!(edge > 0.35 * whole, "{camera}, {width}x{height} at {x},{y}: {}", edge / whole);
            }
        }
    }
}
