//! Keeps [`Settings`] and [`Content`] up to date with the [`Layers`].
//!
//! Settings wait for the fonts, text and picture that they name, so that a look changes all at once.

use std::sync::Arc;

use bevy::{prelude::*, window::RequestRedraw};

use super::{
    ControlSystems,
    notice::Notice,
    pending_sets::{self, PendingSet},
    problems::Problems,
    repeated_settings,
};
use crate::{
    config::layers::Layers,
    content::{
        Content,
        loader::{LoadJob, Loader, Remark, Wish},
    },
    settings::{Settings, stamps::Stamp},
    writing::message_cycle::PipedLine,
};

pub(super) fn plugin(app: &mut App) {
    let is_due = |layers: Res<Layers>, loading: Res<Loading>, loader: Res<Loader>| {
        layers.is_changed() || loading.is_changed() || loader.has_finished_job()
    };
    app.init_resource::<Loading>()
        .init_resource::<pending_sets::PendingSets>()
        .init_resource::<Problems>()
        .init_resource::<repeated_settings::LastStampActedOn>()
        .add_systems(Update, apply_layers_to_settings.run_if(is_due).in_set(ControlSystems::Resolve));
}

/// Runs the loader's jobs: on other threads, or at once on this thread in an app that has no others.
#[derive(Resource, Clone)]
pub struct Workers(pub Arc<dyn Fn(LoadJob) + Send + Sync>);

#[derive(Resource, Default)]
pub struct Loading {
    /// The newest line from a pipe. It is shown once its glyphs have loaded.
    pub(super) piped_line: Option<String>,
    /// Whether any font, text or picture that the layers name is still loading.
    pub is_loading: bool,
    last_wish: Option<LastWish>,
    /// The warnings about the settings in force. The user has been told of each.
    warnings: Vec<Remark>,
}

/// What the layers last wished for.
struct LastWish {
    wish: Wish,
    /// The layers' latest stamp at the time when they first wished for this picture.
    picture_since: Stamp,
}

impl Loading {
    /// What has to be loaded to show these layers, with the piped line.
    pub(super) fn wish_of(&self, layers: &Layers) -> Wish {
        Wish::new(&layers.resolve(), |setting| layers.stamp_of(setting), self.piped_line.as_deref())
    }

    /// Records the layers' wish, and returns whether the settings should wait for its picture. They wait only
    /// until the next change, so that a slow picture holds up nothing but the change that named it.
    fn awaits_picture(&mut self, wish: &Wish, latest: Stamp) -> bool {
        let picture_since = match &self.last_wish {
            Some(last) if last.wish.has_same_picture(wish) => last.picture_since,
            _ => latest,
        };
        self.last_wish = Some(LastWish { wish: wish.clone(), picture_since });
        picture_since == latest
    }
}

fn apply_layers_to_settings(world: &mut World) {
    // If the workers run jobs at once, another pass shows their results in this same frame.
    loop {
        world.resource_mut::<Loader>().collect();
        let carried_out = pending_sets::carry_out_those_ready(world);
        let wish = world.resource::<Loading>().wish_of(world.resource());
        let new_warnings = show_if_ready(&wish, world);
        for set in carried_out {
            let warnings = warnings_for(&set, &new_warnings, world);
            set.answer(Ok(warnings), world);
        }
        start_jobs(wish, world);
        if !world.resource::<Loader>().has_finished_job() {
            break;
        }
    }
    super::problems::update(world);
}

/// The warnings to answer a pending set with: those that are new, and those about a setting that it decided.
fn warnings_for(set: &PendingSet, new_warnings: &[Remark], world: &World) -> Vec<String> {
    let layers = world.resource::<Layers>();
    let mut texts = Vec::new();
    for warning in &world.resource::<Loading>().warnings {
        if new_warnings.contains(warning) || set.decided(warning.setting, layers) {
            texts.push(warning.text.clone());
        }
    }
    texts
}

/// Starts loading what the pending sets need, and then what the layers need.
fn start_jobs(layers_wish: Wish, world: &mut World) {
    let mut wishes = pending_sets::wishes(world);
    wishes.push(layers_wish);
    let jobs = world.resource_mut::<Loader>().pursue(&wishes);
    for job in jobs {
        let Workers(run) = world.resource::<Workers>();
        run(job);
    }
}

/// Puts the layers' settings in force, unless they must wait for a load. Returns the warnings that are new.
fn show_if_ready(wish: &Wish, world: &mut World) -> Vec<Remark> {
    let latest = world.resource::<Layers>().latest_stamp();
    let loader = world.resource::<Loader>();
    let has_lettering = loader.has_lettering(wish);
    let has_picture = loader.has_picture(wish);
    // Marking `Loading` as changed would make `apply_layers_to_settings` run again in every frame.
    let mut loading = world.resource_mut::<Loading>();
    let loading = loading.bypass_change_detection();
    loading.is_loading = !(has_lettering && has_picture);
    let awaits_picture = loading.awaits_picture(wish, latest);
    if !has_lettering || (awaits_picture && !has_picture) {
        return Vec::new();
    }
    let piped_line = PipedLine(loading.piped_line.clone());

    let wanted = world.resource::<Layers>().resolve();
    let settings = world.resource_scope(|world, mut loader: Mut<Loader>| {
        loader.put_in_force(wish, wanted, world.resource_mut::<Content>())
    });
    let warnings = world.resource::<Loader>().warnings(&settings);
    repeated_settings::follow(&settings, world);
    world.resource_mut::<Settings>().set_if_neq(settings);
    world.resource_mut::<PipedLine>().set_if_neq(piped_line);
    world.write_message(RequestRedraw);
    announce(warnings, world)
}

/// Records the current warnings. Tells the user of those that are new, and returns them.
fn announce(warnings: Vec<Remark>, world: &mut World) -> Vec<Remark> {
    let mut loading = world.resource_mut::<Loading>();
    let old = std::mem::replace(&mut loading.bypass_change_detection().warnings, warnings.clone());
    let new: Vec<Remark> = warnings.into_iter().filter(|warning| !old.contains(warning)).collect();
    world.write_message_batch(new.iter().map(|warning| Notice::problem(&warning.text)));
    new
}
