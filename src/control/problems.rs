//! The list of current problems, for `status`, the tray and the panel. Each stays listed until it is fixed.

use bevy::prelude::*;

use super::notice::Notice;
use crate::{config::layers::Layers, content::loader::Loader};

/// Mistakes in the settings file and in the look, followed by the fonts, text and pictures that
/// failed to load.
#[derive(Resource, Default, PartialEq)]
pub struct Problems(pub Vec<String>);

impl Problems {
    pub fn of(layers: &Layers, loader: &Loader) -> Self {
        let failures = loader.failures().map(|failure| failure.text.clone());
        Self(layers.mistakes().into_iter().chain(failures).collect())
    }
}

/// Brings the list up to date, and tells the user of each new problem.
pub(super) fn update(world: &mut World) {
    let current = Problems::of(world.resource(), world.resource());
    let known = world.resource::<Problems>();
    let new_problems = current.0.iter().filter(|problem| !known.0.contains(problem));
    let notices: Vec<Notice> = new_problems.map(Notice::problem).collect();
    world.write_message_batch(notices);
    world.resource_mut::<Problems>().set_if_neq(current);
}
