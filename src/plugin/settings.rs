//! The settings and the files that another app hands to the rain.

use std::{error::Error, fmt, sync::Arc};

use anyhow::Context;
use bevy::prelude::*;

use crate::{
    content::{
        Content,
        files::HandedFiles,
        loader::{Loader, Wish},
    },
    rain::{RainSystems, clock::RainClock},
    settings::{
        Setting, Settings,
        choices::Preset,
        overrides::Overrides,
        stamps::{Stamp, Stamps},
    },
    writing::wall_clock::WallClock,
};

pub(super) fn plugin(app: &mut App) {
    // The desktop program has loaded its own by now.
    if !app.world().contains_resource::<Loader>() {
        let (settings, mut loader) = (Settings::default(), Loader::new(Arc::new(HandedFiles::default())));
        let content = loader.load_now(&Wish::of(&settings), &settings);
        app.insert_resource(settings).insert_resource(loader).insert_resource(content);
    }
    let is_due = |asked: Res<RainSettings>| asked.is_changed() && asked.latest != Stamp::default();
    app.init_resource::<RainSettings>()
        .add_systems(Update, put_in_force.run_if(is_due).before(RainSystems::All));
}

/// The settings of all the rain in the app. A change shows in the next `Update`.
///
/// Names and values are those of the settings file, which `docs/settings.md` lists. The System settings
/// other than `quality` have no effect here.
#[derive(Resource, Default)]
pub struct RainSettings {
    preset: Overrides,
    edits: Overrides,
    files: HandedFiles,
    stamps: Stamps,
    latest: Stamp,
}

/// A setting does not exist, or does not take a value. Its text says what would do.
#[derive(Debug)]
pub struct SettingError(String);

impl RainSettings {
    /// Changes one setting, as in `set("color", "amber")` or `set("speed", 2)`.
    /// A `preset` undoes earlier changes, except those to the text and the picture.
    pub fn set(&mut self, name: &str, value: impl fmt::Display) -> Result<(), SettingError> {
        self.edit(name, &value.to_string()).map_err(|error| SettingError(format!("{error:#}")))
    }

    /// A setting's value, in the form that [`Self::set`] takes. `None` if there is no such setting.
    pub fn get(&self, name: &str) -> Option<String> {
        Some((Setting::find(name).ok()?.get)(&self.resolve()))
    }

    /// Hands over a file for the `picture` or the `font` setting to name. It replaces any file of that name.
    ///
    /// The file is decoded during `Update`, with no limit on the time, so hand over only files that you trust.
    /// One that cannot be used is logged as an error, and left out.
    pub fn add_file(&mut self, name: &str, bytes: impl Into<Arc<[u8]>>) {
        self.files.insert(name, bytes.into());
        let settings = self.resolve();
        self.record(|setting| (setting.get)(&settings) == name);
    }

    fn edit(&mut self, name: &str, text: &str) -> anyhow::Result<()> {
        let setting = Setting::find(name)?;
        let value = setting.parse(text).with_context(|| setting.name())?;
        if setting == Setting::preset() {
            let preset: Preset =
                value.parse().ok().with_context(|| format!("there is no preset {value:?}"))?;
            self.preset = preset.values();
            self.edits.remove_where(|edited| edited.group.is_look() || self.preset.has(edited));
        }
        self.record(|other| other == setting);
        self.edits.set(setting, &value)
    }

    fn record(&mut self, is_asked_for: impl Fn(&Setting) -> bool) {
        self.latest = self.latest.next();
        self.stamps.record(self.latest, is_asked_for);
    }

    fn resolve(&self) -> Settings {
        let mut settings = Settings::default();
        self.preset.apply_to(&mut settings);
        self.edits.apply_to(&mut settings);
        settings
    }
}

fn put_in_force(
    asked: Res<RainSettings>,
    mut loader: ResMut<Loader>,
    content: ResMut<Content>,
    mut settings: ResMut<Settings>,
    mut wall_clock: ResMut<WallClock>,
    clock: Res<RainClock>,
) {
    let wanted = asked.resolve();
    let wish = Wish::new(&wanted, |setting| asked.stamps.of(setting), None);
    let known_failures: Vec<_> = loader.failures().cloned().collect();
    loader.files = Arc::new(asked.files.clone());
    loader.run_jobs_for(&wish);
    settings.set_if_neq(loader.put_in_force(&wish, wanted, content.into()));
    wall_clock.run_countdowns(&[(settings.countdown, asked.stamps.of(Setting::named("countdown")))], &clock);
    for failure in loader.failures().filter(|failure| !known_failures.contains(failure)) {
        error!("{}", failure.text);
    }
}

impl fmt::Display for SettingError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Error for SettingError {}
