//! The rain's behaviour, through the real plugins.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use bevy::prelude::*;
use matrix_rain::internals::{Depth, Fade, Field, Glyph, Head, Opacity, Projected, Projector, Streak, Trail};

use crate::support::simulation::{Simulation, assert_same_rain};

const FRAME_RATES: [u32; 4] = [24, 60, 144, 360];

/// From the last frame at full brightness to the first without the glyph, for glyphs seen to black.
fn fade_times(rain: &mut Simulation, seconds: f64, fps: u32) -> Vec<f64> {
    let (mut fading, mut times, mut now) = (HashMap::<(u64, i32), (f64, f32)>::new(), Vec::new(), 0.0);
    rain.run(seconds, fps, |rain| {
        now += 1.0 / f64::from(fps);
        let present = rain.by_place();
        let gone = fading.extract_if(|glyph, _| !present.contains_key(glyph));
        // The fade began and ended between frames, on average half a frame in.
        times.extend(
            gone.filter(|(_, (_, last))| *last < 0.02)
                .map(|(_, (start, _))| now - start - 1.0 / f64::from(fps)),
        );
        for (glyph, (_, brightness)) in present {
            if brightness == 1.0 {
                fading.insert(glyph, (now, 1.0));
            } else if let Some((_, last)) = fading.get_mut(&glyph) {
                *last = brightness;
            }
        }
    });
    assert!(times.len() > 20, "{}", times.len());
    times
}

#[test]
fn fade_takes_three_seconds_at_any_frame_rate() {
    for fps in FRAME_RATES {
        let times = fade_times(&mut Simulation::new("density=2 zoom=0"), 4.5, fps);
        assert!(times.iter().all(|time| (time - 3.0).abs() <= 0.05), "{fps} fps: {times:?}");
    }
}

#[test]
fn fade_time_follows_its_setting_and_not_speed_or_density() {
    let times = fade_times(&mut Simulation::new("density=7 zoom=0 speed=3 fade=1.5"), 2.0, 60);
    assert!(times.iter().all(|time| (time - 1.5).abs() <= 0.05), "{times:?}");
}

#[test]
fn one_seed_gives_the_same_rain_at_any_frame_rate() {
    let after_a_while = |fps| {
        let mut rain = Simulation::new("mutation=1");
        rain.run(6.0, fps, |_| {});
        // Frame lengths round differently, so all finish on one instant.
        rain.jump_to(6.01);
        rain.cells()
    };
    let mut jumped = Simulation::new("mutation=1");
    jumped.jump_to(6.01);
    for fps in FRAME_RATES {
        assert_same_rain(&after_a_while(fps), &jumped.cells());
    }
    let mut other = Simulation::with("", Field::new(8, UVec2::new(1920, 1080)), |_| {});
    assert_ne!(other.cells(), Simulation::new("").cells());
}

#[test]
fn each_density_level_settles_at_its_target() {
    let mut rain = Simulation::new("");
    assert!(rain.streaks().abs_diff(226) <= 3, "the first frame is already full");
    let levels =
        [(10, 500), (1, 10), (2, 64), (3, 118), (4, 172), (5, 226), (6, 280), (7, 334), (8, 388), (9, 442)];
    for (level, target) in levels {
        rain.settings().density = level;
        rain.run(if level == 1 { 45.0 } else { 6.0 }, 10, |rain| {
            assert!((10..=500).contains(&rain.streaks()))
        });
        assert!(rain.streaks().abs_diff(target) <= target / 50, "level {level}: {}", rain.streaks());
    }
}

#[test]
fn more_density_shows_within_a_second_and_less_removes_nothing() {
    let (mut rain, mut unchanged) = (Simulation::new(""), Simulation::new(""));
    let seeds = |rain: &mut Simulation| {
        rain.each::<&Streak, _>(|streak| (streak.fade_in.start <= 0.0).then_some(streak.seed))
            .into_iter()
            .flatten()
            .collect::<std::collections::BTreeSet<_>>()
    };
    rain.settings().density = 1;
    rain.run(3.0, 30, |_| {});
    unchanged.run(3.0, 30, |_| {});
    assert_eq!(seeds(&mut rain), seeds(&mut unchanged));

    unchanged.settings().density = 6;
    unchanged.run(1.0, 30, |_| {});
    assert!(unchanged.streaks() > 265);
}

