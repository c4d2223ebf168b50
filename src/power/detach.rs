//! Gets hold of systems that a plugin keeps private.

use bevy::{ecs::schedule::ScheduleLabel, prelude::*, render::RenderApp};

/// Adds `plugin`, but keeps out of the render app's `schedule` what it adds there. Returns a system that runs those.
pub fn add_detached<P: Plugin, L: ScheduleLabel>(
    app: &mut App,
    plugin: P,
    schedule: L,
) -> impl FnMut(&mut World) + use<P, L> {
    let swap = |app: &mut App, new: Schedule| {
        let mut schedules = app.sub_app_mut(RenderApp).world_mut().resource_mut::<Schedules>();
        schedules.insert(new).expect("the render plugin made this schedule")
    };
    let original = swap(app, Schedule::new(schedule));
    app.add_plugins(plugin);
    let mut detached = swap(app, original);
    move |world| detached.run(world)
}
