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
    governor::UnattendedSoftwareRenderer,
    pace::{Pace, UsualFps},
};
use crate::settings::Settings;

/// A frame that takes longer than this is a stall. The rain does not make up for the extra time.
const STALL_SECONDS: f64 = 0.25;
/// Just after a rest, one frame moves the rain by at most this many frame times.
const WAKING_STEP_FRAMES: f64 = 1.5;

/// The app must also have `bevy_framepace`'s own plugin.
pub(super) fn plugin(app: &mut App) {
    app.add_plugins(governor::plugin)
        .init_resource::<UsualFps>()
        .insert_resource(Pace::new(None, None, default(), Step::Full))
        .add_systems(Update, (set_pace, limit_time_step).chain().in_set(SurfaceSystems::Pace));
}

/// While an entity has this component, an `fps` setting below this rate is raised to it.
#[derive(Component)]
pub struct MinimumFps(pub f32);

/// Marks a window that must not wait for vsync, since the wait could last for ever. Its display cannot tear.
#[derive(Component)]
pub(super) struct NeverWaits;

fn set_pace(
    surfaces: Query<&Surface>,
    mut windows: Query<(&mut Window, Has<NeverWaits>)>,
    usual: Res<UsualFps>,
    floors: Query<&MinimumFps>,
    settings: Res<Settings>,
    governor: Res<Governor>,
    mut pace: ResMut<Pace>,
    mut framepace: ResMut<FramepaceSettings>,
) {
    // All surfaces draw in step, so the slowest sets the rate.
    let refresh = surfaces.iter().filter_map(|surface| surface.refresh).reduce(f64::min);
    let fps = if settings.fps > 0.0 {
        let raised = floors.iter().fold(settings.fps, |fps, least| fps.max(least.0));
        Some(f64::from(raised))
    } else {
        None
    };
    if pace.set_if_neq(Pace::new(refresh, fps, *usual, governor.step())) || pace.is_added() {
        framepace.limiter = Limiter::from_framerate(pace.limit());
    }
    for (window, never_waits) in &mut windows {
        let mode = if never_waits { PresentMode::Mailbox } else { pace.present_mode() };
        window.map_unchanged(|window| &mut window.present_mode).set_if_neq(mode);
    }
}

/// Keeps rests and stalls from moving the rain. Bevy reads the time as a frame ends (`send_time` in
/// bevy_render's `lib.rs`), so the length of a rest only arrives in the second frame after that rest.
fn limit_time_step(
    mut time: ResMut<Time<Virtual>>,
    pace: Res<Pace>,
    rest: Res<Rest>,
    mut waking: Local<WindDown>,
) {
    waking.tick(rest.is_resting());
    let waking_step = WAKING_STEP_FRAMES / pace.fps;
    let longest_step = if waking.is_running() { waking_step } else { waking_step.max(STALL_SECONDS) };
    time.set_max_delta(Duration::from_secs_f64(longest_step));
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
