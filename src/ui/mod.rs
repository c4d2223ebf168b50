//! Everything drawn over the rain.

mod camera;
mod caption;
mod corner_buttons;
mod dropped_files;
mod help;
pub mod panel;
mod pointer;
mod screenshot;
mod stats;
mod theme;

use bevy::{
    dev_tools::diagnostics_overlay::DiagnosticsOverlay,
    ecs::schedule::ScheduleLabel,
    input_focus::{InputDispatchPlugin, InputFocusPlugin},
    picking::DefaultPickingPlugins,
    prelude::*,
    render::RenderApp,
    sprite_render::{SpriteAssetEvents, extract_sprite_events},
    text::TextPlugin,
    ui::UiPlugin,
    ui_render::UiRenderPlugin,
    ui_widgets::{
        ButtonPlugin, CheckboxPlugin, EditableTextInputPlugin, ScrollAreaPlugin, ScrollbarPlugin,
        SliderPlugin,
    },
};

use crate::{
    config::change::Change,
    control::{ControlSystems, Request, input::PanelOpen},
    render::{ShowFadeTimes, ViewSystems},
    surface::window::drag::BlocksDrag,
};
use help::KeyList;
use stats::OverlayRefreshSystems;

pub fn plugin(app: &mut App) {
    let update_overlays = |world: &mut World| world.run_schedule(UpdateOverlays);
    // The UI renderer needs only this resource and system from Bevy's sprite renderer.
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.init_resource::<SpriteAssetEvents>().add_systems(ExtractSchedule, extract_sprite_events);
    }
    app.add_plugins((InputFocusPlugin, InputDispatchPlugin, DefaultPickingPlugins))
        .add_plugins((bevy::image::TextureAtlasPlugin, TextPlugin, UiPlugin, UiRenderPlugin))
        .add_plugins((ButtonPlugin, CheckboxPlugin, SliderPlugin, EditableTextInputPlugin))
        .add_plugins((ScrollAreaPlugin, ScrollbarPlugin))
        .add_plugins((
            camera::plugin,
            theme::plugin,
            caption::plugin,
            help::plugin,
            stats::StatsPlugin,
            panel::plugin,
        ))
        .add_systems(Update, go_back.in_set(ControlSystems::Ask))
        .add_plugins((pointer::plugin, corner_buttons::plugin, dropped_files::plugin, screenshot::plugin))
        .add_systems(
            Update,
            update_overlays.in_set(OverlaySystems).after(ViewSystems).before(OverlayRefreshSystems),
        );
}

/// The requests that make a fresh process show the overlays that are open now.
pub fn requests_to_reopen(world: &mut World) -> Vec<Request> {
    let shown = [
        (Request::ToggleStats, world.query::<&DiagnosticsOverlay>().iter(world).len() > 0),
        (Request::ToggleHelp, world.query::<&KeyList>().iter(world).len() > 0),
        (Request::ToggleFadeTimes, world.resource::<ShowFadeTimes>().0),
        (Request::OpenPanel, world.contains_resource::<panel::Panel>()),
    ];
    shown.into_iter().filter_map(|(request, is_shown)| is_shown.then_some(request)).collect()
}

/// Each `Request::Back` closes one thing: first the panel, then the key list, then the program.
fn go_back(
    mut commands: Commands,
    mut requests: MessageReader<Request>,
    panel: Res<PanelOpen>,
    key_lists: Query<(), With<KeyList>>,
) {
    let mut is_panel_open = panel.0;
    let mut is_key_list_open = !key_lists.is_empty();
    for _ in requests.read().filter(|request| **request == Request::Back) {
        if is_panel_open {
            is_panel_open = false;
            commands.write_message(Request::Change(Change::CancelDraft));
        } else if is_key_list_open {
            is_key_list_open = false;
            commands.write_message(Request::ToggleHelp);
        } else {
            commands.write_message(Request::Quit);
        }
    }
}

/// Runs all the overlays' systems. A frame with no input, request, notice or open overlay may skip this set.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OverlaySystems;

/// Holds the overlays' systems. It is a schedule because Bevy evaluates each system's run conditions
/// even in a set that it skips.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct UpdateOverlays;

/// Marks the root node of something drawn over the rain. The UI's camera runs only while one exists.
#[derive(Component, Default)]
pub struct Overlay;

/// Marks a node on which a mouse press does not drag the window.
#[derive(Component)]
#[require(Overlay, BlocksDrag)]
struct TakesClicks;

/// Marks a large overlay. While one is open, the UI is scaled down to fit a small window.
#[derive(Component)]
struct NeedsRoom;
