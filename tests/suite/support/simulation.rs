//! The real rain plugins, with no renderer.

use std::{collections::HashMap, time::Duration};

use bevy::{
    ecs::query::{QueryFilter, ReadOnlyQueryData},
    prelude::*,
    time::{TimePlugin, TimeUpdateStrategy},
};
use matrix_rain::internals::{
    Depth, Fade, Field, Glyph, Opacity, Params, Projected, Projector, RainClock, RainPlugin, Settings,
    Streak, Trail, WallClock, writing_plugin,
};

pub struct Simulation(pub App);

/// A cell's place, character and brightness.
pub type Cell = (Vec2, u16, f32);

impl Simulation {
    pub fn new(settings: &str) -> Self {
        Self::with(settings, Field::new(7, UVec2::new(1920, 1080)), |_| {})
    }

    pub fn with(settings: &str, field: Field, set_clock: impl FnOnce(&mut RainClock)) -> Self {
        Self::of(App::new(), settings, field, set_clock)
    }

    /// With what the rain writes, which needs fonts.
    pub fn writing(settings: &str, size: UVec2, set_clock: impl FnOnce(&mut RainClock)) -> Self {
        let mut app = App::new();
        app.insert_resource(super::load(&super::settings(settings)).unwrap())
            .insert_resource(WallClock::reading(jiff::ZonedDateTime::now))
            .add_plugins(writing_plugin);
        Self::of(app, settings, Field::new(7, size), set_clock)
    }

    fn of(mut app: App, settings: &str, field: Field, set_clock: impl FnOnce(&mut RainClock)) -> Self {
        app.insert_resource(super::settings(settings)).add_plugins((TimePlugin, RainPlugin));
        set_clock(&mut app.world_mut().resource_mut::<RainClock>());
        app.world_mut().spawn(field);
        let mut simulation = Self(app);
        simulation.step(0.0);
        simulation
    }

    pub fn step(&mut self, seconds: f64) {
        self.0.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds))).update();
    }

    pub fn run(&mut self, seconds: f64, fps: u32, mut each_frame: impl FnMut(&mut Self)) {
        for _ in 0..(seconds * f64::from(fps)).round() as u32 {
            self.step(1.0 / f64::from(fps));
            each_frame(self);
        }
    }

    pub fn jump_to(&mut self, seconds: f64) {
        self.clock().jump_to = Some(Duration::from_secs_f64(seconds));
        self.step(0.0);
    }

    pub fn clock(&mut self) -> Mut<'_, RainClock> {
        self.0.world_mut().resource_mut()
    }

    pub fn settings(&mut self) -> Mut<'_, Settings> {
        self.0.world_mut().resource_mut()
    }

    pub fn each<D: ReadOnlyQueryData, T>(&mut self, read: impl FnMut(D::Item<'_, '_>) -> T) -> Vec<T> {
        let world = self.0.world_mut();
        world.query::<D>().iter(world).map(read).collect()
    }

    pub fn count<F: QueryFilter>(&mut self) -> usize {
        let world = self.0.world_mut();
        world.query_filtered::<(), F>().iter(world).count()
    }

    pub fn streaks(&mut self) -> usize {
        self.count::<With<Streak>>()
    }

    pub fn params(&mut self) -> Params {
        self.each::<&Params, _>(|params| *params)[0]
    }

    /// Each streak's row 0, as the camera sees it.
    pub fn tops(&mut self) -> Vec<Projected> {
        let (params, clock) = (self.params(), self.clock().clone());
        self.each::<(&Streak, &Depth), _>(|(streak, depth)| {
            Projector::new(&params, &clock).project(streak.origin, *depth)
        })
    }

    /// Everything that can be seen, in a fixed order.
    pub fn cells(&mut self) -> Vec<Cell> {
        self.sized_cells().into_iter().map(|(cell, glyph, light)| (cell.centre, glyph, light)).collect()
    }

    /// Each glyph and its brightness, by its streak's seed and its row, since entities are reused.
    pub fn by_place(&mut self) -> HashMap<(u64, i32), (Glyph, f32)> {
        let trails = self.each::<(&Streak, &Trail), _>(|(streak, trail)| {
            (streak.seed, trail.first_row(), trail.glyphs.clone())
        });
        let world = self.0.world();
        let read =
            |glyph| (*world.get::<Glyph>(glyph).unwrap(), world.get::<Fade>(glyph).unwrap().brightness);
        let cells = trails.into_iter().flat_map(|(seed, first, glyphs)| {
            (first..).zip(glyphs).map(move |(row, glyph)| ((seed, row), read(glyph)))
        });
        cells.collect()
    }

    /// How many times over the lit cells would cover a 1080p screen, by their brightness.
    pub fn coverage(&mut self) -> f32 {
        self.sized_cells().iter().map(|(cell, _, light)| cell.height.powi(2) * light).sum::<f32>()
            / (1920.0 * 1080.0)
    }

    pub fn sized_cells(&mut self) -> Vec<(Projected, u16, f32)> {
        let params = self.params();
        let mut streaks =
            self.each::<(&Streak, &Depth, &Opacity, &Trail), _>(|(streak, depth, opacity, trail)| {
                (*streak, *depth, opacity.0, trail.first_row(), trail.glyphs.clone())
            });
        streaks.sort_by(|a, b| a.0.seed.cmp(&b.0.seed).then(a.0.born.fall.total_cmp(&b.0.born.fall)));
        let world = self.0.world();
        let clock = world.resource::<RainClock>();
        let cells = streaks.into_iter().flat_map(|(streak, depth, opacity, first, glyphs)| {
            (first..).zip(glyphs).map(move |(row, glyph)| {
                let light = world.get::<Fade>(glyph).unwrap().brightness * opacity;
                (
                    Projector::new(&params, clock).project(streak.position_of(row, &params), depth),
                    world.get::<Glyph>(glyph).unwrap().0,
                    light,
                )
            })
        });
        cells.collect()
    }
}

#[track_caller]
pub fn assert_same_rain(a: &[Cell], b: &[Cell]) {
    assert!(a.len() > 100);
    assert_eq!(a.len(), b.len());
    for (a, b) in a.iter().zip(b) {
        assert!(a.0.distance(b.0) < 0.01 && a.1 == b.1 && (a.2 - b.2).abs() < 1e-3, "{a:?} is not {b:?}");
    }
}
