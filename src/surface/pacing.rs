//! Holds the frame rate: by vsync at the display's full rate, by `bevy_framepace` below it.

use std::time::Duration;

use bevy::{
    ecs::schedule::ScheduleLabel,
    prelude::*,
    render::{Render, RenderApp, RenderScheduleOrder},
    window::PresentMode,
};
use bevy_framepace::{FramepacePlugin, FramepaceSettings, Limiter};

use super::{
    Surface, SurfaceSystems,
    governor::{self, Governor, Step},
};
pub use super::{
    governor::UnwatchedSoftware,
    pace::{Pace, UsualFps},
};
use crate::{render::detach::add_detached, settings::Settings};

pub(super) fn plugin(app: &mut App) {
    // A steady frame skips the schedule that the limiter would be in.
    let limiter = add_detached(app, FramepacePlugin, Render);
    let render_app = app.sub_app_mut(RenderApp).add_systems(Limit, limiter);
    render_app.world_mut().resource_mut::<RenderScheduleOrder>().labels.push(Limit.intern());
    app.add_plugins(governor::plugin)
        .init_resource::<UsualFps>()
        .insert_resource(Pace::new(None, None, default(), Step::Full))
        .add_systems(Update, set_pace.in_set(SurfaceSystems::Pace));
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Limit;

/// While its entity lives, a lower `fps` setting is raised to this.
#[derive(Component)]
pub struct LeastFps(pub f32);

/// On a window that cannot tear, and where waiting for vsync could take for ever.
#[derive(Component)]
pub(super) struct NeverWaits;

fn set_pace(
    surfaces: Query<&Surface>,
    mut windows: Query<(&mut Window, Has<NeverWaits>)>,
    usual: Res<UsualFps>,
    floors: Query<&LeastFps>,
    settings: Res<Settings>,
    governor: Res<Governor>,
    mut pace: ResMut<Pace>,
    mut framepace: ResMut<FramepaceSettings>,
    mut time: ResMut<Time<Virtual>>,
) {
    // All surfaces draw in step, so the slowest sets the rate.
    let refresh = surfaces.iter().filter_map(|surface| surface.refresh).reduce(f64::min);
    let fps =
        (settings.fps > 0.0).then(|| floors.iter().fold(settings.fps, |fps, least| fps.max(least.0)).into());
    if pace.set_if_neq(Pace::new(refresh, fps, *usual, governor.step())) || pace.is_added() {
        framepace.limiter = Limiter::from_framerate(pace.limit());
        // Longer frames count as a stall, which the rain does not catch up.
        time.set_max_delta(Duration::from_secs_f64((1.5 / pace.fps).max(0.25)));
    }
    for (window, never_waits) in &mut windows {
        let mode = if never_waits { PresentMode::Mailbox } else { pace.present_mode() };
        window.map_unchanged(|window| &mut window.present_mode).set_if_neq(mode);
    }
}
