//! The UI's camera and layout, which run only while there is something to show.

use bevy::{
    camera::{CameraOutputMode, CameraUpdateSystems},
    picking::PickingSystems,
    prelude::*,
    render::render_resource::BlendState,
    ui::UiSystems,
    window::PrimaryWindow,
};

use super::{NeedsRoom, Overlay};
use crate::{render::view::View, surface::wind_down::WindDown};

/// A [`NeedsRoom`] overlay fits in this many logical pixels. In a smaller window, the UI is scaled down.
const ROOM_NEEDED: Vec2 = Vec2::new(600.0, 720.0);
/// The UI is scaled up in a window whose shorter side is more than this many logical pixels.
const SCALE_UP_ABOVE: f32 = 1200.0;
/// The UI's scale changes in steps, because each size of text stays cached for good.
const SCALE_STEPS_PER_UNIT: f32 = 16.0;
const MIN_SCALE: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    use UiSystems::*;
    let is_awake = |work: Res<UiWork>| work.0.is_running();
    app.init_resource::<UiWork>()
        .configure_sets(PreUpdate, (Focus, PickingSystems::Backend).run_if(is_awake))
        .configure_sets(PostUpdate, (Prepare, Propagate, Content, Layout, PostLayout, Stack).run_if(is_awake))
        .add_systems(Startup, spawn_camera)
        .add_systems(
            PostUpdate,
            (wake_for_overlays, scale_to_window).before(CameraUpdateSystems).before(Stack),
        );
}

/// Keeps Bevy's UI systems running while an overlay exists, and for a few frames afterwards.
#[derive(Resource, Default)]
struct UiWork(WindDown);

fn spawn_camera(mut commands: Commands) {
    let over_the_rain = CameraOutputMode::Write {
        blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        clear_color: ClearColorConfig::None,
    };
    let camera = Camera { output_mode: over_the_rain, clear_color: Color::NONE.into(), ..default() };
    commands.spawn((Camera2d, camera, Msaa::Off, IsDefaultUiCamera));
}

fn wake_for_overlays(
    camera: Single<(&mut Camera, &mut Projection), With<IsDefaultUiCamera>>,
    views: Query<&Camera, (With<View>, Without<IsDefaultUiCamera>)>,
    primary: Option<Single<Ref<PrimaryWindow>>>,
    overlays: Query<(), With<Overlay>>,
    mut work: ResMut<UiWork>,
) {
    let (mut camera, mut projection) = camera.into_inner();
    work.0.tick(!overlays.is_empty());
    camera.is_active = !overlays.is_empty() && primary.is_some() && views.iter().any(|view| view.is_active);
    if primary.is_some_and(|primary| primary.is_added()) {
        // A changed projection makes Bevy's `camera_system` read the size of the new window.
        projection.set_changed();
    }
}

fn scale_to_window(
    window: Single<&Window, With<PrimaryWindow>>,
    large_overlays: Query<(), With<NeedsRoom>>,
    scale: ResMut<UiScale>,
) {
    let mut wanted = (window.size().min_element() / SCALE_UP_ABOVE).max(1.0);
    if !large_overlays.is_empty() {
        wanted = wanted.min((window.size() / ROOM_NEEDED).min_element());
    }
    let stepped = (wanted * SCALE_STEPS_PER_UNIT).floor() / SCALE_STEPS_PER_UNIT;
    scale.map_unchanged(|scale| &mut scale.0).set_if_neq(stepped.max(MIN_SCALE));
}
