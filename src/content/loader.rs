//! The one way in which fonts, text and pictures are loaded.
//!
//! It is told what is wished for, and hands out jobs. It starts no thread itself, so its owner may run them on
//! another or at once.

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

/// All that some settings need to have loaded.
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
    pub fn of(settings: &Settings) -> Self {
        Self::new(settings, |_| Stamp::default(), None)
    }

    /// `last_asked` tells when a setting was last asked for. `piped` is a line that takes the message's place.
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

/// Pictures have a lane of their own, so that a slow one holds up no text.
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

    /// Loads on this thread. Whatever cannot be used is left out, and is among the [`Self::failures`].
    pub fn load_now(&mut self, wish: &Wish, settings: &Settings) -> Content {
        self.run_jobs_for(wish);
        let glyphs = self.show(wish).expect("a new loader has no job under way");
        Content { glyphs, picture: self.picture_for(settings) }
    }

    /// The same, but it fails if anything cannot be used.
    pub fn load_all(&mut self, settings: &Settings) -> Result<Content> {
        let content = self.load_now(&Wish::of(settings), settings);
        match self.failures().next() {
            Some(failure) => bail!("{}", failure.text),
            None => Ok(content),
        }
    }

    /// Pursues one wish on this thread.
    pub fn run_jobs_for(&mut self, wish: &Wish) {
        for job in self.pursue(std::slice::from_ref(wish)) {
            job();
        }
        self.collect();
    }

    /// Shows in `content` as much of the wish as is ready. Returns the `wanted` settings as they can be shown.
    pub fn put_in_force(&mut self, wish: &Wish, wanted: Settings, mut content: Mut<Content>) -> Settings {
        if let Some(glyphs) = self.show(wish) {
            content.glyphs = glyphs;
        }
        let picture = self.picture_for(&wanted);
        if content.picture.as_ref().map(Arc::as_ptr) != picture.as_ref().map(Arc::as_ptr) {
            content.picture = picture;
        }
        self.as_shown(wanted)
    }

    /// Works towards these wishes, the most urgent first, and drops all else that is not shown.
    #[must_use = "the jobs must be run"]
    pub fn pursue(&mut self, wishes: &[Wish]) -> Vec<LoadJob> {
        let lettering: Vec<_> = wishes.iter().map(|wish| &wish.lettering).collect();
        let pictures: Vec<_> = wishes.iter().map(|wish| &wish.picture).collect();
        let jobs = [
            self.lettering
                .pursue(&lettering, |wish, shown| lettering::prepare(wish, shown, self.files.clone())),
            self.picture.pursue(&pictures, |wish, _| {
                let (path, files) = (wish.path.clone(), self.files.clone());
                move |overtaken: &Overtaken| load_picture(&path, &*files, overtaken)
            }),
        ];
        jobs.into_iter().flatten().collect()
    }

    /// Whether a job has ended since the last [`Self::collect`].
    pub fn has_news(&self) -> bool {
        self.lettering.has_news() || self.picture.has_news()
    }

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

    /// What has failed so far, of all that this wish needs.
    pub fn failures_of(&self, wish: &Wish) -> impl Iterator<Item = &Remark> {
        let lettering = self.lettering.get(&wish.lettering).map(|loaded| &loaded.failures);
        let picture = self.picture.get(&wish.picture).map(|loaded| &loaded.failures);
        lettering.into_iter().chain(picture).flatten()
    }

    /// Shows as much of the wish as is ready. Returns the glyphs if they are new.
    fn show(&mut self, wish: &Wish) -> Option<Glyphs> {
        self.picture.show(&wish.picture);
        let is_new = self.lettering.show(&wish.lettering);
        self.lettering.shown().filter(|_| is_new).map(|(_, loaded)| loaded.value.clone())
    }

    /// The picture that is shown, cut out for these settings' background.
    fn picture_for(&self, settings: &Settings) -> Option<Arc<Picture>> {
        let (_, loaded) = self.picture.shown()?;
        Some(loaded.value.as_ref()?.on(settings.background))
    }

    /// The `wanted` settings, except that they name only what is shown.
    pub fn as_shown(&self, mut wanted: Settings) -> Settings {
        if let Some((wish, _)) = self.picture.shown() {
            wanted.picture.clone_from(&wish.path);
        }
        for failure in self.failures() {
            failure.setting.reset(&mut wanted);
        }
        wanted
    }

    /// Of what is shown.
    pub fn failures(&self) -> impl Iterator<Item = &Remark> {
        let lettering = self.lettering.shown().map(|(_, loaded)| &loaded.failures);
        let picture = self.picture.shown().map(|(_, loaded)| &loaded.failures);
        lettering.into_iter().chain(picture).flatten()
    }

    /// What the user should know about how these settings are shown, though the rain goes on.
    pub fn warnings(&self, settings: &Settings) -> Vec<Remark> {
        let lettering = self.lettering.shown().map(|(_, loaded)| &loaded.warnings);
        let picture = self.picture.shown().map(|(_, loaded)| &loaded.warnings);
        lettering.into_iter().chain(picture).flatten().cloned().chain(lettering::slips_in(settings)).collect()
    }
}

fn load_picture(path: &str, files: &dyn Files, overtaken: &Overtaken) -> Loaded<Option<PictureCuts>> {
    let mut loaded = Loaded { value: None, failures: Vec::new(), warnings: Vec::new() };
    if path.is_empty() {
        return loaded;
    }
    match PictureCuts::load(path, files, overtaken) {
        Ok((cuts, lacking)) => {
            loaded.value = Some(cuts);
            loaded
                .warnings
                .extend(lacking.map(|lacking| Remark::new("picture", format!("{path}: {lacking}"))));
        }
        Err(cause) => {
            loaded.failures.push(Remark::new("picture", format!("cannot use the picture {path}: {cause:#}")));
        }
    }
    loaded
}
