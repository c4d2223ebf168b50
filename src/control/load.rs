//! Keeps [`Settings`] and [`Content`] true to the [`Layers`].
//!
//! Settings wait for the fonts, text and picture that they name, so that a look changes all at once.

use std::sync::Arc;

use bevy::{prelude::*, window::RequestRedraw};

use super::{ControlSystems, asked_again, notice::Notice, pending_sets, problems::Problems};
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
        layers.is_changed() || loading.is_changed() || loader.has_news()
    };
    app.init_resource::<Loading>()
        .init_resource::<pending_sets::PendingSets>()
        .init_resource::<Problems>()
        .init_resource::<asked_again::LastAsked>()
        .add_systems(Update, follow_layers.run_if(is_due).in_set(ControlSystems::Resolve));
}

/// Runs the loader's jobs: on other threads, or at once where there are none.
#[derive(Resource, Clone)]
pub struct Workers(pub Arc<dyn Fn(LoadJob) + Send + Sync>);

#[derive(Resource, Default)]
pub struct Loading {
    /// The newest line from a pipe. It is shown once its letters are drawn.
    pub(super) piped_line: Option<String>,
    /// What the layers ask for is not all shown yet.
    pub is_busy: bool,
    /// What the layers last wished for, and the stamp in which its picture was first wished for.
    wish: Option<(Wish, Stamp)>,
    warnings: Vec<Remark>,
}

impl Loading {
    pub(super) fn wish_of(&self, layers: &Layers) -> Wish {
        Wish::new(&layers.resolve(), |setting| layers.stamp_of(setting), self.piped_line.as_deref())
    }

    /// Notes the layers' wish, and returns whether the settings should wait for its picture. They do only until
    /// the next change, so that a slow picture holds up nothing but the change that named it.
    fn awaits_picture(&mut self, wish: &Wish, latest: Stamp) -> bool {
        let earlier = self.wish.take().filter(|(old, _)| old.has_same_picture(wish));
        let since = earlier.map_or(latest, |(_, since)| since);
        self.wish = Some((wish.clone(), since));
        since == latest
    }
}

fn follow_layers(world: &mut World) {
    // Where jobs run at once, their results can be shown in this same frame.
    loop {
        world.resource_mut::<Loader>().collect();
        let carried_out = pending_sets::carry_out_those_ready(world);
        let wish = world.resource::<Loading>().wish_of(world.resource());
        let new_warnings = show_if_ready(&wish, world);
        for set in carried_out {
            let is_news = |warning: &&Remark| {
                new_warnings.contains(warning) || set.decided(warning.setting, world.resource())
            };
            let warnings = world.resource::<Loading>().warnings.iter().filter(is_news);
            let texts = warnings.map(|warning| warning.text.clone()).collect();
            set.answer(Ok(texts), world);
        }

        let mut wishes = pending_sets::wishes(world);
        wishes.push(wish);
        for job in world.resource_mut::<Loader>().pursue(&wishes) {
            (world.resource::<Workers>().0)(job);
        }
        if !world.resource::<Loader>().has_news() {
            break;
        }
    }
    super::problems::update(world);
}

/// Returns the warnings that are new.
fn show_if_ready(wish: &Wish, world: &mut World) -> Vec<Remark> {
    let (loader, latest) = (world.resource::<Loader>(), world.resource::<Layers>().latest_stamp());
    let (has_lettering, has_picture) = (loader.has_lettering(wish), loader.has_picture(wish));
    // Or this would be due again in every frame.
    let mut loading = world.resource_mut::<Loading>();
    let loading = loading.bypass_change_detection();
    loading.is_busy = !(has_lettering && has_picture);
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
    asked_again::follow(&settings, world);
    world.resource_mut::<Settings>().set_if_neq(settings);
    world.resource_mut::<PipedLine>().set_if_neq(piped_line);
    world.write_message(RequestRedraw);
    announce(warnings, world)
}

/// Tells the user of the warnings that are new, and returns those.
fn announce(warnings: Vec<Remark>, world: &mut World) -> Vec<Remark> {
    let mut loading = world.resource_mut::<Loading>();
    let old = std::mem::replace(&mut loading.bypass_change_detection().warnings, warnings.clone());
    let new: Vec<Remark> = warnings.into_iter().filter(|warning| !old.contains(warning)).collect();
    world.write_message_batch(new.iter().map(|warning| Notice::problem(&warning.text)));
    new
}