/// The share of the heads in view that are in the fullest tenth of a 1080p screen's height.
fn fullest_band(rain: &mut Simulation) -> f32 {
    let (params, clock) = (rain.params(), rain.clock().clone());
    let heights = rain.each::<(&Streak, &Depth, &Trail), _>(|(streak, depth, trail)| {
        let place = streak.position_of(trail.end_row - 1, &params);
        trail.has_head().then(|| Projector::new(&params, &clock).project(place, *depth).centre.y)
    });
    let mut bands = [0.0; 10];
    for y in heights.into_iter().flatten() {
        bands[((y + 540.0) / 108.0).clamp(0.0, 9.0) as usize] += 1.0;
    }
    bands.into_iter().fold(0.0, f32::max) / bands.iter().sum::<f32>()
}

fn born_since(rain: &mut Simulation, seconds: f64) -> usize {
    rain.each::<&Streak, _>(|streak| usize::from(streak.fade_in.start > seconds)).iter().sum()
}

#[test]
fn more_rain_eases_in_all_over_the_screen_within_a_second() {
    for look in ["", "preset=film streak-scale=1", "preset=flight"] {
        let mut settled = Simulation::new(&format!("{look} density=10"));
        let mut rain = Simulation::new(&format!("{look} density=1"));
        rain.run(0.5, 30, |_| {});
        rain.settings().density = 10;
        let (full, mut before) = (settled.coverage(), rain.coverage());
        rain.run(1.0, 30, |rain| {
            let now = rain.coverage();
            assert!(now - before < 0.12 * full, "{look}: it popped from {before} to {now} of {full}");
            before = now;
        });
        assert!(before > 0.7 * full, "{look}: {before} of {full}");
        rain.run(8.0, 4, |rain| {
            settled.step(0.25);
            let (band, usual) = (fullest_band(rain), fullest_band(&mut settled));
            assert!(band < usual + 0.08, "{look}: a curtain holds {band} of the heads, not {usual}");
        });
    }
}

#[test]
fn less_rain_keeps_falling_at_its_own_steady_rate() {
    for level in [1, 3, 7] {
        let (mut rain, mut steady) =
            (Simulation::new("density=10"), Simulation::new(&format!("density={level}")));
        rain.settings().density = level;
        let [mut births, mut steady_births] = [0; 2];
        for round in 0..4 {
            let start = f64::from(round) * 3.0;
            rain.run(3.0, 10, |rain| assert!(rain.streaks() <= 500));
            steady.run(3.0, 10, |_| {});
            assert!(born_since(&mut rain, start) > 0, "level {level}, after {start} s");
            births += born_since(&mut rain, start);
            steady_births += born_since(&mut steady, start);
        }
        assert!(
            births.abs_diff(steady_births) <= 3 + steady_births / 5,
            "level {level}: {births}, {steady_births}"
        );
    }
}

#[test]
fn a_density_that_changes_every_second_gives_smooth_rain() {
    let mut rain = Simulation::new("density=8");
    let usual = rain.coverage();
    for (second, level) in [3, 8, 5, 1, 8, 6].into_iter().cycle().take(48).enumerate() {
        rain.settings().density = level;
        rain.run(1.0, 10, |_| {});
        let (share, band) = (rain.coverage() / usual, fullest_band(&mut rain));
        assert!((0.6..1.4).contains(&share) && band < 0.22, "second {second}: {share}, {band}");
        assert!(level == 1 || born_since(&mut rain, second as f64) > 0, "second {second}");
    }
}

