//! Acts on the settings that do something each time they are set, even to the same value: the countdown, the
//! intro and `windowed`.

use bevy::prelude::*;

use crate::{
    config::layers::Layers,
    rain::clock::RainClock,
    settings::{Setting, Settings, stamps::Stamp},
    surface::window::WindowPlan,
    writing::wall_clock::WallClock,
};

/// The latest stamp that has been acted on. `None` until settings are first put in force, since nothing
/// counts as asked for again at the start.
#[derive(Resource, Default)]
pub(super) struct LastStampActedOn(Option<Stamp>);

/// Call this just before `settings` replace the [`Settings`] resource, since it compares the two.
pub(super) fn follow(settings: &Settings, world: &mut World) {
    follow_countdown(settings, world);

    let layers = world.resource::<Layers>();
    let last = world.resource::<LastStampActedOn>().0;
    let was_asked = |field| last.is_some_and(|last| layers.stamp_of(Setting::named(field)) > last);
    let replays_intro = was_asked("intro") && settings.intro > 0.0;
    // A change to any other setting leaves the window as Alt+Enter or --size made it.
    let moves_window = was_asked("windowed") || settings.windowed != world.resource::<Settings>().windowed;
    let latest = layers.latest_stamp();

    world.resource_mut::<LastStampActedOn>().0 = Some(latest);
    if replays_intro {
        world.resource_mut::<RainClock>().restart_intro(settings.intro);
    }
    if moves_window && let Some(mut plan) = world.get_resource_mut::<WindowPlan>() {
        plan.is_windowed = settings.windowed;
    }
}

/// Shows the countdown in `settings`. One that the panel's draft hides keeps running, so that Cancel does not
/// restart it.
fn follow_countdown(settings: &Settings, world: &mut World) {
    let layers = world.resource::<Layers>();
    let countdown = Setting::named("countdown");
    let without_draft = layers.without_draft();
    let shown = (settings.countdown, layers.stamp_of(countdown));
    let behind_draft = (without_draft.resolve().countdown, without_draft.stamp_of(countdown));
    world.resource_scope(|world, mut wall_clock: Mut<WallClock>| {
        wall_clock.run_countdowns(&[shown, behind_draft], world.resource());
    });
}
