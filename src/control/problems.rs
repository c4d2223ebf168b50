//! What is wrong for as long as it is wrong: for `status`, the tray and the panel.

use bevy::prelude::*;

use super::notice::Notice;
use crate::{config::layers::Layers, content::loader::Loader};

/// Mistakes in the settings file and in the look, and then whatever they name that cannot be used.
#[derive(Resource, Default, PartialEq)]
pub struct Problems(pub Vec<String>);

impl Problems {
    pub fn of(layers: &Layers, loader: &Loader) -> Self {
        let failures = loader.failures().map(|failure| failure.text.clone());
        Self(layers.mistakes().into_iter().chain(failures).collect())
    }
}

/// Also tells the user of each new one.
pub(super) fn update(world: &mut World) {
    let (now, old) = (Problems::of(world.resource(), world.resource()), world.resource::<Problems>());
    let new: Vec<_> = now.0.iter().filter(|problem| !old.0.contains(problem)).map(Notice::problem).collect();
    world.write_message_batch(new);
    world.resource_mut::<Problems>().set_if_neq(now);
}
