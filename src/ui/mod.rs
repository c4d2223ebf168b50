//! Everything drawn over the rain.

mod camera;
mod caption;
mod close_button;
mod drag;
mod help;
pub mod panel;
mod pointer;
mod screenshot;
mod stats;
mod theme;
mod window_keys;

use bevy::{
    input_focus::{InputDispatchPlugin, InputFocusPlugin},
    picking::DefaultPickingPlugins,
    prelude::*,
    render::RenderApp,
    sprite_render::{SpriteAssetEvents, extract_sprite_events},
    text::TextPlugin,
    ui::UiPlugin,
    ui_render::UiRenderPlugin,
    ui_widgets::{ButtonPlugin, CheckboxPlugin, EditableTextInputPlugin, SliderPlugin},
};

use crate::{rain::RainSystems, render::ViewSystems, workarounds::overlay_refresh::OverlayRefreshSystems};

pub fn plugin(app: &mut App) {
    // All that the UI needs of the sprite renderer.
    app.sub_app_mut(RenderApp)
        .init_resource::<SpriteAssetEvents>()
        .add_systems(ExtractSchedule, extract_sprite_events);
    app.add_plugins((InputFocusPlugin, InputDispatchPlugin, DefaultPickingPlugins))
        .add_plugins((bevy::image::TextureAtlasPlugin, TextPlugin, UiPlugin, UiRenderPlugin))
        .add_plugins((ButtonPlugin, CheckboxPlugin, SliderPlugin, EditableTextInputPlugin))
        .add_plugins((
            camera::plugin,
            theme::plugin,
            caption::plugin,
            help::plugin,
            stats::StatsPlugin,
            panel::plugin,
        ))
        .add_plugins((
            drag::plugin,
            pointer::plugin,
            close_button::plugin,
            screenshot::plugin,
            window_keys::plugin,
        ))
        .configure_sets(
            Update,
            (RainSystems::All, ViewSystems, OverlaySystems, OverlayRefreshSystems).chain(),
        );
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

/// Shrinks the UI in a window too small to hold it.
#[derive(Component)]
struct Large;
