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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnLook {
    /// Found again after a handover, since JSON cannot hold every path.
    #[serde(skip)]
    pub path: PathBuf,
    good_values: Overrides,
    /// A look that has one cannot be chosen. If it is in force already, it stays.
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

    /// The look that a file of this name holds, if it is named like one.
    pub fn name_of(path: &Path) -> Option<LookName> {
        let file_name = path.file_name()?.to_str()?.to_lowercase();
        // Notepad adds the .txt.
        file_name.trim_end_matches(".txt").strip_suffix(".toml")?.parse().ok()
    }

    /// The files in `folder` that are looks. A folder that does not exist has none.
    pub fn files_in(folder: &Path) -> Vec<(LookName, PathBuf)> {
        let named = |path: PathBuf| Some((Self::name_of(&path)?, path));
        let mut files: Vec<_> = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| named(entry.path()))
            .collect();
        files.sort();
        files
    }

    pub(super) fn reload(&mut self, folder: &Path) {
        let mut looks = BTreeMap::<LookName, OwnLook>::new();
        for (name, path) in Self::files_in(folder) {
            let mut lines = load_look(&path);
            if let Some(twin) = looks.get(&name) {
                let (first, second) = (twin.path.display(), path.display());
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

    /// Without the looks whose files are broken.
    pub fn usable_names(&self) -> Vec<LookName> {
        let is_usable = |name: &LookName| self.own(name).is_none_or(|own| own.mistake.is_none());
        self.names().into_iter().filter(is_usable).collect()
    }

    /// The built-in names in their order, then the user's others.
    pub fn names(&self) -> Vec<LookName> {
        let own = self.0.keys().filter(|name| name.as_str().parse::<Preset>().is_err()).cloned();
        Preset::ALL.iter().map(|&preset| preset.into()).chain(own).collect()
    }

    /// As much of the look as can be used, which for a missing one is nothing.
    pub(super) fn good_values(&self, name: &LookName) -> Overrides {
        match self.own(name) {
            Some(own) => own.good_values.clone(),
            None => name.as_str().parse().map(Preset::values).unwrap_or_default(),
        }
    }

    /// What the look sets. The user's own beats a built-in one of the same name.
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

/// A look's own `preset` is a built-in one to start from, so looks never depend on each other.
pub(super) fn load_look(path: &Path) -> GoodLines {
    let GoodLines { values: mut own, mut mistake } = file::load_good_lines(path);
    if let Some((setting, _)) = own.iter().find(|(setting, _)| setting.group == Group::System) {
        let (place, name) = (file::place_of(setting, path), setting.name());
        mistake.get_or_insert(anyhow!("{place}: {name} belongs in the settings file, not in a look"));
    }
    let (preset, mut values) = (Setting::preset(), Overrides::default());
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
