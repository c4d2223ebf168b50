//! Keeps [`Settings`] true to its [`Layers`]. Fonts, pictures and letters are loaded in the background, and
//! the settings that name them wait, so that a look changes all at once.

use bevy::prelude::*;

use super::{ControlSystems, Request, background::Background, notice::Notice};
use crate::{
    content::{Content, with_content_of},
    settings::{Settings, change::Change, layers::Layers},
    surface::window::WindowPlan,
    writing::playlist::PipedLine,
};

pub(super) fn plugin(app: &mut App) {
    let is_due = |layers: Res<Layers>, loader: Res<Loader>| layers.is_changed() || loader.has_news;
    app.insert_resource(Loader::new())
        .add_systems(Update, resolve_layers.run_if(is_due).in_set(ControlSystems::Resolve));
}

#[derive(Resource)]
pub struct Loader {
    /// Why the content that [`Layers`] asks for is not in force, if it is not.
    pub error: Option<String>,
    pub is_busy: bool,
    /// A load has ended since the layers were last resolved.
    has_news: bool,
    loaded: ContentKey,
    warnings: Vec<String>,
}

/// The settings that [`Content`] and its warnings depend on.
#[derive(PartialEq)]
struct ContentKey {
    texts: [String; 6],
    is_picture_on_light: bool,
}

impl ContentKey {
    fn of(settings: &Settings) -> Self {
        let Settings { glyphs, font, picture, message, title, countdown, background, .. } = settings;
        let texts = [
            glyphs.to_string(),
            font.clone(),
            picture.clone(),
            message.clone(),
            title.clone(),
            countdown.to_string(),
        ];
        Self { texts, is_picture_on_light: background.is_light() && !picture.is_empty() }
    }
}

struct Loaded {
    content: Content,
    key: ContentKey,
    warnings: Vec<String>,
    error: Option<String>,
}

impl Loader {
    fn new() -> Self {
        let loaded = ContentKey::of(&Settings::default());
        Self { error: None, is_busy: false, has_news: false, loaded, warnings: Vec::new() }
    }

    fn has(&self, settings: &Settings) -> bool {
        self.loaded == ContentKey::of(settings)
    }
}

/// Returns the slow work of bringing a copy of `content` from the `current` settings to the `wanted`.
fn prepare(content: &Content, current: &Settings, wanted: Settings) -> impl FnOnce() -> Loaded + use<> {
    let (mut content, current) = (content.clone(), current.clone());
    move || {
        let (key, error) =
            (ContentKey::of(&wanted), content.update(&wanted).err().map(|error| format!("{error:#}")));
        let usable = if error.is_some() { with_content_of(current, wanted) } else { wanted };
        content.prepare_letters(&usable);
        Loaded { warnings: content.warnings(&usable), content, key, error }
    }
}

impl Loaded {
    /// Returns the warnings that are new.
    fn put_in_force(self, world: &mut World) -> Vec<String> {
        let Self { content, key, warnings, error } = self;
        let mut loader = world.resource_mut::<Loader>();
        let new: Vec<_> =
            warnings.iter().filter(|warning| !loader.warnings.contains(warning)).cloned().collect();
        let new_error = error.clone().filter(|_| error != loader.error);
        (loader.loaded, loader.warnings, loader.error, loader.has_news) = (key, warnings, error, true);
        world.write_message_batch(new.iter().chain(&new_error).map(Notice::problem));
        world.insert_resource(content);
        new
    }
}

/// Tries the changes on a copy and loads what they name, and requests them only if all that works.
/// `then` is given the new warnings, or the error.
pub fn request_if_usable(
    changes: Vec<Change>,
    world: &mut World,
    then: impl FnOnce(Result<Vec<String>, String>, &mut World) + Send + 'static,
) {
    let mut trial = world.resource::<Layers>().clone();
    let before = trial.resolve();
    if let Err(error) = changes.iter().try_for_each(|change| trial.apply(change).map(drop)) {
        return then(Err(format!("{error:#}")), world);
    }
    let (wanted, requests) = (trial.resolve(), changes.into_iter().map(Request::Change));
    if world.resource::<Loader>().has(&wanted) {
        world.write_message_batch(requests);
        return then(Ok(Vec::new()), world);
    }
    // Otherwise any error was there already, and does not keep these changes from taking effect.
    let names_content = with_content_of(before, wanted.clone()) != wanted;
    let work = prepare(world.resource(), world.resource(), wanted);
    world.resource::<Background>().run(work, move |loaded, world| {
        match loaded.error.clone().filter(|_| names_content) {
            Some(error) => then(Err(error), world),
            None => {
                world.write_message_batch(requests);
                then(Ok(loaded.put_in_force(world)), world);
            }
        }
    });
}

/// Shows a line from a pipe, once its letters are drawn.
pub(super) fn spell(
    In(line): In<String>,
    content: Res<Content>,
    settings: Res<Settings>,
    background: Res<Background>,
) {
    let (mut copy, edition) = (content.clone(), content.glyphs.edition);
    let wanted = Settings { message: line.clone(), ..settings.clone() };
    let work = move || {
        copy.prepare_letters(&wanted);
        (copy.glyphs.left_out(&line, ""), copy.glyphs, line)
    };
    background.run(work, move |(warning, glyphs, line), world| {
        let mut content = world.resource_mut::<Content>();
        // A new font may have come meanwhile.
        if content.glyphs.edition == edition {
            content.glyphs = glyphs;
        }
        world.write_message_batch(warning.map(Notice::problem));
        world.insert_resource(PipedLine(Some(line)));
    });
}

fn resolve_layers(
    layers: Res<Layers>,
    mut settings: ResMut<Settings>,
    mut loader: ResMut<Loader>,
    content: Res<Content>,
    background: Res<Background>,
    plan: Option<ResMut<WindowPlan>>,
) {
    let mut wanted = layers.resolve();
    let (is_loaded, has_news) = (loader.has(&wanted), std::mem::take(&mut loader.has_news));
    // A file that was missing may be there by now.
    if !loader.is_busy && (!is_loaded || (loader.error.is_some() && !has_news)) {
        loader.is_busy = true;
        background.run(prepare(&content, &settings, wanted.clone()), finish_loading);
    }
    if !is_loaded {
        return;
    }
    if loader.error.is_some() {
        // The content stays as it was, and everything else still applies.
        wanted = with_content_of(settings.clone(), wanted);
    }
    // Only a change of the setting counts, so that it does not undo Alt+Enter.
    if let Some(mut plan) = plan.filter(|_| wanted.windowed != settings.windowed) {
        plan.is_windowed = wanted.windowed;
    }
    settings.set_if_neq(wanted);
}

fn finish_loading(loaded: Loaded, world: &mut World) {
    let mut loader = world.resource_mut::<Loader>();
    (loader.is_busy, loader.has_news) = (false, true);
    if loaded.key == ContentKey::of(&world.resource::<Layers>().resolve()) {
        loaded.put_in_force(world);
    }
}
