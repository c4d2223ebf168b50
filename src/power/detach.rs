//! Takes a plugin's private systems out of a schedule, so that they can be run elsewhere or under a
//! condition.

use bevy::{ecs::schedule::ScheduleLabel, prelude::*, render::RenderApp};

/// Adds `plugin`, but diverts the systems that it adds to the render app's `schedule`.
/// Returns a system that runs the diverted systems.
pub fn add_detached<P: Plugin, L: ScheduleLabel>(
    app: &mut App,
    plugin: P,
    schedule: L,
) -> impl FnMut(&mut World) + use<P, L> {
    let replace_schedule = |app: &mut App, new: Schedule| {
        let mut schedules = app.sub_app_mut(RenderApp).world_mut().resource_mut::<Schedules>();
        schedules.insert(new).expect("the render plugin made this schedule")
    };
    let original = replace_schedule(app, Schedule::new(schedule));
    app.add_plugins(plugin);
    let mut detached = replace_schedule(app, original);
    move |world| detached.run(world)
}
