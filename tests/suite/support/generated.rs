//! Seeded generators of settings.

use matrix_rain::internals::{Kind, Layers, SETTINGS, Spacing, Unit};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1999), failure_persistence: None, ..Config::default() }
}

/// Valid edits to about half of the settings.
pub fn any_edits() -> impl Strategy<Value = Layers> {
    let values: Vec<_> = SETTINGS.iter().map(|setting| prop::option::of(any_value(setting.kind))).collect();
    values.prop_map(|values| {
        let mut layers = Layers::default();
        for (setting, value) in SETTINGS.iter().zip(values) {
            value.inspect(|value| layers.edit(setting, value).unwrap());
        }
        layers
    })
}

fn any_value(kind: Kind) -> BoxedStrategy<String> {
    match kind {
        Kind::Number(range) => prop_oneof![Just(range.min), Just(range.max), range.min..=range.max]
            .prop_map(move |number| {
                if range.spacing == Spacing::Whole || (range.unit == Unit::FramesPerSecond && number < 1.0) {
                    number.round()
                } else {
                    number
                }
                .to_string()
            })
            .boxed(),
        Kind::Switch => any::<bool>().prop_map(|on| on.to_string()).boxed(),
        Kind::Choice(names) => prop::sample::select(names).prop_map(String::from).boxed(),
        Kind::Look => prop::sample::select(super::presets()).boxed(),
        Kind::Palette => "#[0-9a-f]{6}(,teal|,#[0-9a-f]{3}){0,7}|cycle|rainbow".boxed(),
        Kind::Paint => "#[0-9a-f]{6}|cycle|amber|teal".boxed(),
        Kind::Solid => "#[0-9a-f]{6}|black|white".boxed(),
        Kind::Tint => "#[0-9a-f]{6}|rain|teal".boxed(),
        Kind::Countdown => "[1-9]m|[1-9][0-9]s|at 1[0-9]:30".boxed(),
        Kind::Font => prop_oneof!["DejaVu Sans", any_value(Kind::File)].boxed(),
        Kind::Glyphs | Kind::Message | Kind::Title => "[a-z]([ \"'\\\\#=\n\\[nｶﾞ]|\\PC){0,20}".boxed(),
        Kind::File => "[a-z #']{0,8}\\.png"
            .prop_map(|name| std::env::temp_dir().join(name).display().to_string())
            .boxed(),
    }
}
