//! The one way in which fonts, text and pictures are loaded.
//!
//! The [`Loader`] is given a [`Wish`] and hands out jobs. It starts no thread itself, so its owner may run
//! the jobs on another thread or at once.

use std::sync::Arc;

use anyhow::{Result, bail};
use bevy::prelude::{Mut, Resource};

pub use super::lane::{LoadJob, Overtaken, Remark};
use super::{
    Content, Glyphs,
    files::Files,
    lane::{Lane, Loaded},
    lettering::{self, LetteringWish},
    picture::{Picture, PictureCuts},
};
use crate::settings::{Setting, Settings, stamps::Stamp};

/// Everything that must be loaded before some settings can be shown.
#[derive(Clone, PartialEq)]
pub struct Wish {
    lettering: LetteringWish,
    picture: PictureWish,
}

/// A file that is asked for again may have changed, so its stamp is part of the wish.
#[derive(Clone, PartialEq)]
struct PictureWish {
    path: String,
    stamp: Stamp,
}

impl Wish {
    /// The wish for `settings` alone, with default stamps and no piped line.
    pub fn of(settings: &Settings) -> Self {
        Self::new(settings, |_| Stamp::default(), None)
    }

    /// `last_asked` gives a setting's stamp. `piped` is a line from a pipe, which replaces the message.
    pub fn new(settings: &Settings, last_asked: impl Fn(&Setting) -> Stamp, piped: Option<&str>) -> Self {
        let stamp_of = |field, path: &str| match path {
            "" => Stamp::default(),
            _ => last_asked(Setting::named(field)),
        };
        Self {
            lettering: LetteringWish {
                glyphs: settings.glyphs.clone(),
                font: settings.font.clone(),
                font_stamp: stamp_of("font", &settings.font),
                title: settings.title.clone(),
                message: piped.unwrap_or(&settings.message).into(),
            },
            picture: PictureWish {
                path: settings.picture.clone(),
                stamp: stamp_of("picture", &settings.picture),
            },
        }
    }

    pub fn has_same_picture(&self, other: &Self) -> bool {
        self.picture == other.picture
    }
}

/// Loads what is wished for. Pictures have a lane of their own, so that a slow picture does not delay text.
#[derive(Resource)]
pub struct Loader {
    lettering: Lane<LetteringWish, Glyphs>,
    picture: Lane<PictureWish, Option<PictureCuts>>,
    pub files: Arc<dyn Files>,
}

