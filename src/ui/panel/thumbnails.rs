//! A thumbnail for each look. The presets' thumbnails are built in. Those of the user's own looks are
//! rendered, and cached on disk for a week.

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

/// The presets' thumbnails, stacked from top to bottom in the order of `Preset::ALL`. `tools/make-gallery`
/// renders them in the same way as [`render`].
const PRESET_SHEET: &[u8] = include_bytes!("../../../assets/thumbnails.jpg");
const SIZE: UVec2 = UVec2::new(256, 144);
const FILE_LIFETIME: Duration = Duration::from_hours(7 * 24);
const RENDER_OPTIONS: [&str; 4] = ["--size=800x450", "--seed=2", "--intro=0", "--at=4"];

/// A hash of a look's values. It does not change when a font or picture that the look names is edited,
/// which is why cached files expire.
pub type ThumbnailKey = u64;

/// The thumbnail of each look. An entry is `None` while its thumbnail is being made, or if that failed.
#[derive(Resource, Default)]
pub struct Thumbnails(HashMap<ThumbnailKey, Option<Handle<Image>>>);

pub fn key_of(name: &LookName, looks: &Looks) -> ThumbnailKey {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), looks.own(name).is_some(), looks.values(name).ok()).hash(&mut hasher);
    hasher.finish()
}

impl Thumbnails {
    pub fn get(&self, key: ThumbnailKey) -> Option<Handle<Image>> {
        self.0.get(&key)?.clone()
    }

    /// Makes each `wanted` thumbnail that is missing, one at a time on a background thread, and forgets
    /// the thumbnails of all other looks.
    pub fn make_for(&mut self, wanted: &[(LookName, ThumbnailKey)], looks: &Looks, background: &Background) {
        self.0.retain(|kept, _| wanted.iter().any(|(_, key)| key == kept));
        let mut missing = Vec::new();
        for (name, key) in wanted {
            let is_new = self.0.try_insert(*key, None).is_ok();
            if is_new {
                missing.push((name.clone(), *key));
            }
        }
        let looks = looks.clone();
        let sender = background.clone();
        let make_all = move || {
            if let Ok(folder) = cache_folder() {
                delete_old_files(&folder);
            }
            let mut sheet = None;
            for (name, key) in missing {
                let made = match Preset::ALL.iter().position(|&preset| name == preset.into()) {
                    Some(index) if looks.own(&name).is_none() => built_in(index, &mut sheet),
                    _ => cached_or_rendered(key, &name, &looks),
                };
                if let Ok(picture) = made {
                    sender.deliver(move |world| store_thumbnail(key, picture, world));
                }
            }
        };
        background.run(make_all, |(), _| {});
    }
}

fn store_thumbnail(key: ThumbnailKey, picture: DynamicImage, world: &mut World) {
    let image = world.add_asset(Image::from_dynamic(picture, true, RenderAssetUsages::default()));
    world.resource_mut::<Thumbnails>().0.insert(key, Some(image));
    world.write_message(RequestRedraw);
}

/// Cuts a preset's thumbnail from the sheet, which is decoded into `sheet` at its first use.
fn built_in(index: usize, sheet: &mut Option<DynamicImage>) -> Result<DynamicImage> {
    let sheet = match sheet {
        Some(sheet) => sheet,
        None => sheet.insert(image::load_from_memory(PRESET_SHEET)?),
    };
    Ok(sheet.crop_imm(0, index as u32 * SIZE.y, SIZE.x, SIZE.y))
}

fn cached_or_rendered(key: ThumbnailKey, name: &LookName, looks: &Looks) -> Result<DynamicImage> {
    let path = cache_folder()?.join(format!("{key:016x}.png"));
    image::open(&path).or_else(|_| render(name, looks, &path))
}

fn render(name: &LookName, looks: &Looks, cache_path: &Path) -> Result<DynamicImage> {
    let scratch = Scratch::in_temporary_folder()?;
    // The renderer stops if this pipe closes, so the writer is kept until the function returns.
    let (input, _writer) = io::pipe()?;
    let out = scratch.path().join("look.png");
    render_child::run(&looks.values(name)?, &out, &RENDER_OPTIONS.map(String::from), input, |_| {})?;
    let picture = image::open(out)?.resize_exact(SIZE.x, SIZE.y, image::imageops::Triangle);
    // The thumbnail can be shown even if it cannot be cached.
    write_atomically(cache_path, &png_bytes(&picture)?).ok();
    Ok(picture)
}

/// It passes over any file that it cannot delete, since thumbnails can be made all the same.
fn delete_old_files(folder: &Path) {
    let Ok(files) = fs::read_dir(folder) else { return };
    for file in files.flatten() {
        let Ok(modified) = file.metadata().and_then(|metadata| metadata.modified()) else { continue };
        if modified.elapsed().is_ok_and(|age| age > FILE_LIFETIME) {
            fs::remove_file(file.path()).ok();
        }
    }
}

fn cache_folder() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("there is no folder for a cache")?.join("matrix-rain").join("thumbnails"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thumbnail_is_kept_for_a_week() -> Result<()> {
        let folder = tempfile::tempdir()?;
        for days in [6, 8] {
            let made = std::time::SystemTime::now() - Duration::from_hours(24 * days);
            fs::File::create(folder.path().join(days.to_string()))?.set_modified(made)?;
        }
        delete_old_files(folder.path());
        assert!(folder.path().join("6").exists() && !folder.path().join("8").exists());
        Ok(())
    }

    #[test]
    fn each_preset_has_a_built_in_picture() {
        let sheet = image::load_from_memory(PRESET_SHEET).unwrap();
        assert_eq!((sheet.width(), sheet.height()), (SIZE.x, SIZE.y * Preset::ALL.len() as u32));
    }
}
