//! Looks: the built-in presets, and the user's own files in the `looks` folder.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Serialize};

use super::file::{self, GoodLines};
use crate::settings::{
    Group, Setting, choices::Preset, look_name::LookName, overrides::Overrides, spelling::did_you_mean,
};

/// The user's own looks, as last read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Looks(BTreeMap<LookName, OwnLook>);

/// A look in the user's `looks` folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnLook {
    /// Not serialised, since JSON cannot hold every path. It is found again after a handover.
    #[serde(skip)]
    pub path: PathBuf,
    good_values: Overrides,
    /// What is wrong with the look's file. A look with a mistake cannot be chosen, but stays in force if it
    /// already is.
    pub mistake: Option<String>,
}

impl OwnLook {
    pub(super) fn is_exactly(&self, values: &Overrides) -> bool {
        self.mistake.is_none() && self.good_values == *values
    }
}

impl Looks {
    pub fn folder_beside(settings_file: &Path) -> PathBuf {
        settings_file.with_file_name("looks")
    }

    /// The name of the look in the file at `path`, or `None` if the file is not named like a look.
    pub fn name_of(path: &Path) -> Option<LookName> {
        let file_name = path.file_name()?.to_str()?.to_lowercase();
        // Notepad may add `.txt` to the name when it saves.
        file_name.trim_end_matches(".txt").strip_suffix(".toml")?.parse().ok()
    }

    /// The files in `folder` that are looks. A folder that does not exist has none.
    pub fn files_in(folder: &Path) -> Vec<(LookName, PathBuf)> {
        let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
        let mut files = Vec::new();
        for entry in entries.flatten() {
            let path = entry.path();
            if let Some(name) = Self::name_of(&path) {
                files.push((name, path));
            }
        }
        files.sort();
        files
    }

    pub(super) fn reload(&mut self, folder: &Path) {
        let mut looks = BTreeMap::<LookName, OwnLook>::new();
        for (name, path) in Self::files_in(folder) {
            let mut lines = load_look(&path);
            if let Some(same_name) = looks.get(&name) {
                let first = same_name.path.display();
                let second = path.display();
                let mistake = Some(anyhow!("{first} and {second} have one name; rename one"));
                lines = GoodLines { values: Overrides::default(), mistake };
            }
            let earlier = self.own(&name).map(|own| own.good_values.clone()).unwrap_or_default();
            let (good_values, mistake) = lines.over(&earlier);
            looks.insert(name, OwnLook { path, good_values, mistake });
        }
        self.0 = looks;
    }

    pub fn own(&self, name: &LookName) -> Option<&OwnLook> {
        self.0.get(name)
    }

    /// Like [`Self::names`], without the looks whose files are broken.
    pub fn usable_names(&self) -> Vec<LookName> {
        let is_usable = |name: &LookName| self.own(name).is_none_or(|own| own.mistake.is_none());
        self.names().into_iter().filter(is_usable).collect()
    }

    /// The presets' names in their order, then the names of the user's other looks.
    pub fn names(&self) -> Vec<LookName> {
        let own = self.0.keys().filter(|name| name.as_str().parse::<Preset>().is_err()).cloned();
        Preset::ALL.iter().map(|&preset| preset.into()).chain(own).collect()
    }

    /// The look's usable values, even if its file has a mistake. A missing look has none.
    pub(super) fn good_values(&self, name: &LookName) -> Overrides {
        match self.own(name) {
            Some(own) => own.good_values.clone(),
            None => name.as_str().parse().map(Preset::values).unwrap_or_default(),
        }
    }

    /// The values that the look sets, or an error if it is missing or broken. The user's own look beats a
    /// preset of the same name.
    pub fn values(&self, name: &LookName) -> Result<Overrides> {
        match (self.own(name), name.as_str().parse::<Preset>()) {
            (Some(OwnLook { mistake: Some(mistake), .. }), _) => bail!("{mistake}"),
            (Some(own), _) => Ok(own.good_values.clone()),
            (None, Ok(preset)) => Ok(preset.values()),
            (None, Err(_)) => {
                let names = self.names();
                let meant = did_you_mean(name.as_str(), names.iter().map(|name| name.as_str()));
                bail!(
                    "there is no look {:?} among those that `matrix-rain looks` lists{meant}",
                    name.as_str()
                )
            }
        }
    }
}

/// Reads a look's file. A `preset` line in it may only name a built-in look to start from, so that the user's
/// looks never depend on each other.
pub(super) fn load_look(path: &Path) -> GoodLines {
    let GoodLines { values: mut own, mut mistake } = file::load_good_lines(path);
    if let Some((setting, _)) = own.iter().find(|(setting, _)| setting.group == Group::System) {
        let place = file::place_of(setting, path);
        let name = setting.name();
        mistake.get_or_insert(anyhow!("{place}: {name} belongs in the settings file, not in a look"));
    }
    let preset = Setting::preset();
    let mut values = Overrides::default();
    if let Some(base) = own.get(preset) {
        match base.parse::<Preset>() {
            Ok(base) => values = base.values(),
            Err(_) => {
                let names: Vec<String> = Preset::ALL.iter().map(Preset::to_string).collect();
                let meant = did_you_mean(base, names.iter().map(String::as_str));
                let place = file::place_of(preset, path);
                mistake.get_or_insert(anyhow!(
                    "{place}: a look can start only from a built-in preset, and {base:?} is not one{meant}"
                ));
            }
        }
    }
    own.remove_where(|setting| setting == preset || setting.group == Group::System);
    values.extend(&own);
    GoodLines { values, mistake }
}