#[test]
fn pause_freezes_everything() {
    let mut rain = Simulation::new("mutation=10 color=cycle");
    rain.run(1.0, 60, |_| {});
    rain.clock().paused = true;
    let before = (rain.cells(), rain.clock().color_phase());
    rain.run(5.0, 60, |_| {});
    assert_eq!(before, (rain.cells(), rain.clock().color_phase()));
    rain.clock().paused = false;
    rain.step(0.1);
    assert_ne!(before.0, rain.cells());
}

fn assert_smooth_zoom(rain: &mut Simulation, seconds: f64) {
    let mut before = HashMap::<u64, (Projected, f32, usize)>::new();
    rain.run(seconds, 30, |rain| {
        let (params, clock) = (rain.params(), rain.clock().clone());
        let read = rain.each::<(&Streak, &Depth, &Opacity, &Trail), _>(|(streak, depth, opacity, trail)| {
            (
                streak.seed,
                (
                    Projector::new(&params, &clock).project(streak.origin, *depth),
                    depth.dimming(&params) * opacity.0,
                    trail.glyphs.len(),
                ),
            )
        });
        let now: HashMap<_, _> = read.into_iter().collect();
        for (seed, (pose, light, _)) in &now {
            let Some((old, old_light, _)) = before.get(seed) else {
                assert!(before.is_empty() || *light < 0.1, "born at {light}");
                continue;
            };
            // Two units a second, seen from between 24 and 124 units away.
            let growth = pose.height / old.height;
            assert!((1.0005..1.003).contains(&growth) || *light == 0.0, "grew by {growth}");
            assert!(pose.centre.distance(old.centre * growth) < 0.01, "true perspective");
            assert!((light - old_light).abs() < 0.1);
        }
        for (pose, light, glyphs) in
            before.iter().filter(|(seed, _)| !now.contains_key(seed)).map(|(_, old)| old)
        {
            assert!(
                *light < 0.02 || *glyphs <= 1 || pose.centre.x.abs() > 960.0 + pose.height / 2.0,
                "vanished in view"
            );
        }
        before = now;
    });
}

#[test]
fn nothing_jumps_through_several_cycles_of_the_zoom() {
    assert_smooth_zoom(&mut Simulation::new("density=3"), 160.0);
}

#[test]
fn no_rate_changes_the_picture_at_that_instant_or_respawns_anything() {
    for look in ["", "preset=film"] {
        let mut rain = Simulation::new(look);
        let entities = |rain: &mut Simulation| {
            rain.each::<(Entity, &Glyph), _>(|(glyph, _)| glyph).into_iter().collect::<HashSet<_>>()
        };
        for change in [
            "speed=4",
            "speed=0.1",
            "zoom=9",
            "zoom=0",
            "fade=0.2",
            "fade=10",
            "mutation=10",
            "density=9",
            "",
        ] {
            rain.clock().paused = false;
            rain.run(0.5, 30, |_| {});
            rain.clock().paused = true;
            let before = (rain.cells(), entities(&mut rain));
            *rain.settings() = crate::support::settings(&format!("{look} {change}"));
            rain.run(0.2, 30, |_| {});
            assert!(before.0.len() > 100 && before == (rain.cells(), entities(&mut rain)), "{look} {change}");
        }
    }
}

/// The means over `seconds` of the coverage, and of the streaks that have a glyph in view.
fn fullness(rain: &mut Simulation, seconds: f64) -> (f32, f32) {
    const SAMPLES: u32 = 12;
    let (mut coverage, mut seen) = (0.0, 0);
    for sample in 0..SAMPLES {
        rain.jump_to(seconds * f64::from(sample) / f64::from(SAMPLES));
        coverage += rain.coverage();
        seen += rain.each::<&Trail, _>(|trail| usize::from(!trail.glyphs.is_empty())).iter().sum::<usize>();
    }
    (coverage / SAMPLES as f32, seen as f32 / SAMPLES as f32)
}

