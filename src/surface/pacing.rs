//! Holds the frame rate: by vsync at the display's full rate, by `bevy_framepace` below it.

use std::time::Duration;

use bevy::{prelude::*, window::PresentMode};
use bevy_framepace::{FramepaceSettings, Limiter};

use super::{
    Surface, SurfaceSystems,
    governor::{self, Governor, Step},
    rest::Rest,
    wind_down::WindDown,
};
pub use super::{
    governor::UnwatchedSoftware,
    pace::{Pace, UsualFps},
};
use crate::settings::Settings;

/// A longer frame counts as a stall, which the rain does not catch up.
const STALL_SECONDS: f64 = 0.25;

/// The app must also have `bevy_framepace`'s own plugin.
pub(super) fn plugin(app: &mut App) {
    app.add_plugins(governor::plugin)
        .init_resource::<UsualFps>()
        .insert_resource(Pace::new(None, None, default(), Step::Full))
        .add_systems(Update, (set_pace, limit_time_step).chain().in_set(SurfaceSystems::Pace));
}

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
) {
    // All surfaces draw in step, so the slowest sets the rate.
    let refresh = surfaces.iter().filter_map(|surface| surface.refresh).reduce(f64::min);
    let fps =
        (settings.fps > 0.0).then(|| floors.iter().fold(settings.fps, |fps, least| fps.max(least.0)).into());
    if pace.set_if_neq(Pace::new(refresh, fps, *usual, governor.step())) || pace.is_added() {
        framepace.limiter = Limiter::from_framerate(pace.limit());
    }
    for (window, never_waits) in &mut windows {
        let mode = if never_waits { PresentMode::Mailbox } else { pace.present_mode() };
        window.map_unchanged(|window| &mut window.present_mode).set_if_neq(mode);
    }
}

/// Bevy reads the time as a frame ends, so a rest arrives as the second frame after it, and must not move the rain.
fn limit_time_step(
    mut time: ResMut<Time<Virtual>>,
    pace: Res<Pace>,
    rest: Res<Rest>,
    mut waking: Local<WindDown>,
) {
    waking.tick(rest.0.is_some());
    let frame = 1.5 / pace.fps;
    time.set_max_delta(Duration::from_secs_f64(if waking.is_running() {
        frame
    } else {
        frame.max(STALL_SECONDS)
    }));
}

#[cfg(test)]
mod tests {
    use bevy::time::{TimePlugin, TimeUpdateStrategy};

    use super::*;

    #[test]
    fn a_rest_moves_the_rain_by_about_a_frame_and_a_stall_by_a_quarter_second() {
        let mut app = App::new();
        app.add_plugins(TimePlugin)
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(9)))
            .insert_resource(Pace::new(Some(60.0), None, default(), Step::Full))
            .insert_resource(Rest(Some(Duration::MAX)))
            .add_systems(Update, limit_time_step)
            .update();
        app.insert_resource(Rest(None));
        let steps = [(); 6].map(|()| {
            app.update();
            app.world().resource::<Time>().delta().as_millis()
        });
        assert_eq!(steps, [25, 25, 25, 25, 250, 250]);
    }
}