impl Loader {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self { lettering: Lane::new(), picture: Lane::new(), files }
    }

    /// Loads on this thread. Whatever cannot be used is left out, and is listed by [`Self::failures`].
    pub fn load_now(&mut self, wish: &Wish, settings: &Settings) -> Content {
        self.run_jobs_for(wish);
        let glyphs = self.show(wish).expect("a new loader has no job under way");
        Content { glyphs, picture: self.picture_for(settings) }
    }

    /// Like [`Self::load_now`], but fails if anything cannot be used.
    pub fn load_all(&mut self, settings: &Settings) -> Result<Content> {
        let content = self.load_now(&Wish::of(settings), settings);
        match self.failures().next() {
            Some(failure) => bail!("{}", failure.text),
            None => Ok(content),
        }
    }

    /// Runs the jobs for `wish` on this thread, and collects their results.
    pub fn run_jobs_for(&mut self, wish: &Wish) {
        for job in self.pursue(std::slice::from_ref(wish)) {
            job();
        }
        self.collect();
    }

    /// Puts the ready parts of `wish` into `content`. Returns `wanted`, adjusted by [`Self::as_shown`].
    pub fn put_in_force(&mut self, wish: &Wish, wanted: Settings, mut content: Mut<Content>) -> Settings {
        if let Some(glyphs) = self.show(wish) {
            content.glyphs = glyphs;
        }
        let picture = self.picture_for(&wanted);
        // Writing the same picture again would mark `Content` as changed.
        if content.picture.as_ref().map(Arc::as_ptr) != picture.as_ref().map(Arc::as_ptr) {
            content.picture = picture;
        }
        self.as_shown(wanted)
    }

    /// Returns the next jobs for `wishes`, which are listed most urgent first. Drops whatever is neither
    /// wished for nor shown.
    #[must_use = "the jobs must be run"]
    pub fn pursue(&mut self, wishes: &[Wish]) -> Vec<LoadJob> {
        let lettering: Vec<_> = wishes.iter().map(|wish| &wish.lettering).collect();
        let pictures: Vec<_> = wishes.iter().map(|wish| &wish.picture).collect();
        let lettering_job = self
            .lettering
            .pursue(&lettering, |wish, shown| lettering::prepare(wish, shown, self.files.clone()));
        let picture_job = self.picture.pursue(&pictures, |wish, _| {
            let path = wish.path.clone();
            let files = self.files.clone();
            move |overtaken: &Overtaken| load_picture(&path, &*files, overtaken)
        });
        lettering_job.into_iter().chain(picture_job).collect()
    }

    /// Whether a job has ended since the last [`Self::collect`].
    pub fn has_finished_job(&self) -> bool {
        self.lettering.has_finished_job() || self.picture.has_finished_job()
    }

    /// Receives the results of the jobs that have ended.
    pub fn collect(&mut self) {
        self.lettering.collect();
        self.picture.collect();
    }

    /// Makes the next [`Self::pursue`] try again whatever is shown with a failure.
    pub fn retry_failures(&mut self) {
        self.lettering.retry_failure();
        self.picture.retry_failure();
    }

    pub fn has_lettering(&self, wish: &Wish) -> bool {
        self.lettering.get(&wish.lettering).is_some()
    }

    pub fn has_picture(&self, wish: &Wish) -> bool {
        self.picture.get(&wish.picture).is_some()
    }

    /// The failures in those parts of `wish` that have finished loading.
    pub fn failures_of(&self, wish: &Wish) -> impl Iterator<Item = &Remark> {
        let lettering = self.lettering.get(&wish.lettering).map(|loaded| &loaded.failures);
        let picture = self.picture.get(&wish.picture).map(|loaded| &loaded.failures);
        lettering.into_iter().chain(picture).flatten()
    }

    /// Shows as much of the wish as is ready. Returns the glyphs if they are new.
    fn show(&mut self, wish: &Wish) -> Option<Glyphs> {
        self.picture.show(&wish.picture);
        if !self.lettering.show(&wish.lettering) {
            return None;
        }
        self.lettering.shown().map(|shown| shown.loaded.value.clone())
    }

    /// The picture that is shown, cut out for these settings' background.
    fn picture_for(&self, settings: &Settings) -> Option<Arc<Picture>> {
        let cuts = self.picture.shown()?.loaded.value.as_ref()?;
        Some(cuts.for_background(settings.background))
    }

    /// Returns `wanted` with the path of the picture that is shown, and with each failed setting at its default.
    pub fn as_shown(&self, mut wanted: Settings) -> Settings {
        if let Some(shown) = self.picture.shown() {
            wanted.picture.clone_from(&shown.wish.path);
        }
        for failure in self.failures() {
            failure.setting.reset(&mut wanted);
        }
        wanted
    }

    /// The failures in the lettering and the picture that are shown.
    pub fn failures(&self) -> impl Iterator<Item = &Remark> {
        let lettering = self.lettering.shown().map(|shown| &shown.loaded.failures);
        let picture = self.picture.shown().map(|shown| &shown.loaded.failures);
        lettering.into_iter().chain(picture).flatten()
    }

    /// Problems that do not stop the rain: warnings about the shown content, and likely mistakes in `settings`.
    pub fn warnings(&self, settings: &Settings) -> Vec<Remark> {
        let lettering = self.lettering.shown().map(|shown| &shown.loaded.warnings);
        let picture = self.picture.shown().map(|shown| &shown.loaded.warnings);
        let from_loading = lettering.into_iter().chain(picture).flatten().cloned();
        from_loading.chain(lettering::likely_mistakes(settings)).collect()
    }
}

fn load_picture(path: &str, files: &dyn Files, overtaken: &Overtaken) -> Loaded<Option<PictureCuts>> {
    let mut loaded = Loaded { value: None, failures: Vec::new(), warnings: Vec::new() };
    if path.is_empty() {
        return loaded;
    }
    match PictureCuts::load(path, files, overtaken) {
        Ok((cuts, warning)) => {
            loaded.value = Some(cuts);
            if let Some(warning) = warning {
                loaded.warnings.push(Remark::new("picture", format!("{path}: {warning}")));
            }
        }
        Err(cause) => {
            loaded.failures.push(Remark::new("picture", format!("cannot use the picture {path}: {cause:#}")));
        }
    }
    loaded
}