#[test]
fn every_speed_and_zoom_fills_the_screen_about_as_its_density_says() {
    let (usual, _) = fullness(&mut Simulation::new(""), 120.0);
    for speed in [0.1, 0.3, 1.0, 10.0] {
        for zoom in [0, 2, 10] {
            let (coverage, seen) =
                fullness(&mut Simulation::new(&format!("speed={speed} zoom={zoom}")), 120.0);
            let share = coverage / usual;
            // With no zoom, no streak comes near and grows. As many are in view, but they cover 0.7 as much, and
            // the slowest have next to no fading tail as well.
            let least = if zoom == 0 && speed < 0.2 { 0.57 } else { 0.6 };
            assert!(
                (least..1.9).contains(&share) && seen > 210.0,
                "speed {speed}, zoom {zoom}: {share}, {seen} in view"
            );
        }
    }
    let (_, seen) = fullness(&mut Simulation::new("speed=10 trail=0 fade=0.2"), 10.0);
    assert!(seen > 200.0, "short lives are replaced at once: {seen}");
}

#[test]
fn a_loop_is_about_as_full_as_the_endless_rain_with_no_stacked_copies() {
    for look in ["preset=calm", "speed=0.1 zoom=0", "speed=0.1", "", "preset=film speed=0.1"] {
        let (endless, _) = fullness(&mut Simulation::new(look), 600.0);
        for period in [2.0, 5.0, 30.0] {
            let mut rain = Simulation::with(look, Field::new(7, UVec2::new(1920, 1080)), |clock| {
                clock.period = Some(period)
            });
            let share = fullness(&mut rain, period).0 / endless;
            assert!((0.75..1.25).contains(&share), "{look}, {period} s: {share}");
            let lit = rain
                .each::<(&Streak, &Depth, &Trail), _>(|(streak, depth, trail)| {
                    (trail.first_row()..trail.end_row)
                        .map(|row| (streak.seed, depth.0.to_bits(), row))
                        .collect::<Vec<_>>()
                })
                .concat();
            assert_eq!(lit.iter().collect::<HashSet<_>>().len(), lit.len(), "{look}, {period} s");
        }
    }
}

#[test]
fn the_color_cycle_takes_sixty_seconds_through_every_scheme() {
    let mut rain = Simulation::new("color=cycle density=1");
    let mut colors = Vec::new();
    rain.run(60.0, 10, |rain| {
        colors.push(rain.settings().color.clone().at(rain.clock().color_phase())[0].to_u8_array_no_alpha())
    });
    assert_eq!(
        [149, 299, 449, 599].map(|frame| colors[frame]),
        [[0, 100, 255], [255, 50, 50], [255, 191, 0], [0, 255, 100]]
    );
    assert!(
        colors.windows(2).all(|pair| (0..3).all(|channel| pair[0][channel].abs_diff(pair[1][channel]) < 8))
    );
}

#[test]
fn each_streak_has_one_head_which_steps_at_the_specified_pace() {
    let mut rain = Simulation::new("");
    rain.run(3.0, 30, |_| {});
    let now = rain.clock().now();
    let leaders = rain.each::<(&Streak, &Trail), _>(|(streak, trail)| {
        trail.glyphs.back().copied().filter(|_| streak.head_row(&now) == trail.end_row - 1)
    });
    let heads: HashSet<Entity> = rain.each::<(Entity, &Head), _>(|(head, _)| head).into_iter().collect();
    assert_eq!(heads, leaders.into_iter().flatten().collect());
    assert!(rain.count::<With<Head>>() > 100);
    assert_eq!(rain.count::<With<Glyph>>(), rain.by_place().len(), "every glyph is in a trail");
    for (step, depth) in rain.each::<&Streak, _>(|streak| (streak.step, streak.birth_depth)) {
        assert!(
            (0.075..=0.33).contains(&step) && (depth < 95.0 || step > 0.2) && (depth > 30.0 || step < 0.14)
        );
    }
}

