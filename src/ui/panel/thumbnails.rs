//! A small picture of each look. The presets' are built in. The user's own are rendered, and kept for a week.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
use bevy::{asset::RenderAssetUsages, platform::collections::HashMap, prelude::*, window::RequestRedraw};
use image::DynamicImage;

use super::render_child;
use crate::{
    config::looks::Looks,
    control::background::Background,
    platform::{files::write_atomically, media::png_bytes, scratch::Scratch},
    settings::{choices::Preset, look_name::LookName},
};

/// One under another, in the order of the presets. `tools/make-gallery` makes them as [`render`] does.
const PRESETS: &[u8] = include_bytes!("../../../assets/thumbnails.jpg");
const SIZE: UVec2 = UVec2::new(256, 144);
const FILE_LIFETIME: Duration = Duration::from_hours(7 * 24);
const RENDER_OPTIONS: [&str; 4] = ["--size=800x450", "--seed=2", "--intro=0", "--at=4"];

/// A hash of the look's values. It misses edits to a font or a picture that they name, so files expire.
pub type Key = u64;

/// `None` while it is being made, or if it cannot be.
#[derive(Resource, Default)]
pub struct Thumbnails(HashMap<Key, Option<Handle<Image>>>);

pub fn key_of(name: &LookName, looks: &Looks) -> Key {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), looks.own(name).is_some(), looks.values(name).ok()).hash(&mut hasher);
    hasher.finish()
}

impl Thumbnails {
    pub fn get(&self, key: Key) -> Option<Handle<Image>> {
        self.0.get(&key)?.clone()
    }

    /// Starts on those that it lacks, one at a time, and forgets those of looks that have gone.
    pub fn make_for(&mut self, keyed: &[(LookName, Key)], looks: &Looks, background: &Background) {
        self.0.retain(|kept, _| keyed.iter().any(|(_, key)| key == kept));
        let lacking: Vec<_> =
            keyed.iter().filter(|(_, key)| self.0.try_insert(*key, None).is_ok()).cloned().collect();
        let (looks, courier) = (looks.clone(), background.clone());
        let make_all = move || {
            _ = forget_old_files();
            let mut presets = None;
            for (name, key) in lacking {
                let made = match Preset::ALL.iter().position(|&preset| name == preset.into()) {
                    Some(index) if looks.own(&name).is_none() => built_in(index, &mut presets),
                    _ => kept_or_rendered(key, &name, &looks),
                };
                if let Ok(picture) = made {
                    courier.deliver(move |world| put_on_show(key, picture, world));
                }
            }
        };
        background.run(make_all, |(), _| {});
    }
}

fn put_on_show(key: Key, picture: DynamicImage, world: &mut World) {
    let image = world.add_asset(Image::from_dynamic(picture, true, RenderAssetUsages::default()));
    world.resource_mut::<Thumbnails>().0.insert(key, Some(image));
    world.write_message(RequestRedraw);
}

fn built_in(index: usize, sheet: &mut Option<DynamicImage>) -> Result<DynamicImage> {
    let sheet = match sheet {
        Some(sheet) => sheet,
        None => sheet.insert(image::load_from_memory(PRESETS)?),
    };
    Ok(sheet.crop_imm(0, index as u32 * SIZE.y, SIZE.x, SIZE.y))
}

fn kept_or_rendered(key: Key, name: &LookName, looks: &Looks) -> Result<DynamicImage> {
    let path = folder()?.join(format!("{key:016x}.png"));
    image::open(&path).or_else(|_| render(name, looks, &path))
}

fn render(name: &LookName, looks: &Looks, keep_at: &Path) -> Result<DynamicImage> {
    let (scratch, (input, _keeps_it_going)) = (Scratch::in_temporary_folder()?, io::pipe()?);
    let out = scratch.path().join("look.png");
    render_child::run(&looks.values(name)?, &out, &RENDER_OPTIONS.map(String::from), input, |_| {})?;
    let picture = image::open(out)?.resize_exact(SIZE.x, SIZE.y, image::imageops::Triangle);
    _ = write_atomically(keep_at, &png_bytes(&picture)?);
    Ok(picture)
}

fn forget_old_files() -> Result<()> {
    for file in fs::read_dir(folder()?)?.flatten() {
        if file.metadata()?.modified()?.elapsed().is_ok_and(|age| age > FILE_LIFETIME) {
            fs::remove_file(file.path())?;
        }
    }
    Ok(())
}

fn folder() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("there is no folder for a cache")?.join("matrix-rain").join("thumbnails"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_preset_has_a_built_in_picture() {
        let sheet = image::load_from_memory(PRESETS).unwrap();
        assert_eq!((sheet.width(), sheet.height()), (SIZE.x, SIZE.y * Preset::ALL.len() as u32));
    }
}
