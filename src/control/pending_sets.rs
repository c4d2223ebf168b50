//! Edits that take effect together, and only once all that they name has loaded: a script's, or a dropped file's.
//!
//! A set keeps its place in time while it waits. If a later change decides one of its settings, it gives way there.

use anyhow::Result;
use bevy::prelude::*;

use super::load::Loading;
use crate::{
    config::layers::Layers,
    content::loader::{Loader, Wish},
    settings::{Setting, stamps::Stamp},
};

/// The warnings about what was set, or why nothing was.
pub type Outcome = Result<Vec<String>, String>;

/// Those that wait, oldest first.
#[derive(Resource, Default)]
pub(super) struct PendingSets(Vec<PendingSet>);

pub(super) struct PendingSet {
    stamp: Stamp,
    values: Vec<(&'static Setting, String)>,
    then: Box<dyn FnOnce(Outcome, &mut World) + Send + Sync>,
}

/// `values` are pairs of a setting's name and its value. `then` is called once they show, or have been refused.
pub fn add(
    values: Vec<(String, String)>,
    world: &mut World,
    then: impl FnOnce(Outcome, &mut World) + Send + Sync + 'static,
) {
    let found = values.into_iter().map(|(name, value)| Ok((Setting::find(&name)?, value)));
    match found.collect::<Result<_>>() {
        Ok(values) => {
            let stamp = world.resource_mut::<Layers>().new_stamp();
            world.resource_mut::<PendingSets>().0.push(PendingSet { stamp, values, then: Box::new(then) });
        }
        Err(error) => then(Err(format!("{error:#}")), world),
    }
}

/// Edits the layers for each set whose files have loaded, and returns those sets. Refuses any that cannot be met.
pub(super) fn carry_out_those_ready(world: &mut World) -> Vec<PendingSet> {
    let mut waiting = std::mem::take(&mut world.resource_mut::<PendingSets>().0);
    let mut carried_out = Vec::new();
    // Each verdict can change what the others need, so the search starts over.
    while let Some((index, verdict)) = next_verdict(&waiting, world) {
        let set = waiting.remove(index);
        match verdict {
            Ok(layers) => {
                *world.resource_mut::<Layers>() = layers;
                carried_out.push(set);
            }
            Err(cause) => set.answer(Err(cause), world),
        }
    }
    world.resource_mut::<PendingSets>().0 = waiting;
    carried_out
}

/// What the waiting sets need, the newest first.
pub(super) fn wishes(world: &World) -> Vec<Wish> {
    let trials =
        world.resource::<PendingSets>().0.iter().rev().filter_map(|set| set.tried_on(world.resource()).ok());
    trials.map(|trial| world.resource::<Loading>().wish_of(&trial)).collect()
}

fn next_verdict(waiting: &[PendingSet], world: &World) -> Option<(usize, Result<Layers, String>)> {
    (0..waiting.len()).rev().find_map(|index| {
        let (set, newer) = (&waiting[index], &waiting[index + 1..]);
        // Otherwise its picture could show for a moment before the newer one.
        let is_about_to_be_overtaken = newer.iter().any(|newer| newer.shares_a_setting_with(set));
        if is_about_to_be_overtaken { None } else { Some((index, set.verdict(world)?)) }
    })
}

impl PendingSet {
    pub(super) fn answer(self, outcome: Outcome, world: &mut World) {
        (self.then)(outcome, world);
    }

    pub(super) fn decided(&self, setting: &Setting, layers: &Layers) -> bool {
        layers.stamp_of(setting) == self.stamp
    }

    /// The layers with its edits, or why it is refused. `None` while it must wait.
    fn verdict(&self, world: &World) -> Option<Result<Layers, String>> {
        let (loading, loader) = (world.resource::<Loading>(), world.resource::<Loader>());
        let trial = match self.tried_on(world.resource()) {
            Ok(trial) => trial,
            Err(error) => return Some(Err(format!("{error:#}"))),
        };
        let wish = loading.wish_of(&trial);
        // A failure of something that it did not name was there already, and is no reason to refuse it.
        if let Some(failure) = loader.failures_of(&wish).find(|failure| self.decided(failure.setting, &trial))
        {
            return Some(Err(failure.text.clone()));
        }
        let has_picture =
            loader.has_picture(&wish) || wish.has_same_picture(&loading.wish_of(world.resource()));
        (loader.has_lettering(&wish) && has_picture).then_some(Ok(trial))
    }

    fn tried_on(&self, layers: &Layers) -> Result<Layers> {
        let mut trial = layers.clone();
        trial.edit_as_of(self.stamp, &self.values)?;
        Ok(trial)
    }

    fn shares_a_setting_with(&self, other: &Self) -> bool {
        self.values.iter().any(|(own, _)| other.values.iter().any(|(setting, _)| setting == own))
    }
}