#[test]
fn mutation_is_a_rate_per_second() {
    for (setting, rate) in [("", 0.05), ("mutation=0", 0.0), ("mutation=3.08", 3.08)] {
        let mut rain = Simulation::new(setting);
        let (mut before, mut changes, mut glyph_seconds) = (HashMap::new(), 0.0, 0.0);
        rain.run(1.5, 60, |rain| {
            for (place, (glyph, _)) in rain.by_place() {
                if let Some(old) = before.insert(place, glyph) {
                    changes += f64::from(old != glyph);
                    glyph_seconds += 1.0 / 60.0;
                }
            }
        });
        assert!(
            (changes / glyph_seconds - rate).abs() <= rate * 0.12,
            "{setting}: {}",
            changes / glyph_seconds
        );
    }
}

#[test]
fn motion_settings_do_what_they_say() {
    let measure = |settings: &str| {
        let mut rain = Simulation::new(settings);
        let state = |rain: &mut Simulation| {
            let now = rain.clock().now();
            rain.each::<(&Streak, &Depth), _>(|(streak, depth)| {
                (streak.seed, (streak.head_row(&now), depth.0))
            })
            .into_iter()
            .collect::<HashMap<_, _>>()
        };
        let before = state(&mut rain);
        rain.run(1.0, 10, |_| {});
        let moves: Vec<_> = state(&mut rain)
            .iter()
            .filter_map(|(seed, now)| {
                before.get(seed).map(|old| Vec2::new((now.0 - old.0) as f32, old.1 - now.1))
            })
            .collect();
        moves.iter().sum::<Vec2>() / moves.len() as f32
    };
    assert!((measure("").y - 2.0).abs() < 1e-3);
    assert!((measure("zoom=5").y - 5.0).abs() < 1e-3);
    assert_eq!(measure("zoom=0").y, 0.0);
    assert!((measure("speed=2").x / measure("").x - 2.0).abs() < 0.2);
}

#[test]
fn trail_sets_how_many_glyphs_stay_bright() {
    let longest = |settings: &str| {
        let mut rain = Simulation::new(settings);
        let trails = rain.each::<&Trail, _>(|trail| trail.glyphs.clone());
        let is_bright = |glyph: &&Entity| rain.0.world().get::<Fade>(**glyph).unwrap().brightness == 1.0;
        trails.iter().map(|glyphs| glyphs.iter().filter(is_bright).count()).max().unwrap()
    };
    assert!((29..=31).contains(&longest("")));
    assert!((7..=9).contains(&longest("trail=5")));
    assert!(longest("trail=0") <= 1);
}

#[test]
fn size_and_count_follow_the_view_and_their_settings() {
    let count =
        |width, height| Simulation::with("", Field::new(7, UVec2::new(width, height)), |_| {}).streaks();
    for (width, height, target) in [
        (3840, 2160, 226),
        (1920, 1200, 226),
        (5120, 1440, 272),
        (1080, 1920, 161),
        (640, 360, 57),
        (152, 112, 10),
        (1, 1, 10),
    ] {
        assert!(count(width, height).abs_diff(target) <= 4, "{width}x{height}: {}", count(width, height));
    }
    assert!(Simulation::new("streak-scale=10").streaks().abs_diff(2260) < 30);

    let cells = |settings: &str| {
        let mut cells = Simulation::new(settings).tops().iter().map(|top| top.height).collect::<Vec<_>>();
        cells.sort_by(f32::total_cmp);
        [5, 50, 95].map(|percent| cells[cells.len() * percent / 100])
    };
    let [small, median, large] = cells("");
    assert!(large / small >= 2.2, "{small} to {large}");
    assert!((cells("glyph-size=2")[1] / median - 2.0).abs() < 0.35);
}

