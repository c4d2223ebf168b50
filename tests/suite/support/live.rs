//! The real plugins that take changes, with no display and no threads. Loads end when a test lets them.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use bevy::{prelude::*, window::RequestRedraw};
use image::{Rgba, RgbaImage};
use matrix_rain::internals::{
    Change, Content, Decoded, DiskFiles, Files, Layers, LoadJob, Loader, Notice, Outcome, Overtaken,
    Problems, RainClock, RainPlugin, Request, Settings, ShowFadeTimes, Waker, WallClock, WindowPlan, Wish,
    Workers, control_plugin, pending_sets, writing_plugin,
};

use super::{Home, edited, words};

pub const FILE: &str = "settings.toml";

pub struct Live {
    pub app: App,
    jobs: Arc<Mutex<Vec<LoadJob>>>,
}

/// What a `set` has been told so far.
#[derive(Clone, Default)]
pub struct Reply(Arc<Mutex<Option<Outcome>>>);

impl Reply {
    pub fn get(&self) -> Option<Outcome> {
        self.0.lock().unwrap().clone()
    }
}

/// Any file is a picture, one pixel high and as wide as the file is long.
struct LengthAsPicture;

impl Files for LengthAsPicture {
    fn read(&self, name: &str, limit: u64) -> anyhow::Result<Vec<u8>> {
        DiskFiles::InProcess.read(name, limit)
    }

    fn is_file(&self, font: &str) -> bool {
        DiskFiles::InProcess.is_file(font)
    }

    fn has_installed_fonts(&self) -> bool {
        true
    }

    fn decode_picture(&self, bytes: &[u8], _: &Overtaken) -> anyhow::Result<Decoded> {
        Ok(Decoded { image: RgbaImage::from_pixel(bytes.len() as u32, 1, Rgba([200; 4])), warning: None })
    }
}

impl Live {
    /// As a wallpaper starts with these flags and the home's settings file.
    pub fn new(home: &Home, flags: &str) -> Self {
        Self::with(home, flags, |_| {})
    }

    pub fn with(home: &Home, flags: &str, add_plugins: impl FnOnce(&mut App)) -> Self {
        let mut layers = Layers::new(Some(home.path(FILE)), edited(Layers::default(), flags).edits);
        // A mistake is reported as a problem.
        layers.reload().ok();
        let (wanted, mut loader) = (layers.resolve(), Loader::new(Arc::new(LengthAsPicture)));
        let content = loader.load_now(&Wish::new(&wanted, |setting| layers.stamp_of(setting), None), &wanted);

        let (mut app, jobs) = (App::new(), Arc::<Mutex<Vec<LoadJob>>>::default());
        let queue = jobs.clone();
        app.insert_resource(loader.as_shown(wanted))
            .insert_resource(loader)
            .insert_resource(content)
            .insert_resource(layers)
            .insert_resource(Waker::new(|| {}))
            .insert_resource(WindowPlan::new(true, None))
            .insert_resource(WallClock::default())
            .init_resource::<Time>()
            .init_resource::<ShowFadeTimes>()
            .add_message::<RequestRedraw>()
            .add_plugins((RainPlugin, writing_plugin, control_plugin))
            .insert_resource(Workers(Arc::new(move |job| queue.lock().unwrap().push(job))));
        add_plugins(&mut app);
        app.finish();
        app.cleanup();
        app.update();
        Self { app, jobs }
    }

    /// Like a script's `set`, from `name=value` words. It does not wait.
    pub fn begin_set(&mut self, line: &str) -> Reply {
        let pair =
            |word: String| word.split_once('=').map(|(name, value)| (name.into(), value.into())).unwrap();
        let reply = Reply::default();
        let slot = reply.0.clone();
        pending_sets::add(words(line).map(pair).collect(), self.app.world_mut(), move |outcome, _| {
            *slot.lock().unwrap() = Some(outcome);
        });
        self.app.update();
        reply
    }

    pub fn set(&mut self, line: &str) -> Outcome {
        let reply = self.begin_set(line);
        self.settle();
        reply.get().unwrap()
    }

    /// Like a key, the panel or the file's watcher. It does not wait.
    pub fn begin(&mut self, change: Change) {
        self.app.world_mut().write_message(Request::Change(change));
        self.app.update();
    }

    pub fn change(&mut self, change: Change) {
        self.begin(change);
        self.settle();
    }

    pub fn loads_under_way(&self) -> usize {
        self.jobs.lock().unwrap().len()
    }

    /// Lets one of the loads that are under way end, if there is any.
    pub fn finish_load(&mut self, index: usize) {
        if let Some(index) = index.checked_rem(self.loads_under_way()) {
            let job = self.jobs.lock().unwrap().remove(index);
            job();
        }
        self.app.update();
    }

    pub fn settle(&mut self) {
        while self.loads_under_way() > 0 {
            self.finish_load(0);
        }
    }

    pub fn wait(&mut self, seconds: u64) {
        self.app.world_mut().resource_mut::<RainClock>().elapsed += Duration::from_secs(seconds);
        self.app.update();
    }

    pub fn settings(&self) -> &Settings {
        self.app.world().resource()
    }

    /// The length of the file that the picture on show was read from.
    pub fn picture(&self) -> Option<usize> {
        let picture = self.app.world().resource::<Content>().picture.as_ref()?;
        Some((picture.shape.x / picture.shape.y).round() as usize)
    }

    pub fn title(&self) -> String {
        let world = self.app.world();
        let lines = world.resource::<WallClock>().title_lines(self.settings(), world.resource());
        lines.into_iter().map(|(line, _)| line).collect::<Vec<_>>().join("\n")
    }

    pub fn problems(&self) -> String {
        self.app.world().resource::<Problems>().0.join("\n")
    }

    pub fn notices(&mut self) -> String {
        let mut notices = self.app.world_mut().resource_mut::<Messages<Notice>>();
        notices.drain().map(|notice| notice.text).collect::<Vec<_>>().join("\n")
    }
}
