//! Everything drawn over the rain, on a camera that runs only while there is something to show.

mod caption;
mod close_button;
mod help;
pub mod panel;
mod pointer;
mod screenshot;
mod stats;
mod theme;
mod window_keys;

use bevy::{
    camera::{CameraOutputMode, CameraUpdateSystems},
    input_focus::{InputDispatchPlugin, InputFocusPlugin},
    picking::{DefaultPickingPlugins, PickingSystems},
    prelude::*,
    render::{RenderApp, render_resource::BlendState},
    sprite_render::{SpriteAssetEvents, extract_sprite_events},
    text::TextPlugin,
    ui::{UiPlugin, UiSystems},
    ui_render::UiRenderPlugin,
    ui_widgets::{ButtonPlugin, CheckboxPlugin, EditableTextInputPlugin, SliderPlugin},
    window::PrimaryWindow,
};

use crate::{
    rain::RainSystems,
    render::{CameraOrder, ViewSystems, view::View},
    workarounds::overlay_refresh::OverlayRefreshSystems,
};

/// A [`Large`] overlay fits in this many logical pixels. Smaller windows scale it down.
const ROOM_NEEDED: Vec2 = Vec2::new(540.0, 640.0);
/// Taller screens than this scale it up.
const TALL_SCREEN: f32 = 1200.0;
/// Bevy's UI runs on this long after the last overlay has gone, to tidy up.
const WIND_DOWN_FRAMES: u8 = 2;

pub fn plugin(app: &mut App) {
    let is_awake = |awake: Res<FramesAwake>| awake.0 > 0;
    let layout = (
        UiSystems::Prepare,
        UiSystems::Propagate,
        UiSystems::Content,
        UiSystems::Layout,
        UiSystems::PostLayout,
        UiSystems::Stack,
    );
    // All that the UI needs of the sprite renderer.
    app.sub_app_mut(RenderApp)
        .init_resource::<SpriteAssetEvents>()
        .add_systems(ExtractSchedule, extract_sprite_events);
    app.add_plugins((InputFocusPlugin, InputDispatchPlugin, DefaultPickingPlugins))
        .add_plugins((bevy::image::TextureAtlasPlugin, TextPlugin, UiPlugin, UiRenderPlugin))
        .add_plugins((ButtonPlugin, CheckboxPlugin, SliderPlugin, EditableTextInputPlugin))
        .add_plugins((theme::plugin, caption::plugin, help::plugin, stats::StatsPlugin, panel::plugin))
        .add_plugins((pointer::plugin, close_button::plugin, screenshot::plugin, window_keys::plugin))
        .init_resource::<FramesAwake>()
        .configure_sets(
            Update,
            (RainSystems::All, ViewSystems, OverlaySystems, OverlayRefreshSystems).chain(),
        )
        .configure_sets(PreUpdate, (UiSystems::Focus, PickingSystems::Backend).run_if(is_awake))
        .configure_sets(PostUpdate, layout.run_if(is_awake))
        .add_systems(Startup, spawn_camera)
        .add_systems(PostUpdate, wake_for_overlays.before(CameraUpdateSystems).before(UiSystems::Stack));
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct OverlaySystems;

/// The root of something on screen.
#[derive(Component, Default)]
struct Overlay;

/// A press on this never drags the window.
#[derive(Component)]
#[require(Overlay)]
struct Solid;

#[derive(Component)]
struct Large;

#[derive(Resource, Default)]
struct FramesAwake(u8);

fn spawn_camera(mut commands: Commands) {
    let over_the_rain = CameraOutputMode::Write {
        blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        clear_color: ClearColorConfig::None,
    };
    let camera = Camera {
        order: CameraOrder::Ui as isize,
        output_mode: over_the_rain,
        clear_color: Color::NONE.into(),
        ..default()
    };
    commands.spawn((Camera2d, camera, Msaa::Off, IsDefaultUiCamera));
}

fn wake_for_overlays(
    mut camera: Single<(&mut Camera, &mut Projection), With<IsDefaultUiCamera>>,
    views: Query<&Camera, (With<View>, Without<IsDefaultUiCamera>)>,
    window: Option<Single<(&Window, Ref<PrimaryWindow>)>>,
    overlays: Query<Has<Large>, With<Overlay>>,
    mut awake: ResMut<FramesAwake>,
    mut scale: ResMut<UiScale>,
) {
    let (camera, projection) = &mut *camera;
    awake.0 = if overlays.is_empty() { awake.0.saturating_sub(1) } else { WIND_DOWN_FRAMES };
    camera.is_active = !overlays.is_empty() && window.is_some() && views.iter().any(|view| view.is_active);
    if let Some((window, primary)) = window.as_deref() {
        let mut fitting = (window.size().min_element() / TALL_SCREEN).max(1.0);
        if overlays.iter().any(|is_large| is_large) {
            fitting = fitting.min((window.size() / ROOM_NEEDED).min_element());
        }
        // In steps, since each size of text is cached for good.
        scale
            .reborrow()
            .map_unchanged(|scale| &mut scale.0)
            .set_if_neq(((fitting * 16.0).floor() / 16.0).max(0.25));
        if primary.is_added() {
            // Makes Bevy measure the new window.
            projection.set_changed();
        }
    }
}