#[test]
fn resizing_keeps_streaks_in_place_and_fills_the_new_edges() {
    let mut rain = Simulation::with("", Field::new(7, UVec2::new(1280, 720)), |_| {});
    let resize = |rain: &mut Simulation, width, height| {
        let world = rain.0.world_mut();
        *world.query::<&mut Field>().single_mut(world).unwrap() = Field::new(7, UVec2::new(width, height));
        rain.step(0.0);
    };
    let before = rain.cells();
    resize(&mut rain, 1920, 1080);
    assert_same_rain(&before, &rain.cells());

    resize(&mut rain, 3840, 1080);
    let after = rain.cells();
    assert!(before.iter().filter(|cell| cell.0.y.abs() < 350.0).all(|cell| after.contains(cell)));
    assert!(after.iter().filter(|cell| cell.0.x.abs() > 1000.0).count() > 500);
}

#[test]
fn flat_drops_keep_to_a_grid_and_never_overlap() {
    for (settings, period) in [
        ("preset=film", None),
        ("preset=film density=10", None),
        ("preset=film", Some(2.0)),
        ("preset=film streak-scale=100", Some(30.0)),
    ] {
        let mut rain =
            Simulation::with(settings, Field::new(7, UVec2::new(1920, 1080)), |clock| clock.period = period);
        rain.run(5.0, 10, |rain| {
            let places: Vec<_> =
                rain.cells().iter().map(|cell| (cell.0 + Vec2::new(948.0, 528.0)) / 24.0).collect();
            assert!(places.iter().all(|place| place.distance(place.round()) < 1e-3));
            let distinct: std::collections::HashSet<_> =
                places.iter().map(|place| place.round().as_ivec2()).collect();
            assert!(
                distinct.len() == places.len() && places.len() > 1000,
                "{settings}: {} of {}",
                distinct.len(),
                places.len()
            );
        });
    }
}

#[test]
fn a_loop_repeats_exactly_and_holds_its_count() {
    for preset in &crate::support::presets() {
        for period in [2.0, 7.35, 30.0] {
            let settings = format!("preset={preset}");
            let mut rain = Simulation::with(&settings, Field::new(7, UVec2::new(1920, 1080)), |clock| {
                clock.period = Some(period)
            });
            let (first, target) = (rain.cells(), Simulation::new(&settings).streaks() as f32);
            // A loop this short eases each streak in and out, and makes up for that with more streaks. The grid of
            // `operator` is too full to take more.
            let least = if preset == "operator" && period == 2.0 { 0.7 } else { 0.75 };
            for part in 1..=8 {
                rain.jump_to(period * f64::from(part) / 8.0);
                // A streak that is easing in or out counts for what shows of it.
                let count: f32 = rain.each::<&Opacity, _>(|opacity| opacity.0).iter().sum();
                assert!((least..1.2).contains(&(count / target)), "{preset} {period}: {count} of {target}");
            }
            assert_same_rain(&first, &rain.cells());
        }
    }
}

#[test]
fn a_month_in_the_rain_is_as_accurate_as_the_first_minute() {
    let old = |settings| {
        Simulation::with(settings, Field::new(7, UVec2::new(1920, 1080)), |clock| {
            clock.elapsed = Duration::from_hours(30 * 24)
        })
    };
    assert!(fade_times(&mut old("density=2 zoom=0"), 4.5, 60).iter().all(|time| (time - 3.0).abs() <= 0.05));
    assert_smooth_zoom(&mut old("density=3"), 10.0);
}

fn assert_entities_stay_bounded(minutes: f64) {
    let mut rain = Simulation::new("density=10");
    let first = rain.count::<()>();
    rain.run(minutes * 60.0, 4, |rain| assert!(rain.streaks() <= 500));
    assert!(rain.count::<()>().abs_diff(first) < first / 5);
    assert!((rain.0.world().entities().len() as usize) < first * 2, "ids are reused");
}

#[test]
fn entities_stay_bounded() {
    assert_entities_stay_bounded(5.0);
}

#[test]
#[ignore = "a long trial"]
fn long_trial_a_simulated_day() {
    assert_entities_stay_bounded(24.0 * 60.0);
}

#[test]
fn a_stall_is_not_caught_up() {
    let mut rain = Simulation::new("");
    rain.step(60.0);
    assert_eq!(rain.clock().elapsed, Duration::from_millis(250));
}
