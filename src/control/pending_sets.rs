//! A pending set is a group of edits, from a script's `set` or a dropped file. They take effect together, and
//! only once every font, text and picture that they name has loaded.
//!
//! A set gets its stamp when it arrives.
//! If a later change decides one of its settings meanwhile, that change wins.

use anyhow::Result;
use bevy::prelude::*;

use super::load::Loading;
use crate::{
    config::layers::Layers,
    content::loader::{Loader, Wish},
    settings::{Setting, stamps::Stamp},
};

/// The warnings about a set that was carried out, or the reason why it was refused.
pub type Outcome = Result<Vec<String>, String>;

/// The sets that are waiting, oldest first.
#[derive(Resource, Default)]
pub(super) struct PendingSets(Vec<PendingSet>);

pub(super) struct PendingSet {
    stamp: Stamp,
    values: Vec<(&'static Setting, String)>,
    on_outcome: Box<dyn FnOnce(Outcome, &mut World) + Send + Sync>,
}

/// Adds a pending set. `values` are pairs of a setting's name and its value. `on_outcome` is called once they
/// are in force, or have been refused.
pub fn add(
    values: Vec<(String, String)>,
    world: &mut World,
    on_outcome: impl FnOnce(Outcome, &mut World) + Send + Sync + 'static,
) {
    let found = values.into_iter().map(|(name, value)| Ok((Setting::find(&name)?, value)));
    match found.collect::<Result<_>>() {
        Ok(values) => {
            let stamp = world.resource_mut::<Layers>().new_stamp();
            let set = PendingSet { stamp, values, on_outcome: Box::new(on_outcome) };
            world.resource_mut::<PendingSets>().0.push(set);
        }
        Err(error) => on_outcome(Err(format!("{error:#}")), world),
    }
}

/// Edits the layers for each set whose files have loaded, and returns those sets for the caller to answer.
/// A set with a bad value, or a file that failed to load, is refused here.
pub(super) fn carry_out_those_ready(world: &mut World) -> Vec<PendingSet> {
    let mut waiting = std::mem::take(&mut world.resource_mut::<PendingSets>().0);
    let mut carried_out = Vec::new();
    // Each verdict can change what the other sets need, so the search starts over after it.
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

/// What each waiting set needs to have loaded, newest set first.
pub(super) fn wishes(world: &World) -> Vec<Wish> {
    let mut wishes = Vec::new();
    for set in world.resource::<PendingSets>().0.iter().rev() {
        if let Ok(edited) = set.applied_to(world.resource::<Layers>()) {
            wishes.push(world.resource::<Loading>().wish_of(&edited));
        }
    }
    wishes
}

/// Finds the newest set that need not wait any longer, and returns its index and its verdict.
fn next_verdict(waiting: &[PendingSet], world: &World) -> Option<(usize, Result<Layers, String>)> {
    for (index, set) in waiting.iter().enumerate().rev() {
        // A set waits for newer sets of the same setting, or its picture could show for a
        // moment before theirs.
        let newer_sets = &waiting[index + 1..];
        if newer_sets.iter().any(|newer| newer.shares_a_setting_with(set)) {
            continue;
        }
        if let Some(verdict) = set.verdict(world) {
            return Some((index, verdict));
        }
    }
    None
}

impl PendingSet {
    pub(super) fn answer(self, outcome: Outcome, world: &mut World) {
        (self.on_outcome)(outcome, world);
    }

    /// Whether this set is the last change that decided `setting` in these layers.
    pub(super) fn decided(&self, setting: &Setting, layers: &Layers) -> bool {
        layers.stamp_of(setting) == self.stamp
    }

    /// The layers with this set's edits, or the reason to refuse the set.
    /// `None` while it must wait for a load.
    fn verdict(&self, world: &World) -> Option<Result<Layers, String>> {
        let layers = world.resource::<Layers>();
        let loading = world.resource::<Loading>();
        let loader = world.resource::<Loader>();
        let edited = match self.applied_to(layers) {
            Ok(edited) => edited,
            Err(error) => return Some(Err(format!("{error:#}"))),
        };
        let wish = loading.wish_of(&edited);
        // A failure in a setting that this set did not decide was there already, and is no
        // reason to refuse the set.
        let own_failure = loader.failures_of(&wish).find(|failure| self.decided(failure.setting, &edited));
        if let Some(failure) = own_failure {
            return Some(Err(failure.text.clone()));
        }
        // A set that leaves the picture as it is does not wait for the picture to load.
        let is_picture_ready = loader.has_picture(&wish) || wish.has_same_picture(&loading.wish_of(layers));
        if loader.has_lettering(&wish) && is_picture_ready { Some(Ok(edited)) } else { None }
    }

    /// A copy of `layers` with this set's edits.
    fn applied_to(&self, layers: &Layers) -> Result<Layers> {
        let mut edited = layers.clone();
        edited.edit_as_of(self.stamp, &self.values)?;
        Ok(edited)
    }

    fn shares_a_setting_with(&self, other: &Self) -> bool {
        self.values.iter().any(|(own, _)| other.values.iter().any(|(setting, _)| setting == own))
    }
}
